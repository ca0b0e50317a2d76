"""The probabilities with which rows asked about turn into the training rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from galaxy_gui.algorithms.classify.kstar import kernels
from galaxy_gui.algorithms.distances.space import Space
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats, frozen
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import blocks, parallel_map

_PAIRS_AT_ONCE = 1 << 16
_BYTES_A_CELL = 96


@dataclass(frozen=True, kw_only=True, eq=False)
class Transforms:
    """`columns` has the training rows in `space`, one line an attribute. `blend` is from 0 to 1."""

    space: Space
    columns: Floats
    label_counts: tuple[int, ...]
    blend: float
    missing: str
    as_weka: bool

    @cached_property
    def _tallies(self) -> list[tuple[kernels.ClusterSums, Floats]]:
        """Each attribute's tally and its known values. Their order settles near ties, so only WEKA's way keeps it."""
        tallies = []
        for column, labels in zip(self.columns, self.label_counts, strict=True):
            jobs.checkpoint()
            known = column[~np.isnan(column)]
            values, counts = np.unique(known, return_counts=True)
            tally = kernels.ClusterSums(values, counts.astype(float), labels, self.as_weka)
            tallies.append((tally, known if self.as_weka else np.sort(known)))
        return tallies

    def asked(self, data: Dataset) -> Floats:
        """One line a row."""
        memory.require(_BYTES_A_CELL * len(data) * len(self.columns))
        return self.space.points(data).matrix()

    def scales(self, asked: Floats) -> Floats:
        """Indexed [SCALE or MEAN or LEAST, query, attribute]."""
        out, tallies = np.ones((3, *asked.shape)), self._tallies

        def of_attribute(column: int) -> None:
            (tally, known), given = tallies[column], ~np.isnan(asked[:, column])
            if len(known):
                values, which = np.unique(asked[given, column], return_inverse=True)
                found = np.ones((3, len(values)))
                kernels.find_scales(tally, known, values, self.blend, found, jobs.stop_flag())
                out[:, given, column] = found[:, which]
            elif tally.labels and self.as_weka:
                out[kernels.MEAN, :, column] = 0

        parallel_map(of_attribute, range(len(tallies)))
        return out

    def terms(self, asked: Floats) -> Floats:
        """As `kernels.add_logs` takes them."""
        scales, means, least = self.scales(asked)
        is_label, powers = self.space.is_label, np.ones(asked.shape)
        if self.as_weka:
            # WEKA makes up for the values missing so far after every attribute, and counts the class as one.
            count = asked.shape[1] + 1
            powers = count / (count - np.isnan(asked).cumsum(axis=1))
        missing = {"average": means, "farthest": least, "certain": 1.0, "impossible": 0.0}[self.missing]
        change = np.where(is_label, 1 - scales, 0) / np.maximum(self.label_counts, 1)
        with np.errstate(divide="ignore"):
            equal = np.log(scales + change)
            slopes = np.where(is_label, equal - np.log(change), 2 * scales)
            return np.stack(np.broadcast_arrays(equal, slopes, np.log(missing), powers), axis=2)

    def each_block(self, data: Dataset, summarise: Callable[[slice, Floats], Array]) -> Array:
        """What `summarise` makes of some rows of `data` and their log probabilities, indexed [query, training row]."""
        asked, is_label = self.asked(data), frozen(self.space.is_label, np.bool_)
        with jobs.stage(0, 0.7):
            terms = self.terms(asked)

        def run(part: slice) -> Array:
            logs = np.zeros((len(asked[part]), self.columns.shape[1]))
            kernels.add_logs(self.columns, is_label, asked[part], terms[part], logs)
            return summarise(part, logs)

        with jobs.stage(0.7, 1):
            parts = blocks(len(data), _PAIRS_AT_ONCE // self.columns.shape[1] + 1) or [slice(0)]
            return np.concatenate(parallel_map(run, parts))

    def shares(self, logs: Floats) -> Floats:
        """Each training row's share of the vote. Where no row can be reached they are equal, or all 0 as in WEKA."""
        logs = np.nan_to_num(logs, nan=-np.inf, neginf=-np.inf)
        peaks = logs.max(axis=1, keepdims=True)
        is_lost = (peaks < kernels.UNDERFLOW + np.log(logs.shape[1]) if self.as_weka else np.isinf(peaks)).ravel()
        logs[is_lost], peaks[is_lost] = 0, 0
        shares = np.exp(logs - peaks)
        shares /= shares.sum(axis=1, keepdims=True)
        shares[is_lost & self.as_weka] = 0
        return shares
