"""A data set in words."""

import numpy as np

from galaxy_gui.core.data.cells import cell_text, readable_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.schema import Kind
from galaxy_gui.core.wording import aligned, listed


def size_text(data: Dataset) -> str:
    rows = tr_n("{n} row", "{n} rows", len(data))
    return rows + ", " + tr_n("{n} attribute", "{n} attributes", len(data.schema))


def data_text(data: Dataset) -> str:
    lines = [(tr("Attribute"), tr("Type"), tr("Role"), tr("Missing"), tr("Values"))]
    for index, attribute in enumerate(data.schema):
        missing = str(data.missing(index).sum())
        lines.append((attribute.name, tr(attribute.kind), tr(attribute.role), missing, values_text(data, index)))
    notes = "\n".join(tr("Note: {text}", text=note) for note in data.notes)
    return f"{data.name}: {size_text(data)}\n\n{aligned(lines, flush_left=(0, 1, 2, 4))}\n\n{notes}".rstrip()


def values_text(data: Dataset, index: int) -> str:
    attribute = data.schema[index]
    if attribute.kind is Kind.TEXT:
        return tr_n("{n} distinct text", "{n} distinct texts", len(attribute.labels))
    if attribute.is_categorical:
        return listed(attribute.labels)
    known = data.column(index)[~data.missing(index)]
    if not len(known):
        return ""
    if attribute.kind is Kind.DATE or attribute.is_time:
        return tr("{low} to {high}", low=cell_text(attribute, known.min()), high=cell_text(attribute, known.max()))
    with np.errstate(all="ignore"):
        low, high, mean = (readable_number(each, np.ptp(known)) for each in (known.min(), known.max(), known.mean()))
    return tr("{low} to {high}, mean {mean}", low=low, high=high, mean=mean)
