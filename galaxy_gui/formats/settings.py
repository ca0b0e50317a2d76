"""What can be said about how to read or write a file, and what reading one gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Fix, Note, SpecError, suggestion
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option, option_fields
from galaxy_gui.core.schema import Attribute, Kind, Role, Schema

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_SPELLED_OUT = {
    "separator": SEPARATORS | {"\\t": "\t"},
    "decimal": {"point": ".", "comma": ","},
    "quote": {"double": '"', "single": "'", "none": ""},
}


class _Checked:
    """Options that check themselves when they are made."""

    def __post_init__(self) -> None:
        for option in option_fields(type(self)):  # type: ignore[arg-type]
            value = getattr(self, option.name)
            if isinstance(value, str):
                value = _SPELLED_OUT.get(option.name, {}).get(value, value)
            elif isinstance(value, Mapping):
                value = tuple(value.items())
            object.__setattr__(self, option.name, option.checked(value))
        separator = getattr(self, "separator", None)
        if separator is not None and not (len(separator) == 1 and separator.isascii() and separator not in "\r\n\0\"'"):
            message = tr(
                "separator must be one character or one of {names}, not “{value}”.",
                names=", ".join(SEPARATORS),
                value=separator,
            )
            raise SpecError(message + suggestion(separator, SEPARATORS))


@dataclass(frozen=True)
class ReadOptions(_Checked):
    """In a request, None means "detect it". In a Reading, it means that the setting does not apply."""

    encoding: Annotated[
        str | None, Option(mark("Encoding"), mark("How the file stores its letters, such as utf-8 or cp1250."))
    ] = None
    separator: Annotated[
        str | None,
        Option(mark("Separator"), mark("What parts the cells: comma, semicolon, tab, bar, space or any character.")),
    ] = None
    quote: Annotated[
        Literal['"', "'", ""] | None, Option(mark("Quote"), mark("The quotes around cells: double, single or none."))
    ] = None
    decimal: Annotated[
        Literal[".", ","] | None, Option(mark("Decimal mark"), mark("The mark before a fraction: point or comma."))
    ] = None
    header: Annotated[
        bool | None, Option(mark("Header"), mark("Whether the table's first row holds the names of the columns."))
    ] = None
    first_row: Annotated[
        int | None, Option(mark("First row"), mark("The row where the table starts, header included."), minimum=1)
    ] = None
    last_row: Annotated[int | None, Option(mark("Last row"), mark("The row where the table ends."), minimum=1)] = None
    sheet: Annotated[str | None, Option(mark("Sheet"), mark("The name of the workbook's sheet to read."))] = None
    day_first: Annotated[
        bool | None, Option(mark("Date order"), mark("Whether 01/02/2024 is the first of February."))
    ] = None
    layout: Annotated[
        Literal["table", "baskets", "pairs"] | None,
        Option(mark("Layout"), mark("A table, one basket of items a line, or pairs of a receipt and an item.")),
    ] = None
    exact_labels: Annotated[
        bool | None,
        Option(mark("Exact labels"), mark("Keep NA as a label, and keep labels apart that differ only in case.")),
    ] = None
    types: Annotated[
        tuple[tuple[str, ...], ...] | None,
        Option(
            mark("Column types"),
            mark("Pairs of a column's name and its type: numeric, nominal, ordinal, date or text."),
        ),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        kinds = [kind.value for kind in Kind]
        for pair in self.types or ():
            if len(pair) != 2 or pair[1] not in kinds:
                message = tr(
                    "types pairs a column's name with one of {kinds}, unlike “{value}”.",
                    kinds=", ".join(kinds),
                    value=",".join(pair),
                )
                raise SpecError(message + suggestion("".join(pair[-1:]), kinds))
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                message = tr("There is no encoding named “{name}”.", name=self.encoding)
                raise SpecError(message + suggestion(self.encoding, ENCODINGS)) from None


ENCODINGS = ("utf-8", "utf-16", "cp1250", "cp1252", "iso-8859-2", "cp1251")


@dataclass(frozen=True)
class WriteOptions(_Checked):
    """These apply to CSV. A decimal comma brings semicolons and the byte-order mark that Excel looks for."""

    decimal: Annotated[
        Literal[".", ","], Option(mark("Decimal mark"), mark("A comma writes CSV for an Excel that expects one."))
    ] = "."
    separator: Annotated[str | None, Option(mark("Separator"), mark("What parts the cells of a CSV file."))] = None


Options = TypeVar("Options", ReadOptions, WriteOptions)


def options_from(kind: type[Options], given: Mapping[str, Any]) -> Options:
    known = [option.name for option in fields(kind)]
    for name in given:
        if name not in known:
            raise SpecError(tr("There is no file option named “{name}”.", name=name) + suggestion(name, known))
    return kind(**given)


@dataclass(frozen=True)
class Reading:
    """`settings` is what was used, detected or given. `overrides` is only what was given."""

    data: Dataset
    settings: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    overrides: Mapping[str, object] = field(default_factory=dict)


@dataclass
class Request:
    """One reading under way: what the caller asked for, and what the readers have found."""

    options: ReadOptions
    like: Schema | None = None
    target: str | None = None
    found: dict[str, Any] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    sheets: tuple[str, ...] = ()

    @cached_property
    def types(self) -> dict[str, Kind]:
        return {name: Kind(kind) for name, kind in self.options.types or ()}

    def counterpart(self, name: str) -> Attribute | None:
        if self.like is None or (own := self.like.namesake(name)) is None:
            return None
        return self.like[own]

    def expected(self, name: str) -> Attribute | None:
        """What the caller says this column is."""
        known = self.counterpart(name)
        if name in self.types and (known is None or known.kind is not self.types[name]):
            return Attribute(name, self.types[name])
        return known

    def note(self, text: str, fix: Fix | None = None, doubt: bool = False) -> None:
        self.notes.append(Note(text, fix, doubt))

    def retyping(self, label: str, kind: Kind, *names: str) -> Fix:
        """A fix that reads these columns as another type, and keeps the types given before."""
        types = self.types | dict.fromkeys(names, kind)
        return Fix(label, reading={"types": tuple((name, kind.value) for name, kind in types.items())})

    def finished(self, data: Dataset, name: str) -> Reading:
        for typed in self.types:
            data.schema.index(typed)
        if self.target is not None and data.schema.class_index is None:
            data = data.replace(data.schema.with_role(self.target, Role.CLASS))
        given = {option: value for option, value in vars(self.options).items() if value is not None}
        settings = ReadOptions(**self.found, types=self.options.types, exact_labels=self.options.exact_labels)
        notes = sorted(self.notes, key=lambda note: not note.doubt)
        return Reading(data.replace(name=name, notes=notes), settings, self.sheets, given)
