"""Steps that make the table itself, as a join does, and how new rows go through them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Annotated, ClassVar

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Note
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option, Picks
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class TableStep(Filter, ABC):
    """A step whose result is the table that tests and models start from."""

    @property
    def effect(self) -> Effect:
        return Effect.TABLE

    def for_new_rows(self, transform: Transform) -> Transform | None:
        """What new rows go through in place of its transform, if anything."""
        return transform

    @abstractmethod
    def preview(self, data: Dataset) -> list[Note]:
        """What it would do to the rows, without making the table. It refuses what `fit` would."""


@dataclass(frozen=True, kw_only=True)
class FileStep(TableStep, ABC):
    """A step with a second table. `as_steps` reads the file once, and the step then holds its rows."""

    # The options that name the second table's attributes.
    table_options: ClassVar[tuple[str, ...]] = ()

    file: Annotated[str, Option(mark("File"), mark("The file that holds the second table."), picks=Picks.FILE)] = ""
    sheet: Annotated[str, Option(mark("Sheet"), mark("The name of the workbook's sheet to read."), advanced=True)] = ""
    table: Dataset | None = field(default=None, repr=False)

    @property
    def second(self) -> Dataset:
        if self.table is not None:
            return self.table
        raise DataError(tr("{title}: choose the file of the second table.", title=tr(self.title)))

    def suggested(self, data: Dataset) -> "FileStep":
        """With what the user has left open filled in, where the tables make it plain."""
        return self


@stored("reshaping")
@dataclass(frozen=True, kw_only=True, eq=False)
class Reshaping:
    """The way from rows like the opened file's, whose attributes are `source`, to the table that a model takes.

    `open_labels` are the columns that keep labels which the opened file lacked: a second table may have them.
    """

    source: Schema
    transforms: tuple[Transform, ...]
    open_labels: tuple[str, ...]
    # Whether each row stays one row.
    keeps_rows: bool
