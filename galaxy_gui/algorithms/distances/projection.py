"""Two directions to draw rows along: principal components, or any attributes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Array, Floats, code_totals
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.sampling import some_rows
from galaxy_gui.core.views import Axis

COMPONENTS = 2
_MOST_ROWS, _MOST_CELLS = 20_000, 4_000_000
_MOST_LABELS = 30
_JITTER = 0.25
_SPARE_DIRECTIONS, _ROUNDS = 10, 8
# Coded as 0 or this, two different labels lie 1 apart, as the distances have it.
_LABEL_MARK = 0.5**0.5


@dataclass(frozen=True, eq=False)
class _Coding:
    """One attribute as centred numbers: a number over its range, or a mark for each of the commonest labels."""

    name: str
    means: Floats
    unit: float = 1.0
    table: Floats | None = None

    def features(self, data: Dataset) -> Floats:
        return self.along(data, np.eye(len(self.means)))

    def along(self, data: Dataset, loadings: Floats) -> Floats:
        """Indexed [direction, row]. Missing values sit at the mean."""
        column = data.column(self.name)
        if self.table is not None:
            return (loadings @ self.table.T)[:, column]
        centred = (column - self.means[0]) / self.unit
        return loadings * np.where(np.isfinite(centred), centred, 0.0)


def _coding(data: Dataset, name: str, scaled: bool) -> _Coding:
    attribute, column = data.schema[name], data.column(name)
    if not attribute.is_coded:
        known = column[np.isfinite(column)]
        if not len(known):
            return _Coding(name, np.zeros(1))
        return _Coding(name, np.array([known.mean()]), (np.ptp(known) or 1.0) if scaled else 1.0)
    counts = code_totals(column, len(attribute.labels))
    common = np.argsort(-counts, kind="stable")[:_MOST_LABELS]
    shares = counts[common] / max(counts.sum(), 1)
    # The extra last row is where the missing code, -1, lands.
    table = np.zeros((len(counts) + 1, len(common)))
    table[:-1] = (np.arange(len(counts))[:, np.newaxis] == common) - shares
    return _Coding(name, shares, table=table * _LABEL_MARK)


class Projection:
    """A direction is a position in `titles`: the components come first, then the attributes."""

    def __init__(self, data: Dataset, names: tuple[str, ...], scaled: bool) -> None:
        self._data, self._names, self._scaled = data, names, scaled

    @property
    def titles(self) -> tuple[str, ...]:
        return (*(tr("Component {number}", number=n + 1) for n in range(COMPONENTS)), *self._names)

    @property
    def best(self) -> tuple[int, int]:
        """The attributes themselves where they fit on a plane."""
        return {1: (COMPONENTS, 1), 2: (COMPONENTS, COMPONENTS + 1)}.get(len(self._names), (0, 1))

    def axis(self, direction: int) -> Axis:
        if direction >= COMPONENTS:
            return Axis.of(self._data.schema[self._names[direction - COMPONENTS]])
        share = self._components[2][direction]
        title = tr("Component {number} ({share} of the variance)", number=direction + 1, share=f"{share:.0%}")
        return Axis(title if share > 1e-12 else "")

    def caption(self, x: int, y: int) -> str:
        """For a plot made with `scatter`."""
        sentences = []
        if min(x, y) < COMPONENTS <= len(self._names):
            sentences.append(tr("Components are the directions in which the rows spread most (PCA)."))
        if self.axis(x).labels or self.axis(y).labels:
            sentences.append(tr("Rows with the same label are scattered a little, so that they can be seen."))
        return " ".join(sentences)

    def place(self, data: Dataset, x: int, y: int) -> tuple[Floats, Floats]:
        scores = self._scores(data) if min(x, y) < COMPONENTS else np.empty(0)

        def along(direction: int) -> Floats:
            if direction < COMPONENTS:
                return scores[direction]
            name = self._names[direction - COMPONENTS]
            return np.where(data.missing(name), np.nan, data.column(name))

        return along(x), along(y)

    def scatter(self, data: Dataset, x: int, y: int) -> tuple[Floats, Floats]:
        """As `place`, but rows with the same label are spread about it, or they would hide each other."""
        random = np.random.default_rng(0)
        across, up = (
            values + random.uniform(-_JITTER, _JITTER, len(values)) if self.axis(direction).labels else values
            for direction, values in zip((x, y), self.place(data, x, y), strict=True)
        )
        return across, up

    def _scores(self, data: Dataset) -> Floats:
        codings, loadings, _ = self._components
        scores = np.zeros((COMPONENTS, len(data)))
        for coding, part in zip(codings, loadings, strict=True):
            jobs.checkpoint()
            scores += coding.along(data, part)
        return scores

    @cached_property
    def _components(self) -> tuple[list[_Coding], list[Floats], Floats]:
        """Each attribute's coding and loadings, and each component's share of the variance."""
        width = sum(min(len(self._data.schema[name].labels), _MOST_LABELS) or 1 for name in self._names)
        sample = self._data.take(some_rows(len(self._data), min(_MOST_ROWS, max(_MOST_CELLS // width, 200))))
        codings = [_coding(sample, name, self._scaled) for name in self._names]
        features = np.concatenate([coding.features(sample) for coding in codings])
        directions, shares = _leading_directions(features / (np.abs(features).max(initial=0) or 1.0))
        ends = np.cumsum([len(coding.means) for coding in codings])
        return codings, np.split(directions, ends[:-1], axis=1), shares


def _leading_directions(features: Floats) -> tuple[Floats, Array]:
    """By subspace iteration, which costs in step with the cells however wide the data is."""
    basis = np.random.default_rng(0).normal(size=(len(features), COMPONENTS + _SPARE_DIRECTIONS))
    for _ in range(_ROUNDS):
        jobs.checkpoint()
        basis = np.linalg.qr(features @ (features.T @ basis))[0]
    reduced = basis.T @ features
    variances, vectors = np.linalg.eigh(reduced @ reduced.T)
    directions, shares = np.zeros((COMPONENTS, len(features))), np.zeros(COMPONENTS)
    for number in range(min(COMPONENTS, len(variances))):
        share = variances[-1 - number] / (np.square(features).sum() or 1.0)
        if share > 1e-12:
            direction = basis @ vectors[:, -1 - number]
            directions[number], shares[number] = direction * np.sign(direction[np.abs(direction).argmax()]), share
    return directions, shares
