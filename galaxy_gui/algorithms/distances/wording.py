"""A distance written out, with the numbers put in."""

import math

from galaxy_gui.algorithms.distances.space import Space
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Kind
from galaxy_gui.core.wording import elided

MOST_TERMS = 8


def rules_text(space: Space) -> str:
    sentences = [
        tr("The Euclidean distance is the root of the attributes' squared differences, added up.")
        if space.euclidean
        else tr("The Chebyshev distance is the largest of the attributes' differences.")
        if space.chebyshev
        else tr("The Manhattan distance is the attributes' differences, added up.")
    ]
    if space.scaled and not space.is_label.all():
        sentences.append(tr("The difference of two numbers is divided by the attribute's range."))
    if space.is_label.any():
        sentences.append(tr("Labels differ by 0 if they are the same, and otherwise by 1."))
    return " ".join(sentences)


def distance_formulas(space: Space, row: Dataset, others: Dataset) -> list[str]:
    """From one row to each of the others. The figures are the distance kernel's own."""
    point, points = space.points(row), space.points(others)
    shown = range(min(len(space.names), MOST_TERMS))
    gaps = [space.gaps(points, point, column)[0] for column in shown]
    formulas = []
    for other, distance in enumerate(space.distances(points, point)[0]):
        written = [_term(space, column, row, others, other, gaps[column][other]) for column in shown]
        worked = [short_number(gaps[column][other]) + ("²" if space.euclidean else "") for column in shown]
        forms = [_added(space, written), _added(space, worked), short_number(distance)]
        if space.euclidean:
            forms.insert(2, f"√{short_number(distance * distance)}")
        formulas.append(" = ".join(dict.fromkeys(forms)))
    return formulas


def _added(space: Space, terms: list[str]) -> str:
    if space.chebyshev:
        return f"max({elided(', ', terms, MOST_TERMS, len(space.names))})"
    total = elided(" + ", terms, MOST_TERMS, len(space.names))
    return f"√({total})" if space.euclidean else total


def _term(space: Space, column: int, row: Dataset, others: Dataset, other: int, gap: float) -> str:
    name, span = space.names[column], space.highs[column] - space.lows[column]
    a, b = row.column(name)[0], others.column(name)[other]
    if row.schema[name].kind is not Kind.NUMERIC or math.isnan(a - b) or (space.scaled and not span):
        return short_number(gap) + ("²" if space.euclidean else "")
    difference = f"{short_number(a)} − {short_number(b) if b >= 0 else f'({short_number(b)})'}"
    if space.euclidean:
        return f"(({difference}) / {short_number(span)})²" if space.scaled else f"({difference})²"
    return f"|{difference}| / {short_number(span)}" if space.scaled else f"|{difference}|"
