"""The groups that the values of attributes make."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from galaxy_gui.core.data.arrays import Array, Floats, Rows, numbered
from galaxy_gui.core.data.cells import as_datetimes, cell_text, exact_number, time_text
from galaxy_gui.core.data.keys import first_rows, key_numbers
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Kind
from galaxy_gui.core.wording import listed

MAX_GROUPS = 100_000
# A number with more different values is cut into intervals, and a date into days, months or years.
_MOST_VALUES, _BINS, _MOST_PERIODS = 30, 5, 40


@dataclass(frozen=True, eq=False)
class Groups:
    """`numbers` has each row's group, or -1. `keys` has each group's label under each of `names`."""

    names: tuple[str, ...]
    numbers: Rows
    keys: list[tuple[str, ...]]

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def title(self) -> str:
        return " · ".join(self.names)

    @property
    def labels(self) -> list[str]:
        return [" · ".join(key) for key in self.keys]

    def condition(self, group: int) -> str:
        return ", ".join(f"{name} = {label}" for name, label in zip(self.names, self.keys[group], strict=True))


def groups_of(data: Dataset, names: Sequence[str], is_counted: Array, bins: int | None = None) -> Groups:
    """One for each combination of values that the counted rows have. With no names, they are all one group."""
    if not names:
        return Groups((), np.where(is_counted, 0, -1), [()])
    coded = [_coded(data, name, bins) for name in names]
    numbers, count = key_numbers([np.where(is_counted, codes, -1) for _, codes in coded])
    if count > MAX_GROUPS:
        message = tr("{names} would make more than {limit:,} groups.", names=listed(names), limit=MAX_GROUPS)
        raise LimitError(message)
    firsts = first_rows(numbers, count)
    keys = zip(*([labels[code] for code in codes[firsts].tolist()] for labels, codes in coded), strict=True)
    return Groups(tuple(names), numbers, list(keys))


def _coded(data: Dataset, name: str, bins: int | None) -> tuple[Sequence[str], Array]:
    attribute, column = data.schema[name], data.column(name)
    if attribute.is_coded:
        return attribute.labels, column
    distinct = np.unique(column[~np.isnan(column)])
    if len(distinct) <= (bins or _MOST_VALUES):
        return [cell_text(attribute, value) for value in distinct.tolist()], numbered(column)[1]
    if attribute.kind is Kind.DATE:
        labels, starts = _periods(distinct, bins or _MOST_PERIODS)
    else:
        labels, starts = _intervals(column, distinct, bins or _BINS, attribute.is_time)
    return labels, np.where(np.isnan(column), -1, np.searchsorted(starts, column, "right") - 1)


def _intervals(column: Floats, distinct: Floats, bins: int, are_times: bool) -> tuple[list[str], Floats]:
    """With about equally many rows. Each is named by its lowest and highest value."""
    cuts = np.quantile(column[~np.isnan(column)], np.arange(1, bins + 1) / bins, method="inverted_cdf")
    lasts = np.unique(np.searchsorted(distinct, cuts))
    lows, highs = distinct[np.append(0, lasts[:-1] + 1)], distinct[lasts]
    ends = np.unique([lows, highs]).tolist()
    # As few figures as tell the ends apart.
    rounded = ({end: float(f"{end:.{digits}g}") if end % 1 else end for end in ends} for digits in range(4, 18))
    shown = next(each for each in rounded if len(set(each.values())) == len(ends))
    texts = {end: time_text(end) if are_times else exact_number(shown[end]) for end in ends}
    spans = (dict.fromkeys(texts[end] for end in span) for span in zip(lows, highs, strict=True))
    return [" – ".join(span) for span in spans], lows


def _periods(distinct: Floats, most: int) -> tuple[list[str], Floats]:
    """The shortest of days, months and years that there are few enough of."""
    periods = as_datetimes(distinct)
    for unit in "DMY":
        if len(periods := np.unique(periods.astype(f"datetime64[{unit}]"))) <= most:
            break
    return np.datetime_as_string(periods).tolist(), periods.astype("datetime64[s]").astype(np.float64)
