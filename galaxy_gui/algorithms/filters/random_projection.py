"""Random mixtures of the inputs."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.filters.common.chain import chained
from galaxy_gui.algorithms.filters.common.columns import Unchanged, check_growth
from galaxy_gui.algorithms.filters.common.mixing import Mixing, MixingFilter
from galaxy_gui.algorithms.statistics.moments import usable_moments
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.naming import free_names
from galaxy_gui.core.data.sparse import entries
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import blocks
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.specs.weka_flags import named
from galaxy_gui.core.stored import stored

_BLOCK_CELLS = 2**19


@dataclass(frozen=True, kw_only=True)
class RandomProjection(MixingFilter):
    name = "random-projection"
    title = mark("Random projection")
    summary = mark("Replaces numeric inputs with a few random mixtures, which roughly keep how far apart rows are.")
    keywords = ("dimension", "reduce", "Johnson-Lindenstrauss")
    paper = (
        "D. Fradkin and D. Madigan (2003). Experiments with random projections for machine learning. "
        "Ninth ACM SIGKDD International Conference on Knowledge Discovery and Data Mining, 517-522."
    )
    weka = (
        WekaName(
            "weka.filters.unsupervised.attribute.RandomProjection",
            {"labels": True, "fill": False, "seed": 42},
            values={
                "-N": "components",
                "-P": lambda text: {"percent": float(text) or None},
                "-D": named("weights", SPARSE1="sparse", SPARSE2="signs", GAUSSIAN="gaussian"),
                "-R": "seed",
            },
            switches={"-M": {"fill": True}},
        ),
    )
    rank = 46

    components: Annotated[
        int,
        Option(mark("Components"), mark("How many mixtures to make."), minimum=1, enabled_when={"percent": (None,)}),
    ] = 10
    percent: Annotated[
        float | None,
        Option(
            mark("Percent"), mark("A share of the inputs, in place of a number."), above=0, maximum=100, advanced=True
        ),
    ] = None
    weights: Annotated[
        Literal["sparse", "signs", "gaussian"],
        Option(mark("Weights"), mark("Mostly 0 and else ±√3; -1 or 1; or drawn from a normal distribution.")),
    ] = "sparse"
    fill: Annotated[
        bool,
        Option(
            mark("Fill missing values"),
            mark("With the mean or the most frequent label. Otherwise they count as 0."),
            advanced=True,
        ),
    ] = True
    seed: Annotated[int, Option(mark("Seed"), mark("The same seed draws the same weights."), advanced=True)] = 1

    def _count(self, data: Dataset) -> int:
        width = len(self.chosen(data.schema))
        return self.components if self.percent is None else max(int(width * self.percent / 100), 1)

    def check(self, data: Dataset) -> None:
        super().check(data)
        if not (width := self.width(data.schema, self.chosen(data.schema))):
            raise DataError(tr("A random projection needs numeric inputs, and the data has none."))
        check_growth(self._count(data), max(len(data), width + len(data.schema)), tr("Make fewer components."))

    def fit(self, data: Dataset) -> Transform:
        count = self._count(data)
        before, data, names = self.as_numbers(data, self.fill)
        if not names:
            return Unchanged()
        positions = data.schema.positions(names)
        # Weights are drawn for every column, the class too, as in WEKA.
        axes = self._drawn(count * len(data.schema)).reshape(count, -1)[:, positions]
        fills = usable_moments(data, positions).mean if self.fill else np.zeros(len(names))
        made = free_names((f"K{number + 1}" for number in range(count)), data.schema)
        differs = before and data.schema.class_index is not None and not data.schema.has_classes
        note = tr("With a numeric class, WEKA codes labels another way, so its mixtures may differ.") if differs else ""
        return chained(*before, WeightedSums(names=names, made=made, axes=axes, fills=fills), note=note)

    def _drawn(self, count: int) -> Floats:
        random = JavaRandom(self.seed)
        if self.weights == "gaussian":
            return random.gaussians(count)
        faces = np.array([-1.0, 1.0]) if self.weights == "signs" else np.sqrt(3) * np.array([-1, 1, 0, 0, 0, 0])
        return faces[(random.doubles(count) * len(faces)).astype(np.int64)]


@stored("weighted-sums")
@dataclass(frozen=True, kw_only=True, eq=False)
class WeightedSums(Mixing):
    """A line of `axes` for each sum. Missing and infinite values count as their column's `fills`."""

    axes: Floats
    fills: Floats

    def apply(self, data: Dataset) -> Dataset:
        positions, sums = data.schema.positions(self.names), np.zeros((len(self.made), len(data)))
        plain = np.flatnonzero(~data.is_sparse[positions])
        for rows in blocks(len(data), max(_BLOCK_CELLS // len(plain), 256)) if len(plain) else ():
            jobs.checkpoint()
            values = np.array([data.column(at)[rows] for at in positions[plain].tolist()])
            sums[:, rows] = self.axes[:, plain] @ np.where(np.isfinite(values), values, self.fills[plain, None])
        for number in np.flatnonzero(data.is_sparse[positions]):
            jobs.checkpoint()
            listed, values = entries(data.held(int(positions[number])), 0)
            sums[:, listed] += np.outer(self.axes[:, number], np.where(np.isfinite(values), values, self.fills[number]))
        return self.with_mixtures(data, sums)
