"""What a model answers across the plane of two attributes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.api.studies.contours import contour
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.matching import missing_column
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.learner import Learner, Model, labelled
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.views import Axis, Line, PlotView, Points, Regions
from galaxy_gui.core.wording import sentences
from galaxy_gui.evaluation.testing import checked_scores
from galaxy_gui.reports.data.tails import without_long_tails

_CELLS = (200, 150)
_MOST_VALUES = 20_000_000
_ROWS_TO_PICK_BY, _MOST_POINTS = 3000, 2000
_MARGIN, _JITTER = 0.08, 0.3


def best_pair(data: Dataset) -> tuple[str, str]:
    """The two inputs that tell most about the class, numbers before categories, in the data's order."""
    inputs = data.schema.inputs
    if len(inputs) < 2:
        raise DataError(tr("Decision regions need two input attributes."))
    rows = labelled(data.take(some_rows(len(data), _ROWS_TO_PICK_BY)))
    ranked = sorted(inputs, key=lambda index: (data.schema[index].is_coded, -_association(rows, index)))
    first, second = sorted(ranked[:2])
    return data.schema[first].name, data.schema[second].name


def decision_regions(
    result: Evaluation,
    x: str | None = None,
    y: str | None = None,
    *,
    learner: Learner | None = None,
    refit: bool = True,
) -> PlotView:
    """A chart of what a model answers over the plane of two inputs.

    Args:
        result: What `evaluate` returned.
        x: The input that runs across, named as the steps leave it. Without both `x` and `y`, Galaxy picks.
        y: The input that runs up.
        learner: A learner to use in place of the run's.
        refit: Fit a model on these two inputs alone, so that the picture is true of the points on it. Otherwise the
            model has all inputs, and the others are held at their median or most frequent value.

    Returns:
        A view, for `export_view`.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "c45")
        >>> gx.decision_regions(result, "petallength", "petalwidth").x.title
        'petallength'
    """
    data = result.training_rows
    if x is None or y is None:
        x, y = best_pair(data)
    for name in (x, y):
        if not data.schema[name].is_input:
            raise DataError(tr("“{name}” is not an input of this model.", name=name))
    if x == y:
        raise DataError(tr("Choose two different attributes."))
    others, algorithm = len(data.schema.inputs) - 2, learner or result.algorithm
    if refit and others:
        plane = data.with_columns(pair for pair in data.items() if pair[0].name in (x, y, data.schema.target.name))
        # A learner whose options name other attributes, as a tree built by hand does, cannot do without them.
        refit = algorithm.refusal(plane) is None
        data = plane if refit else data
    with jobs.without_previews(), jobs.stage(0, 0.6):
        is_the_runs = data is result.training_rows and algorithm == result.algorithm
        model = result.model.model if is_the_runs else algorithm.fit(data)
    drawn, target = data.take(some_rows(len(data), _MOST_POINTS)), data.schema.target
    axes = _axis(drawn, x), _axis(drawn, y)
    with jobs.stage(0.6, 1):
        grid, shape = _grid(data, axes)
        regions, points = _regions(model, grid, shape), _points(drawn, x, y)
        marks = *_margin_edges(model, grid, shape, axes), *_support_rings(model, points)
    return PlotView(
        key="boundary",
        title=tr("Decision regions: {learner}", learner=algorithm.spec),
        caption=sentences(_method_text(others, refit), *_left_out_texts(drawn, len(data), axes, regions)),
        x=axes[0],
        y=axes[1],
        layers=(regions, points, *marks),
        legend_title=target.name if target.is_categorical else "",
    )


def _association(data: Dataset, index: int) -> float:
    """The share of variance that the class explains, which is enough to pick a first view."""
    values, classes = data.column(index).astype(float), data.target.astype(float)
    known = np.isfinite(values) & ~data.missing(index)
    values, classes = values[known], classes[known]
    if len(values) < 2 or not np.ptp(values) or not np.ptp(classes):
        return 0.0
    if not data.schema.target.is_categorical:
        return float(np.corrcoef(values, classes)[0, 1] ** 2)
    groups = np.unique(classes, return_inverse=True)[1]
    centred = values - values.mean()
    return float((np.bincount(groups, centred) ** 2 / np.bincount(groups)).sum() / (centred @ centred))


def _axis(data: Dataset, name: str) -> Axis:
    attribute, column = data.schema[name], data.column(name)
    if attribute.is_categorical:
        return Axis(name, (-0.5, max(len(attribute.labels), 1) - 0.5), attribute.labels)
    finite = column[np.isfinite(column)]
    low, high = without_long_tails(finite, float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
    margin = _MARGIN * (high - low) or abs(low) / 2 or 1.0
    return replace(Axis.of(attribute), limits=(low - margin, high + margin))


def _centres(attribute: Attribute, axis: Axis, cells: int) -> Array:
    assert axis.limits is not None
    if attribute.is_categorical:
        count = len(attribute.labels)
        return np.linspace(0, count - 1, min(count, cells)).round() if count else np.array([-1])
    return axis.limits[0] + (np.arange(cells) + 0.5) / cells * (axis.limits[1] - axis.limits[0])


def _typical(data: Dataset, index: int) -> float:
    attribute, known = data.schema[index], data.column(index)[~data.missing(index)]
    if not attribute.is_input or not len(known):
        return float(missing_column(attribute, 1)[0])
    return float(np.bincount(known).argmax() if attribute.is_coded else np.median(known))


def _grid(data: Dataset, axes: tuple[Axis, Axis]) -> tuple[Dataset, tuple[int, int]]:
    """A row for the centre of each cell of the plane, and how many cells run across and up."""
    target = data.schema.target
    # Very wide data, or very many classes, get a coarser grid.
    fineness = min(1.0, np.sqrt(_MOST_VALUES / (np.prod(_CELLS) * (len(data.schema) + len(target.labels)))))
    centres = [
        _centres(data.schema[a.title], a, round(cells * fineness)) for a, cells in zip(axes, _CELLS, strict=True)
    ]
    plane = dict(zip((axis.title for axis in axes), np.meshgrid(*centres, indexing="ij"), strict=True))
    shape = (len(centres[0]), len(centres[1]))
    columns = (
        plane[attribute.name].ravel() if attribute.name in plane else np.full(np.prod(shape), _typical(data, index))
        for index, attribute in enumerate(data.schema)
    )
    return Dataset(data.schema, columns), shape


def _regions(model: Model, grid: Dataset, shape: tuple[int, int]) -> Regions:
    target, scores = grid.schema.target, checked_scores(model, grid)
    answers = model.decide(scores).reshape(shape)
    if not target.is_categorical:
        return Regions(values=answers)
    strength = np.take_along_axis(scores, answers.reshape(-1, 1), axis=1).reshape(shape)
    return Regions(values=answers, names=target.labels, strength=strength)


def _margin_edges(model: Model, grid: Dataset, shape: tuple[int, int], axes: tuple[Axis, Axis]) -> Iterator[Line]:
    if any(axis.labels for axis in axes) or (margins := model.margins(grid)) is None:
        return
    x, y = (grid.column(axis.title).reshape(shape) for axis in axes)
    lines = np.hstack([contour(x, y, values.reshape(shape), edge) for values in margins.T for edge in (-1, 1)])
    if lines.size:
        yield Line(x=lines[0], y=lines[1], name=tr("Edge of the margin"), dashed=True)


def _support_rings(model: Model, points: Points) -> Iterator[Points]:
    ids = model.support_row_ids()
    if ids is not None and points.row_ids is not None and (held := np.isin(points.row_ids, ids)).any():
        name = tr("Support vector")
        yield Points(x=points.x[held], y=points.y[held], row_ids=points.row_ids[held], name=name, hollow=True)


def _points(rows: Dataset, x: str, y: str) -> Points:
    random = np.random.default_rng(0)

    def places(name: str) -> Array:
        if not rows.schema[name].is_coded:
            return rows.column(name)
        return np.where(rows.missing(name), np.nan, rows.column(name) + random.uniform(-_JITTER, _JITTER, len(rows)))

    points, target = Points(x=places(x), y=places(y), row_ids=rows.row_ids), rows.schema.target
    if target.is_categorical:
        return replace(points, groups=rows.target, group_names=target.labels)
    return replace(points, shades=rows.target, shade_title=target.name)


def _method_text(others: int, refit: bool) -> str:
    if not others:
        return ""
    if refit:
        return tr_n(
            "Fitted anew on these two attributes; the other one is left out.",
            "Fitted anew on these two attributes; the other {n} are left out.",
            others,
        )
    return tr(
        "The other attributes are held at their median or most frequent value, so points may lie off their colour."
    )


def _left_out_texts(drawn: Dataset, rows: int, axes: tuple[Axis, Axis], regions: Regions) -> Iterator[str]:
    if len(drawn) < rows:
        yield tr("{shown} of the {rows} rows are drawn.", shown=len(drawn), rows=rows)
    beyond = np.zeros(len(drawn), bool)
    for axis, cells in zip(axes, regions.values.shape, strict=True):
        if len(axis.labels) > cells:
            yield tr("The regions are those of {shown} of the {count} labels.", shown=cells, count=len(axis.labels))
        elif axis.limits and not drawn.schema[axis.title].is_coded:
            beyond |= (drawn.column(axis.title) < axis.limits[0]) | (drawn.column(axis.title) > axis.limits[1])
    if count := int(np.count_nonzero(beyond)):
        yield tr_n("{n} far point lies beyond the axes.", "{n} far points lie beyond the axes.", count)
