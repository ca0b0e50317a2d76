"""Two directions to draw rows along: principal components, or any attributes."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from galaxy_gui.algorithms.encoding import NUMBER, Encoding, width_of
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.schema import Role, Schema
from galaxy_gui.core.views import Axis

COMPONENTS = 2
_MOST_ROWS, _MOST_CELLS = 20_000, 4_000_000
_MOST_LABELS = 30
_JITTER, _COMPONENT_JITTER = 0.25, 0.08
_PROBED_ROWS, _ROWS_IN_A_PILE, _MOST_PILES = 1000, 5, 50
_SPARE_DIRECTIONS, _ROUNDS = 10, 8
# Coded as 0 or this, two different labels lie 1 apart, as the distances have it.
_LABEL_MARK = 0.5**0.5


def _encoding(sample: Dataset, scaled: bool) -> Encoding:
    """Centred numbers, over their ranges if `scaled`, and a mark for each of the commonest labels."""
    encoding = Encoding.of(sample, "range", pair_as_one=False, most_labels=_MOST_LABELS)
    halves = np.minimum(encoding.scales, np.finfo(float).max / 2) if scaled else 0.5
    return replace(
        encoding, centres=encoding.means, scales=np.where(encoding.codes == NUMBER, 2 * halves, 1 / _LABEL_MARK)
    )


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
        if self._jitter(x) or self._jitter(y):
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
            values + random.uniform(-reach, reach, len(values)) if reach else values
            for reach, values in zip(map(self._jitter, (x, y)), self.place(data, x, y), strict=True)
        )
        return across, up

    def _jitter(self, direction: int) -> float:
        if direction >= COMPONENTS:
            return _JITTER * bool(self.axis(direction).labels)
        return _COMPONENT_JITTER * self._are_components_piled

    @cached_property
    def _are_components_piled(self) -> bool:
        """Labels lie far apart beside numbers, and the components may then show little but a spot for each mix."""
        if not self._scaled or (self._components[0].codes == NUMBER).all():
            return False
        scores = self._scores(self._data.take(some_rows(len(self._data), _PROBED_ROWS)))
        spots = np.unique(np.floor(scores / _COMPONENT_JITTER), axis=1)
        return bool(scores.shape[1] > _ROWS_IN_A_PILE * spots.shape[1] and spots.shape[1] < _MOST_PILES)

    def _scores(self, data: Dataset) -> Floats:
        encoding, loadings, _ = self._components
        encoding = replace(encoding, sources=data.schema.positions(self._names)[encoding.sources])
        scores = np.empty((COMPONENTS, len(data)))
        for rows in encoding.row_blocks(len(data)):
            jobs.checkpoint()
            scores[:, rows] = loadings @ encoding.block(data, rows).T
        return scores

    @cached_property
    def _components(self) -> tuple[Encoding, Floats, Floats]:
        """The encoding of the named attributes, each component's loadings, and its share of the variance."""
        attributes = (self._data.schema[name] for name in self._names)
        schema = Schema(tuple(each if each.is_input else replace(each, role=Role.INPUT) for each in attributes))
        rows = some_rows(len(self._data), min(_MOST_ROWS, max(_MOST_CELLS // width_of(schema, _MOST_LABELS), 200)))
        sample = Dataset(schema, (self._data.column(name)[rows] for name in self._names))
        encoding = _encoding(sample, self._scaled)
        features = encoding.block(sample, slice(None)).T
        return encoding, *_leading_directions(features / (np.abs(features).max(initial=0) or 1.0))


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
            directions[number], shares[number] = (
                direction * np.sign(direction[np.abs(direction).round(12).argmax()]),
                share,
            )
    return directions, shares
