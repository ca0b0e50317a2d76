"""How each cluster differs from all rows, attribute by attribute."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from galaxy_gui.algorithms.statistics.moments import column_moments
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows, ratio
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.schema import Attribute

_MOST_LABELS = 12


@dataclass(frozen=True, eq=False)
class Contrast:
    """A number's mean, or the share of the label with this `code`: in all rows, and in each cluster.

    `effects` has each cluster's departure from `overall`, in standard deviations.
    """

    attribute: Attribute
    code: int | None
    overall: float
    values: Floats
    effects: Floats


def contrasts(data: Dataset, positions: Rows, labels: Codes, count: int) -> list[Contrast]:
    """In the order of the data's attributes. Of an attribute's labels, only the most frequent are taken."""
    groups, slots, weights = labels + np.int64(1), count + 1, data.weights

    def of_block(places: Rows) -> list[Contrast]:
        attributes, block = [data.schema[at] for at in positions[places].tolist()], data.block(positions[places])
        if attributes[0].is_coded:
            pairs = zip(attributes, block, strict=True)
            return [each for pair in pairs for each in _of_labels(*pair, groups, weights, slots)]
        spreads, known = column_moments(data, positions[places]), np.isfinite(block)
        cells = (groups + slots * np.arange(len(block))[:, np.newaxis]).ravel()
        sizes, sums = (
            np.bincount(cells, (values * weights).ravel(), slots * len(block)).reshape(-1, slots)[:, 1:]
            for values in (known, np.where(known, block - spreads.mean[:, np.newaxis], 0))
        )
        # The deviation of all rows, where `spreads` has that of a sample.
        deviations = spreads.deviation * np.sqrt(np.where(spreads.weight > 1, 1 - 1 / spreads.weight.clip(1), 1))
        shifts, means = ratio(sums, sizes), np.where(spreads.weight > 0, spreads.mean, np.nan)
        effects = np.nan_to_num(ratio(shifts, np.broadcast_to(deviations[:, np.newaxis], shifts.shape)))
        lines = zip(attributes, means.tolist(), shifts, effects, strict=True)
        return [Contrast(attribute, None, mean, mean + shift, effect) for attribute, mean, shift, effect in lines]

    found = chain.from_iterable(parallel_map(of_block, data.batches(positions)))
    return sorted(found, key=lambda contrast: data.schema.index(contrast.attribute.name))


def _of_labels(attribute: Attribute, codes: Array, groups: Array, weights: Floats, slots: int) -> list[Contrast]:
    totals = np.bincount(codes + 1, weights, len(attribute.labels) + 1)[1:]
    kept = np.sort(np.argsort(-totals, kind="stable")[: min(np.count_nonzero(totals), _MOST_LABELS)])
    # Rarer labels share the column after the kept ones, and missing values have the last.
    places = np.append(np.full(len(totals), len(kept)), len(kept) + 1)
    places[kept], width = np.arange(len(kept)), len(kept) + 2
    table = np.bincount(groups * width + places[codes], weights, slots * width).reshape(slots, width)[1:, :-1]
    found = []
    for code, counts in zip(kept.tolist(), table.T, strict=False):
        overall, shares = float(totals[code] / totals.sum()), ratio(counts, table.sum(axis=1))
        effects = np.nan_to_num(shares - overall) / (max(overall * (1 - overall), 0) ** 0.5 or 1.0)
        found.append(Contrast(attribute, code, overall, shares, effects))
    return found
