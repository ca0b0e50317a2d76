"""What can be said about how to read or write a file, and what reading one gives."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias, TypeVar

from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.notation import without_codes
from galaxy_gui.core.data.sparse import Values
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Fix, Note, SpecError, suggestion
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option, option_fields
from galaxy_gui.core.schema import Attribute, Kind, Notation, Pair, Role, Schema
from galaxy_gui.formats.code_pages import ENCODINGS

if TYPE_CHECKING:
    from galaxy_gui.formats.grid.cells import Grid

# A column before Galaxy's rules: as a format with types held it, or a way to get its cells.
Original: TypeAlias = "tuple[Attribute, Values] | Callable[[], Grid]"
# One character, or a few signs such as "::".
_SEPARATOR = re.compile(r"""[^\r\n\0"'\x80-\U0010ffff]|[\t !#-&(-/:-@\[-`{-~]{2,3}""")
_MADE_UP_NAME = re.compile(r"column([1-9][0-9]{0,6})")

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
        if separator is not None and not _SEPARATOR.fullmatch(separator):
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
    first_year: Annotated[
        int | None,
        Option(
            mark("First year"),
            mark("The earliest year that two digits stand for, such as 1930."),
            minimum=1,
            maximum=9900,
        ),
    ] = None
    missing: Annotated[
        tuple[str, ...] | None,
        Option(mark("Missing codes"), mark("Values that stand for a missing one, such as -999, with commas between.")),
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
        if self.missing is not None:
            codes = self.missing if isinstance(self.missing, tuple | list | set) else [self.missing]
            object.__setattr__(self, "missing", tuple(str(code).strip() for code in codes))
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
    """`settings` is what was used, detected or given. `overrides` is only what was given.

    A reading for a model also has the `originals` of its columns, by name.
    """

    data: Dataset
    settings: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    overrides: Mapping[str, object] = field(default_factory=dict)
    originals: Mapping[str, Original] = field(default_factory=dict)


@dataclass
class Request:
    """One reading under way: what the caller asked for, and what the readers have found."""

    options: ReadOptions
    like: Schema | None = None
    target: str | None = None
    found: dict[str, Any] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    originals: dict[str, Original] = field(default_factory=dict)

    @cached_property
    def missing_codes(self) -> tuple[str, ...]:
        """Those that were asked for, or else those of the training file."""
        if self.options.missing is not None:
            return self.options.missing
        return next((each.notation.missing for each in self.like or () if each.notation and each.notation.missing), ())

    @cached_property
    def trained_without_header(self) -> bool:
        return self.like is not None and 2 * sum(map(bool, map(_MADE_UP_NAME.fullmatch, self.like.names))) > len(
            self.like
        )

    def names_by_position(self, width: int) -> list[str] | None:
        """For a new file with no header: the training file's names, if it lacks no column but the class."""
        if self.like is None:
            return None
        names = list(self.like.names)
        if self.trained_without_header:
            # The training file's empty columns count too.
            last = max(int(match[1]) for match in map(_MADE_UP_NAME.fullmatch, names) if match)
            names = [f"column{position}" for position in range(1, last + 1)]
        by_place = list(names)
        if width == len(names) - 1 and self.like.class_index is not None and self.like.target.name in names:
            names.remove(self.like.target.name)
        if width != len(names) or (self.trained_without_header and names == by_place[:width]):
            return None
        if names == by_place:
            self.note(tr("Its columns are taken to be those of the training file, in the same order."), doubt=True)
        else:
            self.note(tr("Its columns are taken to be those of the training file, without the class."), doubt=True)
        return names

    def keep_original(self, name: str, original: Original) -> None:
        """Only rows that a model answers are handed back. The first form of a column is the one that counts."""
        if self.like is not None:
            self.originals.setdefault(name, original)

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
        if codes := self.missing_codes:
            data = data.with_columns(self._without_codes(*pair, codes) for pair in data.items()).replace(row_ids=None)
        given = {option: value for option, value in vars(self.options).items() if value is not None}
        kept: dict[str, Any] = {option: getattr(self.options, option) for option in ("types", "exact_labels")}
        settings = ReadOptions(**self.found, **kept, missing=codes or None)
        notes = sorted(self.notes, key=lambda note: not note.doubt)
        return Reading(data.replace(name=name, notes=notes), settings, self.sheets, given, self.originals)

    def _without_codes(self, attribute: Attribute, values: Array, codes: tuple[str, ...]) -> Pair:
        self.keep_original(attribute.name, (attribute, values))
        notation = replace(attribute.notation or Notation(), missing=codes)
        return without_codes(replace(attribute, notation=notation), values, codes)
