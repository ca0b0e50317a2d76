"""The best rule that each attribute gives on its own."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.showing import number_text
from galaxy_gui.algorithms.classify.tallies import Tallies, each_tallies, label_tables
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.parallel import column_blocks, parallel_map
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored
from galaxy_gui.core.wording import label_test

_ONE = np.uint64(1)


@stored("one-rule")
@dataclass(frozen=True, eq=False)
class Rule:
    """A branch for each label, or for each interval between `cuts`, and a last one for missing values.

    Each branch has its answer, the weight of its training rows, and the weight that it gets right.
    """

    attribute: int
    cuts: Floats
    answers: Codes
    sizes: Floats
    hits: Floats

    def check(self, schema: Schema) -> None:
        if self.attribute not in schema.inputs or self.cuts.ndim != 1:
            raise ValueError("not a rule on an input")
        attribute = schema[self.attribute]
        branches = len(attribute.labels) + 1 if attribute.is_coded else len(self.cuts) + 2
        if any(part.shape != (branches,) for part in (self.answers, self.sizes, self.hits)):
            raise ValueError("not one entry a branch")
        if self.answers.dtype != np.int32 or not 0 <= self.answers.min() <= self.answers.max() < len(
            schema.target.labels
        ):
            raise ValueError("an answer outside the classes")

    def branches_of(self, data: Dataset) -> Array:
        column = data.column(self.attribute)
        known = column if data.schema[self.attribute].is_coded else np.searchsorted(self.cuts, column, "right")
        return np.where(data.missing(self.attribute), len(self.answers) - 1, known)

    def listed_branches(self) -> range:
        """The branch for missing values is listed only if training had some."""
        return range(len(self.answers) - (self.sizes[-1] == 0))

    def condition(self, schema: Schema, branch: int) -> str:
        attribute = schema[self.attribute]
        if branch == len(self.answers) - 1:
            return tr("{name} is missing", name=attribute.name)
        if attribute.is_coded:
            return label_test(attribute.name, attribute.labels[branch])
        if not len(self.cuts):
            return tr("{name} is known", name=attribute.name)
        if branch == len(self.cuts):
            return f"{attribute.name} ≥ {number_text(attribute, self.cuts[-1])}"
        below = f"{attribute.name} < {number_text(attribute, self.cuts[branch])}"
        return f"{number_text(attribute, self.cuts[branch - 1])} ≤ {below}" if branch else below


class _Batch(NamedTuple):
    """The rules of several inputs, end to end. Each has its branches from its place in `starts`."""

    attributes: Rows
    starts: Rows
    cuts: Floats
    answers: Codes
    sizes: Floats
    hits: Floats


class Rules:
    """Every input's rule. `hits` has the weight that each gets right."""

    def __init__(self, data: Dataset, min_bucket: int) -> None:
        self._schema, class_count = data.schema, len(data.schema.target.labels)
        self._batches = each_tallies(lambda tallies: _by_interval(tallies, class_count, min_bucket), data)
        self._batches += parallel_map(
            partial(_by_label, data), column_blocks(data.schema.categorical_inputs, len(data))
        )
        hits = np.full(len(data.schema), np.nan)
        for batch in self._batches:
            hits[batch.attributes] = np.add.reduceat(batch.hits, batch.starts[:-1])
        self.hits = hits[~np.isnan(hits)]

    def of_input(self, place: int) -> Rule:
        index = self._schema.inputs[place]
        batch = next(batch for batch in self._batches if index in batch.attributes)
        start, end = batch.starts[batch.attributes.searchsorted(index) :][:2]
        parts: list[Array] = [part[start:end].copy() for part in batch[3:]]
        return Rule(index, batch.cuts[start : end - 2].copy(), *parts)


def _by_label(data: Dataset, inputs: Rows) -> _Batch:
    starts, table = label_tables(data, inputs)
    answers = table.argmax(axis=1).astype(np.int32)
    return _Batch(inputs, starts, np.empty(0), answers, table.sum(axis=1), table[np.arange(len(table)), answers])


def _by_interval(tallies: Tallies, class_count: int, min_bucket: int) -> _Batch:
    starts, room = np.zeros_like(tallies.starts), int(tallies.starts[-1]) + 2 * len(tallies.attributes)
    parts: tuple[Array, Array, Array, Array] = np.empty(room), np.empty(room, np.int32), np.empty(room), np.empty(room)
    _fill_rules(*tallies[1:], float(min_bucket), np.zeros(class_count), starts, *parts)
    # Copies, or the rules would keep arrays as long as their columns.
    return _Batch(tallies.attributes, starts, *(part[: starts[-1]].copy() for part in parts))


@kernel
def _fill_rules(
    starts: Rows, values: Floats, classes: Codes, weights: Floats, min_bucket: float, counts: Floats,
    firsts: Rows, cuts: Floats, answers: Codes, sizes: Floats, hits: Floats,
) -> None:  # fmt: skip
    for line in range(len(starts) - 1):
        start, known, branch = starts[line], starts[line + 1], firsts[line]
        while known > start and np.isnan(values[known - 1]):
            known -= 1
        answers[branch], sizes[branch], hits[branch] = 0, 0.0, 0.0
        while start < known:
            end, best, size = _fill_bucket(values, classes, weights, start, known, min_bucket, counts)
            if start > starts[line] and answers[branch] != best:
                # Halving first avoids overflow. Beside -inf, or between adjacent floats, the upper value is the cut.
                middle = values[start - 1] / 2 + values[start] / 2
                cuts[branch] = middle if middle > values[start - 1] else values[start]
                branch += 1
                sizes[branch], hits[branch] = 0.0, 0.0
            answers[branch] = best
            sizes[branch] += size
            hits[branch] += counts[best]
            for pair in range(np.uint64(start), np.uint64(end)):
                counts[np.uint32(classes[pair])] = 0
            start = end
        branch += 1
        answers[branch], sizes[branch], hits[branch], firsts[line + 1] = 0, 0.0, 0.0, branch + 1
        for pair in range(known, starts[line + 1]):
            sizes[branch] += weights[pair]
            if _beats(weights[pair], np.uint32(classes[pair]), hits[branch], np.uint32(answers[branch])):
                answers[branch], hits[branch] = classes[pair], weights[pair]


@kernel
def _fill_bucket(
    values: Floats, classes: Codes, weights: Floats, start: int, known: int, min_bucket: float, counts: Floats
) -> tuple[int, Any, float]:
    """Add values to `counts` until the bucket is full and the next value has another majority."""
    end, best, held, size = np.uint64(start), np.uint32(classes[start]), 0.0, 0.0
    while end < np.uint64(known):
        after, majority, most = end + _ONE, np.uint32(classes[end]), weights[end]
        while after < np.uint64(known) and values[after] == values[end]:
            if _beats(weights[after], np.uint32(classes[after]), most, majority):
                majority, most = np.uint32(classes[after]), weights[after]
            after += _ONE
        if (held >= min_bucket) & (majority != best):
            break
        while end < after:
            code = np.uint32(classes[end])
            count = counts[code] = counts[code] + weights[end]
            wins = _beats(count, code, held, best)
            best, held = (code if wins else best), (count if wins else held)
            size, end = size + weights[end], end + _ONE
    return np.int64(end), best, size  # type: ignore[return-value]


@kernel
def _beats(weight: float, code: Any, best_weight: float, best_code: Any) -> bool:
    return bool((weight > best_weight) | (weight == best_weight) & (code < best_code))
