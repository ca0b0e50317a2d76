"""Some of a table's columns, in a chosen order and under chosen names, as a file to hand in needs them."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.wording import listed

# New names by old ones; or texts such as "id", "predicted=Survived" and "id,predicted=Survived".
Columns: TypeAlias = Mapping[str, str] | Sequence[str]


def renamings(columns: Columns, names: Collection[str]) -> list[tuple[str, str]]:
    """Each chosen column's name among `names`, with the name that it gets."""
    if isinstance(columns, Mapping):
        pairs = [(str(old), str(new)) for old, new in columns.items()]
    else:
        pairs = [
            pair for text in ([columns] if isinstance(columns, str) else columns) for pair in _parsed(str(text), names)
        ]
    if not pairs:
        raise DataError(tr("Choose at least one column."))
    for old, new in pairs:
        if old not in names:
            raise DataError(tr("There is no column named “{name}”.", name=old) + suggestion(old, names))
        if not new.strip():
            raise DataError(tr("Give the column “{name}” a name.", name=old))
    if twice := [name for name, count in Counter(new for _, new in pairs).items() if count > 1]:
        raise DataError(tr("Two columns cannot have the same name: {names}.", names=listed(twice)))
    return pairs


def with_chosen(data: Dataset, columns: Columns | None) -> Dataset:
    """None is all of them, as they are."""
    if columns is None:
        return data
    pairs = renamings(columns, data.schema.names)
    return data.with_columns((replace(data.schema[old], name=new), data.held(old)) for old, new in pairs)


def _parsed(text: str, names: Collection[str]) -> list[tuple[str, str]]:
    """A name may itself hold a comma or an equals sign, as p(<=50K) does."""
    if text in names:
        return [(text, text)]
    cuts = [(text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == "="]
    known = [(old, new) for old, new in cuts if old in names]
    first, comma, rest = text.partition(",")
    if known and "," not in known[-1][1]:
        return known[-1:]
    return _parsed(first, names) + _parsed(rest.lstrip(), names) if comma else cuts[-1:] or [(text, text)]
