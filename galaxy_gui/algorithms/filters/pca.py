"""Principal components."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.chain import chained
from galaxy_gui.algorithms.filters.common.columns import Unchanged
from galaxy_gui.algorithms.filters.common.mixing import Mixing, MixingFilter
from galaxy_gui.algorithms.filters.remove import KeptColumns
from galaxy_gui.algorithms.statistics.moments import usable_moments
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Floats, frozen
from galaxy_gui.core.data.naming import free_names
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, LimitError
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.core.runtime.stoppable import in_thread
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, Bars, Column, Line, PlotView, TableView, View

# Finding the eigenvectors takes time with the cube of this.
MAX_SIDE = 2000
_BLOCK_CELLS = 100_000
# Not the number of cores, so that every machine adds up in the same order.
_SHARES = 4
_SHOWN_COMPONENTS = 20


@dataclass(frozen=True, kw_only=True)
class Pca(MixingFilter):
    name = "pca"
    title = mark("Principal components")
    summary = mark("Replaces numeric inputs with a few uncorrelated mixtures that keep most of their variance.")
    keywords = ("dimension", "reduce", "projection")
    paper = (
        "K. Pearson (1901). On lines and planes of closest fit to systems of points in space. "
        "Philosophical Magazine 2(11):559-572."
    )
    weka = (
        WekaName(
            "weka.filters.unsupervised.attribute.PrincipalComponents",
            {"labels": True, "terms": 5, "as_weka": True},
            values={
                "-R": "variance",
                "-A": lambda text: {"terms": MAX_SIDE if int(text) < 0 else int(text)},
                "-M": lambda text: {"most": None if int(text) <= 0 else int(text)},
            },
            switches={"-C": {"standardize": False}},
        ),
    )
    rank = 43

    variance: Annotated[
        float,
        Option(
            mark("Variance to keep"),
            mark("Components are added until they hold this share of it."),
            above=0,
            maximum=1,
            enabled_when={"components": (None,)},
        ),
    ] = 0.95
    components: Annotated[
        int | None, Option(mark("Components"), mark("A number of components, in place of a share."), minimum=1)
    ] = None
    standardize: Annotated[
        bool, Option(mark("Standardize first"), mark("Otherwise the attributes with the largest numbers dominate."))
    ] = True
    most: Annotated[
        int | None,
        Option(mark("Most components"), mark("No more are kept, whatever their share."), minimum=1, advanced=True),
    ] = None
    terms: Annotated[
        int,
        Option(
            mark("Loadings in a name"),
            mark("A component is named by this many of its largest loadings. With 0, it is numbered."),
            minimum=0,
            advanced=True,
        ),
    ] = 0
    as_weka: Annotated[
        bool,
        Option(
            mark("As WEKA"),
            mark("Constant inputs are left out, and most axes point WEKA's way. A few may be mirrored."),
            advanced=True,
        ),
    ] = False

    def check(self, data: Dataset) -> None:
        super().check(data)
        if not (names := self.chosen(data.schema)):
            raise DataError(tr("Principal components need numeric inputs, and the data has none."))
        if len(data) < 2:
            raise DataError(tr("Principal components need at least 2 rows."))
        if min(self.width(data.schema, names), len(data)) > MAX_SIDE:
            message = tr("Principal components take up to {limit} attributes, or up to {limit} rows.", limit=MAX_SIDE)
            raise LimitError(message)

    def fit(self, data: Dataset) -> Transform:
        if not self.chosen(data.schema) or not len(data):
            return Unchanged()
        before, data, names = self.as_numbers(data, fill=True)
        found = usable_moments(data, data.schema.positions(names))
        if self.as_weka and (varies := found.low < found.high).any() and not varies.all():
            constant, names = set(compress(names, ~varies)), tuple(compress(names, varies))
            before += (KeptColumns(names=tuple(name for name in data.schema.names if name not in constant)),)
            found = usable_moments(data, data.schema.positions(names))
        deviations = found.deviation
        if self.as_weka and (total := data.weights.sum()) > 1:
            # WEKA fills the gaps with the mean first, which narrows the spread.
            deviations = deviations * np.sqrt((found.weight - 1).clip(0) / (total - 1))
        means, spreads = found.mean, np.where(self.standardize & (deviations > 0), deviations, 1.0)
        with jobs.stage(0, 0.9):
            variances, axes = _axes(data, names, means, spreads, self.as_weka)
        shares = variances / (variances.sum() or 1)
        enough = int(np.searchsorted(np.cumsum(shares), self.variance - 1e-12)) + 1
        count = max(min(self.components or enough, self.most or len(shares), int((shares > 1e-12).sum())), 1)
        axes = axes[:count]
        if not self.as_weka:
            # An axis has no direction of its own. Its largest loading is made positive.
            axes = axes * np.where(axes[np.arange(count), np.abs(axes).round(12).argmax(axis=1)] < 0, -1, 1)[:, None]
        wanted = (_formula(axis, names, self.terms) or f"pc{number + 1}" for number, axis in enumerate(axes))
        made = free_names(wanted, data.schema)
        projection = Projection(names=names, made=made, means=means, spreads=spreads, axes=axes, shares=shares[:count])
        note = tr("A component may have the opposite sign in WEKA, where rounding decides it.")
        return chained(*before, projection, note=note if self.as_weka else "")


def _formula(axis: Floats, names: Sequence[str], terms: int) -> str:
    """The largest loadings, as WEKA writes them: 0.926width+0.37 length..."""
    text = ""
    for place in np.argsort(-np.abs(axis).round(12), kind="stable")[:terms]:
        number = f"{axis[place]:.3f}".rstrip("0").rstrip(".")
        text += "+" * bool(text and axis[place] >= 0) + number.ljust(5 * ("." in number)) + names[place]
    return text + "..." if 0 < terms < len(names) else text


def _centring(data: Dataset, names: Sequence[str], means: Floats, spreads: Floats) -> Callable[[slice], Floats]:
    """From a range of rows to their values, with a line for each attribute."""
    positions, means, spreads = data.schema.positions(names), frozen(means, np.float64), frozen(spreads, np.float64)
    parts = [(int(places[0]), data.block(positions[places])) for places in data.batches(positions)]

    def centred(rows: slice) -> Floats:
        start, stop, _ = rows.indices(len(data))
        values = np.empty((len(names), stop - start))
        for first, block in parts:
            _centre(block, start, means, spreads, first, values)
        return values

    return centred


@kernel
def _centre(block: Floats, start: int, means: Floats, spreads: Floats, first: int, values: Floats) -> None:
    """Missing and infinite values count as the mean."""
    for line in range(len(block)):
        given, made = block[line, start:], values[first + line]
        mean, spread = means[first + line], spreads[first + line]
        for row in range(len(made)):
            value = (given[row] - mean) / spread
            made[row] = value if abs(value) < np.inf else 0.0


def _row_blocks(data: Dataset, names: Sequence[str]) -> list[slice]:
    return blocks(len(data), max(_BLOCK_CELLS // len(names), 256))


def _axes(data: Dataset, names: Sequence[str], means: Floats, spreads: Floats, as_weka: bool) -> tuple[Floats, Floats]:
    """The sums of squares along the principal axes, largest first, and the axes as lines."""
    centred = _centring(data, names, means, spreads)

    def weighted(rows: slice) -> Floats:
        return centred(rows) * np.sqrt(data.weights[rows]) if data.is_weighted else centred(rows)

    def products(share: Sequence[slice]) -> Floats:
        total = np.zeros((len(names), len(names)))
        for done, rows in enumerate(share):
            jobs.checkpoint(done / len(share))
            values = weighted(rows)
            total += values @ values.T
        return total

    if len(names) > (MAX_SIDE if as_weka else len(data)):
        # With more attributes than rows, the rows' own products are the smaller matrix, with the same eigenvalues.
        values = weighted(slice(None))
        variances, mixtures = _eigen(values.T @ values)
        axes = mixtures @ values.T
        return variances, axes / np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), 1e-300)
    parts = _row_blocks(data, names)
    return _eigen(np.sum(parallel_map(products, (parts[start::_SHARES] for start in range(_SHARES))), axis=0), as_weka)


def _eigen(products: Floats, as_weka: bool = False) -> tuple[Floats, Floats]:
    if not np.isfinite(products).all():
        raise DataError(tr("The values are too large for principal components."))
    variances, vectors = in_thread(lambda: np.linalg.eigh(products))
    if as_weka:
        from scipy.linalg import hessenberg

        # WEKA's solver makes the matrix tridiagonal from its last row, and there a vector's largest entry is positive,
        # unless rounding makes it choose another.
        turned = in_thread(lambda: hessenberg(products[::-1, ::-1], calc_q=True)[1].T @ vectors[::-1])
        vectors = vectors * np.sign(turned[np.abs(turned).round(12).argmax(axis=0), np.arange(len(turned))])
    return np.maximum(variances[::-1], 0), vectors.T[::-1]


@stored("projection")
@dataclass(frozen=True, kw_only=True, eq=False)
class Projection(Mixing):
    means: Floats
    spreads: Floats
    axes: Floats
    shares: Floats

    def apply(self, data: Dataset) -> Dataset:
        scores, centred = np.empty((len(self.made), len(data))), _centring(data, self.names, self.means, self.spreads)
        parallel_map(lambda rows: np.matmul(self.axes, centred(rows), scores[:, rows]), _row_blocks(data, self.names))
        return self.with_mixtures(data, scores)

    def views(self) -> tuple[View, ...]:
        places = np.arange(len(self.made), dtype=float)
        layers = (
            Bars(centres=places, heights=self.shares[None], names=(tr("Each"),), colours=(0,)),
            Line(x=places, y=np.cumsum(self.shares), name=tr("Together"), colour=1, markers=True),
        )
        x, y = (
            Axis(tr("Component"), labels=tuple(str(at + 1) for at in range(len(places)))),
            Axis(tr("Share of the variance"), limits=(0, 1)),
        )
        loadings = [
            Column(name, axis, ".3f") for name, axis in zip(self.made[:_SHOWN_COMPONENTS], self.axes, strict=False)
        ]
        return (
            PlotView(key="variance", title=tr("Variance kept"), x=x, y=y, layers=layers),
            TableView(key="loadings", title=tr("Loadings"), columns=(Column(tr("Attribute"), self.names), *loadings)),
        )
