"""What a study gives back."""

from dataclasses import dataclass
from typing import Any

from galaxy_gui.core.i18n import in_english, retranslated
from galaxy_gui.core.notebook import Displayable
from galaxy_gui.core.views import TableView, View
from galaxy_gui.reports.plain import table_text


@dataclass(frozen=True, eq=False, repr=False)
class Study(Displayable):
    """A chart and its numbers, as `sweep` and `importance` give them. It prints as the table.

    Attributes:
        chart: The view, for `export_view`.
        table: The numbers. `to_dict()` gives them by heading.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "c45")
        >>> gx.export_view(gx.importance(result).chart, "importance.svg")
    """

    chart: View
    table: TableView

    def __repr__(self) -> str:
        return "\n\n".join(filter(None, (self.chart.title, table_text(self.table), self.chart.caption)))

    @in_english()
    def to_dict(self) -> dict[str, list[Any]]:
        return {retranslated(column.heading): list(column.values) for column in self.table.columns}

    @property
    def views(self) -> tuple[View, ...]:
        return (self.chart, self.table)
