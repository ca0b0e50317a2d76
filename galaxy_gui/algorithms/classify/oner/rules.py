"""The best rule that each attribute gives on its own."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.classify.showing import number_text
from galaxy_gui.algorithms.classify.tallies import Tally
from galaxy_gui.core.arrays import Array, Codes, Floats
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored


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

    @classmethod
    def of(cls, tally: Tally, schema: Schema, min_bucket: int) -> "Rule":
        attribute, class_count = schema[tally.attribute], len(schema.target.labels)
        if not attribute.is_coded:
            return cls(tally.attribute, *_buckets(tally.values, tally.classes, tally.weights, class_count, min_bucket))
        table = tally.table(len(attribute.labels), class_count)
        return cls(tally.attribute, np.empty(0), table.argmax(1).astype(np.int32), table.sum(1), table.max(1))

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
            return f"{attribute.name} = {attribute.labels[branch]}"
        if not len(self.cuts):
            return tr("{name} is known", name=attribute.name)
        if branch == len(self.cuts):
            return f"{attribute.name} ≥ {number_text(attribute, self.cuts[-1])}"
        below = f"{attribute.name} < {number_text(attribute, self.cuts[branch])}"
        return f"{number_text(attribute, self.cuts[branch - 1])} ≤ {below}" if branch else below


@kernel
def _buckets(
    values: Floats, classes: Codes, weights: Floats, class_count: int, min_bucket: int
) -> tuple[Floats, Codes, Floats, Floats]:
    known = len(values)
    while known and np.isnan(values[known - 1]):
        known -= 1
    cuts, answers = np.empty(known + 1), np.zeros(known + 2, np.int32)
    sizes, hits = np.zeros(known + 2), np.zeros(known + 2)
    counts = np.zeros(class_count)
    branches = start = 0
    while start < known:
        end, best, size = _fill_bucket(values, classes, weights, start, known, min_bucket, counts)
        if not branches or answers[branches - 1] != best:
            if branches:
                # Halving first avoids overflow. Beside -inf, or between adjacent floats, the upper value is the cut.
                middle = values[start - 1] / 2 + values[start] / 2
                cuts[branches - 1] = middle if middle > values[start - 1] else values[start]
            answers[branches] = best
            branches += 1
        sizes[branches - 1] += size
        hits[branches - 1] += counts[best]
        for pair in range(start, end):
            counts[classes[pair]] = 0
        start = end
    branches = max(branches, 1)
    for pair in range(known, len(values)):
        counts[classes[pair]] += weights[pair]
        sizes[branches] += weights[pair]
        if _beats(counts[classes[pair]], classes[pair], hits[branches], answers[branches]):
            answers[branches], hits[branches] = classes[pair], counts[classes[pair]]
    # Copies, or every rule would keep arrays as long as its column.
    end = branches + 1
    return cuts[: branches - 1].copy(), answers[:end].copy(), sizes[:end].copy(), hits[:end].copy()


@kernel
def _fill_bucket(
    values: Floats, classes: Codes, weights: Floats, start: int, known: int, min_bucket: int, counts: Floats
) -> tuple[int, int, float]:
    """Add values to `counts` until the bucket is full and the next value has another majority."""
    end, best, size = start, classes[start], 0.0
    while end < known:
        after, majority, most = end, classes[end], 0.0
        while after < known and values[after] == values[end]:
            if _beats(weights[after], classes[after], most, majority):
                majority, most = classes[after], weights[after]
            after += 1
        if counts[best] >= min_bucket and majority != best:
            break
        for pair in range(end, after):
            counts[classes[pair]] += weights[pair]
            size += weights[pair]
            if _beats(counts[classes[pair]], classes[pair], counts[best], best):
                best = classes[pair]
        end = after
    return end, best, size


@kernel
def _beats(weight: float, code: int, best_weight: float, best_code: int) -> bool:
    return weight > best_weight or (weight == best_weight and code < best_code)
