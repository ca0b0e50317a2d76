"""A column that has been read, with whatever about the reading the user should be told."""

from dataclasses import dataclass, field

from galaxy_gui.core.arrays import Array, Rows
from galaxy_gui.core.schema import Attribute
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
    is_guessed: bool = True
    labels: Labels | None = None
    dates: Dates | None = None

    @property
    def name(self) -> str:
        return self.attribute.name
