"""Cross-tabulations and summaries by group."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from galaxy_gui.api.data import Source, load
from galaxy_gui.core.views import PlotView
from galaxy_gui.reports.data.pivot.table import OF_ROWS, Pivot
from galaxy_gui.reports.data.pivot.views import pivot_chart as chart_of

if TYPE_CHECKING:
    import pandas as pd


def pivot(
    data: Source,
    rows: str | Sequence[str],
    columns: str | None = None,
    value: str | None = None,
    statistic: str | None = None,
    bins: int | None = None,
) -> "pd.DataFrame":
    """Cross-tabulate attributes, or sum up a value by group.

    Args:
        data: A data set, a path or a DataFrame.
        rows: The attribute whose values are the table's rows, or several.
        columns: The attribute whose values are its columns.
        value: The number to sum up. The mean of two labels, such as no and yes, is the rate of the second.
        statistic: "count", "share" (of its row), "column-share" or "total-share"; or, of a value, "mean", "median",
            "sum", "min", "max" or "sd". By default it is the count, or the mean of a value.
        bins: How many intervals to cut a number into. By default, one with over 30 values makes five.

    Returns:
        A DataFrame, indexed by label. `attrs["test"]` has the test that fits, with its effect size, or None.
        `attrs["notes"]` says which rows were left out.

    Example:
        >>> table = gx.pivot(gx.sample("weather.nominal"), rows="outlook", columns="play", statistic="share")
        >>> float(table.loc["sunny", "yes"]), round(table.attrs["test"]["effect_size"], 2)
        (0.4, 0.5)
    """
    import pandas as pd

    found = Pivot(load(data), _names(rows), columns, value, statistic, bins)
    index = pd.MultiIndex.from_tuples(found.rows.keys, names=found.rows.names)
    only = found.statistic if found.statistic in OF_ROWS else value
    is_whole = found.statistic == "count" and not found.data.is_weighted
    frame = pd.DataFrame(
        found.figures.astype(np.int64 if is_whole else np.float64),
        index.get_level_values(0) if index.nlevels == 1 else index,
        pd.Index(found.columns.labels if columns else [only], name=columns),
    )
    frame.attrs = {"test": found.test and found.test.to_dict(), "notes": found.notes}
    return frame


def pivot_chart(
    data: Source,
    rows: str | Sequence[str],
    columns: str | None = None,
    value: str | None = None,
    statistic: str | None = None,
    bins: int | None = None,
) -> PlotView:
    """The chart of a `pivot`: stacked bars of counts and shares, or box plots of a value.

    Args:
        data: A data set, a path or a DataFrame.
        rows: As `pivot` takes it.
        columns: As `pivot` takes it.
        value: As `pivot` takes it.
        statistic: As `pivot` takes it.
        bins: As `pivot` takes it.

    Returns:
        A view, for `export_view`. Its caption gives the test.

    Example:
        >>> gx.export_view(gx.pivot_chart(gx.sample("iris"), "class", value="petalwidth"), "boxes.svg")
    """
    return chart_of(Pivot(load(data), _names(rows), columns, value, statistic, bins))


def _names(rows: str | Sequence[str]) -> list[str]:
    return [rows] if isinstance(rows, str) else list(rows)
