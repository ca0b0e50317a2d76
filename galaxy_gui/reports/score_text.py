"""A test's scores as text, in the order and layout that WEKA's users know."""

from string import ascii_lowercase

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views.tables import figure_text
from galaxy_gui.core.wording import aligned
from galaxy_gui.evaluation.scores import ClassScores, NumberScores
from galaxy_gui.reports.measures import per_class_table, summary_figures
from galaxy_gui.reports.plain import table_text


def score_sections(
    scores: ClassScores | NumberScores, classes: tuple[str, ...], losses: Floats | None
) -> list[tuple[str, str]]:
    figures = summary_figures(scores, losses)
    summary = aligned([(each.label, figure_text(each.value, each.style), each.remark) for each in figures])
    if isinstance(scores, NumberScores):
        return [(tr("Summary"), summary)]
    return [
        (tr("Summary"), summary),
        (tr("Detailed accuracy by class"), table_text(per_class_table(scores, classes), most=len(classes) + 1)),
        (tr("Confusion matrix"), _matrix_text(scores.confusion.matrix, classes)),
    ]


def _matrix_text(matrix: Floats, classes: tuple[str, ...]) -> str:
    letters = [_letters(code) for code in range(len(classes))]
    rows = [[*letters, tr("<-- classified as")]]
    for letter, label, counts in zip(letters, classes, matrix.tolist(), strict=True):
        rows.append([*(short_number(count, 2) if count else "0" for count in counts), f"|  {letter} = {label}"])
    return aligned(rows, flush_left=[len(classes)])


def _letters(code: int) -> str:
    """a to z, then aa, ab and on."""
    earlier, last = divmod(code, len(ascii_lowercase))
    return (_letters(earlier - 1) if earlier else "") + ascii_lowercase[last]
