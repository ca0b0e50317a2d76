"""A column that has been read, with whatever about the reading the user should be told."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from galaxy_gui.core.data.arrays import Array, Rows
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.wording import excerpt, some_of
from galaxy_gui.formats.grid.dates import Dates
from galaxy_gui.formats.grid.labels import Labels
from galaxy_gui.formats.grid.numeric import NO_ROWS


@dataclass(slots=True)
class Column:
    attribute: Attribute
    values: Array
    # For numbers and dates, the cells that became missing. For labels, those that kept it from being numeric.
    strays: Rows = field(default_factory=lambda: NO_ROWS)
    mark: str = ""
    mark_is_doubtful: bool = False
    units: tuple[str, ...] = ()
    # What else was found among its numbers: the word None, leading zeros, flags, or a lack of percent signs.
    has_none: bool = False
    holds_codes: bool = False
    has_flags: bool = False
    lacks_signs: bool = False
    is_in_percent: bool = False
    time_unit: str = ""
    is_guessed: bool = True
    labels: Labels | None = None
    dates: Dates | None = None

    @property
    def name(self) -> str:
        return self.attribute.name


def names_of(columns: Sequence[Column]) -> str:
    return some_of(columns, lambda column: excerpt(column.name))
