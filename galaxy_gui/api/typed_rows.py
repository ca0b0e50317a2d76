"""Values and confusion matrices that the user types to see what would happen."""

import re

import numpy as np

from galaxy_gui.core.data.cells import MISSING_TEXT
from galaxy_gui.core.data.matching import matched
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute, Kind, Schema
from galaxy_gui.core.views import Working
from galaxy_gui.evaluation.confusion import Confusion
from galaxy_gui.reports.score_working import confusion_working


def typed_value(attribute: Attribute, text: str) -> tuple[Attribute, float]:
    """The value as a column holds it. Free text brings its own label, so the attribute may come back changed."""
    is_missing = text not in attribute.labels and text.strip() in ("", MISSING_TEXT)
    written = text.replace(",", ".") if attribute.kind is Kind.NUMERIC else text
    typed = Dataset([Attribute(attribute.name, Kind.TEXT, (written,))], [[-1 if is_missing else 0]])
    cell = matched(typed, Schema((attribute,)), frozenset())
    if not is_missing and (cell.missing(0)[0] or np.isinf(cell.column(0)[0])):
        raise DataError(tr("“{name}” cannot be “{value}”.", name=attribute.name, value=text))
    return cell.schema[0], float(cell.column(0)[0])


def explain_matrix(text: str) -> Working:
    """The scores of a confusion matrix written as "10 2; 3 8", with a row for each actual class."""
    lines = [re.findall(r"[^\s,\[\]]+", line) for line in re.split(r"[;\n]|\]\s*,?\s*\[", text)]
    try:
        matrix = np.array([line for line in lines if line], float)
    except ValueError:
        matrix = np.empty(0)
    is_square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1] > 1
    if not (is_square and np.isfinite(matrix).all() and matrix.min() >= 0 and matrix.any()):
        raise DataError(tr("Type a square table of counts, with a semicolon after each row, as in: 25 35; 5 35"))
    return confusion_working(Confusion(matrix), tuple(tr("class {number}", number=n + 1) for n in range(len(matrix))))
