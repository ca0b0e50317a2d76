"""Partial dependence: the answers when one attribute is set to each of its values and the others stay as they are."""

import numpy as np

from galaxy_gui.algorithms.classify.shapley.sampled import answers_of, unnumbered
from galaxy_gui.api.explaining.explainer import Explainer
from galaxy_gui.api.studies.study import Study
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.core.views import Axis, Column, Line, PlotView, TableView
from galaxy_gui.core.wording import sentences
from galaxy_gui.reports.reasons import answer_text, answer_title, commonest_labels

_MOST_ROWS, _MOST_CURVES, _MOST_VALUES = 500, 80, 30


def sample_remark(shown: int, total: int) -> str:
    return tr("On a sample of {shown:,} of the {total:,} rows.", shown=shown, total=total) if shown < total else ""


def dependence(explainer: Explainer, all_rows: Dataset, name: str, code: int) -> Study:
    attribute, position = all_rows.schema[name], all_rows.schema.index(name)
    if attribute.kind is Kind.TEXT:
        raise DataError(tr("“{name}” is free text. Choose one of the attributes that the steps make of it.", name=name))
    grid, cut = _grid(attribute, all_rows.column(position))
    rows = all_rows.take(some_rows(len(all_rows), _MOST_ROWS))
    curves = np.empty((len(rows), len(grid)))
    for place, value in enumerate(grid):
        with jobs.stage(place / len(grid), (place + 1) / len(grid)):
            changed = unnumbered(rows.with_values([(position, np.full(len(rows), value))]))
            curves[:, place] = answers_of(explainer.model, changed, code)
    if attribute.kind is Kind.NOMINAL:
        rising = np.argsort(curves.mean(axis=0), kind="stable")
        grid, curves = grid[rising], curves[:, rising]
    means, measure = (
        np.average(curves, axis=0, weights=rows.weights if rows.weights.any() else None),
        answer_title(explainer.target, code),
    )
    texts = [answer_text(attribute, value) for value in grid]
    x = np.arange(len(grid), dtype=float) if attribute.is_coded else grid
    drawn = np.pad(curves[some_rows(len(rows), _MOST_CURVES)], ((0, 0), (0, 1)), constant_values=np.nan)
    caption = sentences(
        tr("Each row is given each value in turn, with its other values unchanged."),
        sample_remark(len(rows), len(all_rows)),
        cut,
    )
    plot = PlotView(
        key="dependence",
        title=tr("Partial dependence: {name}", name=name),
        caption=caption,
        x=Axis(name, labels=tuple(texts)) if attribute.is_coded else Axis.of(attribute),
        y=Axis(measure),
        layers=(
            Line(x=np.tile(np.append(x, np.nan), len(drawn)), y=drawn.ravel(), name=tr("Single rows")),
            Line(x=x, y=means, name=tr("Mean"), colour=1, markers=True),
        ),
    )
    values = Column(name, texts) if attribute.is_coded else Column(name, grid, describe=texts.__getitem__)
    columns = (values, Column(measure, means), Column(tr("Deviation over rows"), curves.std(axis=0)))
    return Study(plot, TableView(key="dependence-table", title=tr("As a table"), caption=caption, columns=columns))


def _grid(attribute: Attribute, values: Array) -> tuple[Array, str]:
    """The values to try, and a sentence on those that are left out."""
    grid, cut = commonest_labels(values) if attribute.is_coded else (np.unique(values[np.isfinite(values)]), "")
    if not len(grid):
        raise DataError(tr("“{name}” has no values in these rows.", name=attribute.name))
    if len(grid) <= _MOST_VALUES:
        return grid, cut
    shares = np.linspace(0.01, 0.99, _MOST_VALUES)
    spaced = np.unique(np.quantile(values[np.isfinite(values)], shares, method="nearest"))
    # Nearly all rows may share one value, as with a rare word's count.
    if len(spaced) < 3:
        return np.quantile(grid, np.linspace(0, 1, _MOST_VALUES), method="nearest"), ""
    return spaced, tr("The lowest and highest 1% of the values are left out.")
