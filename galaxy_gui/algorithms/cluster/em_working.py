"""EM one step at a time, told from the very iterations that fit it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.distances.projection import Projection
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.schema import Kind
from galaxy_gui.core.views import Column, PlotView, Points, TableView, Working, WorkingStep
from galaxy_gui.core.wording import elided

_MOST_ITERATIONS, _MOST_LISTED_ROWS, _MOST_DRAWN_ROWS, _MOST_WORKED_CLUSTERS, _MOST_TERMS = 15, 20, 2000, 4, 3


@dataclass(frozen=True, eq=False)
class Estimate:
    """The clusters at the start, or after an M step. `judged` gives all rows' memberships and log-likelihoods."""

    shares: Floats
    log_likelihood: float
    table: Callable[[], TableView]
    judged: Callable[[], tuple[Floats, Floats]]


def em_working(data: Dataset, estimates: Iterable[Estimate], names: tuple[str, ...]) -> Working:
    """`data` has the inputs, with missing values filled in."""
    board, (first, *rest) = _Board(data, names), estimates
    text = tr("k-means gives the first clusters. Each has a share of the rows, and a distribution of every attribute.")
    steps = [WorkingStep(tr("Start"), text, views=(first.table(),))]
    for number, (before, after) in enumerate(zip([first, *rest], rest, strict=False), 1):
        if number <= _MOST_ITERATIONS or number == len(rest):
            memberships, likelihoods = before.judged()
            steps.append(board.expectation(number, before, memberships, likelihoods[0]))
            steps.append(board.maximisation(number, memberships, after, before.log_likelihood))
    captions = []
    if len(rest) > _MOST_ITERATIONS + 1:
        captions.append(tr("The first {count} iterations are shown, and the last.", count=_MOST_ITERATIONS))
    if len(data) > _MOST_LISTED_ROWS:
        captions.append(tr("Tables list the first {shown} of {count} rows.", shown=_MOST_LISTED_ROWS, count=len(data)))
    return Working(
        key="working",
        title=tr("How EM found the clusters"),
        caption=" ".join(captions),
        steps=tuple(steps),
        answer=tuple([first, *rest][-1].shares),
        playable=True,
    )


class _Board:
    def __init__(self, data: Dataset, names: tuple[str, ...]) -> None:
        self._data, self._names, self._drawn = data, names, some_rows(len(data), _MOST_DRAWN_ROWS)
        self._projection = Projection(data, data.schema.names, True)
        self._places = self._projection.scatter(data.take(self._drawn), *self._projection.best)
        self._rows = [tr("Row {number}", number=row + 1) for row in data.row_ids[:_MOST_LISTED_ROWS]]

    def expectation(self, number: int, estimate: Estimate, memberships: Floats, likelihood: float) -> WorkingStep:
        text = tr(
            "A row's probability of being in a cluster is the cluster's share times its density at the row, divided "
            "by the sum of that over all clusters."
        )
        names, formulas = self._names, []
        for name, share, own in zip(names[:_MOST_WORKED_CLUSTERS], estimate.shares, memberships[:, 0], strict=False):
            density = _power(np.log(own / share) + likelihood) if own > 1e-100 else "0"
            worked = f"{short_number(share)} × {density} / {_power(likelihood)} = {own:.4f}"
            formulas.append(f"{self._rows[0]}, {name}: {worked}")
        listed = memberships[:, :_MOST_LISTED_ROWS].copy()
        columns = (
            Column(tr("Row"), self._rows),
            *(Column(f"p({name})", own, ".4f") for name, own in zip(names, listed, strict=True)),
        )
        (x, y), (across, up) = self._places, map(self._projection.axis, self._projection.best)
        groups, row_ids = memberships[:, self._drawn].argmax(axis=0), self._data.row_ids[self._drawn]
        points = Points(x=x, y=y, groups=groups, group_names=names, row_ids=row_ids)
        views = (
            PlotView(key="likeliest", title=tr("Each row's likeliest cluster"), x=across, y=up, layers=(points,)),
            TableView(key="memberships", title=tr("Probabilities"), columns=columns),
        )
        return WorkingStep(tr("Iteration {number}: E step", number=number), text, tuple(formulas), views)

    def maximisation(self, number: int, memberships: Floats, after: Estimate, before: float) -> WorkingStep:
        text = tr(
            "Each cluster is estimated anew, with the rows weighted by their probabilities. The log-likelihood a row "
            "goes from {before} to {after}.",
            before=f"{before:.6f}".replace("-", "−"),
            after=f"{after.log_likelihood:.6f}".replace("-", "−"),
        )
        count, formulas = len(self._data), []
        shown = next((attribute for attribute in self._data.schema if attribute.kind is Kind.NUMERIC), None)
        for cluster, own in enumerate(memberships[:_MOST_WORKED_CLUSTERS]):
            name, weights, size = self._names[cluster], [f"{p:.4f}" for p in own[:_MOST_TERMS]], short_number(own.sum())
            summed, share = elided(" + ", weights, _MOST_TERMS, count), short_number(after.shares[cluster])
            formulas.append(f"{name}, {tr('share of rows')}: ({summed}) / {count} = {size} / {count} = {share}")
            if shown is not None:
                values = self._data.column(shown.name)
                terms = [f"{weight} × {short_number(value)}" for weight, value in zip(weights, values, strict=False)]
                summed, mean = elided(" + ", terms, _MOST_TERMS, count), short_number(own @ values / own.sum())
                formulas.append(f"{name}, {tr('mean of {values}', values=shown.name)}: ({summed}) / {size} = {mean}")
        return WorkingStep(tr("Iteration {number}: M step", number=number), text, tuple(formulas), (after.table(),))


def _power(exponent: float) -> str:
    """e to this power, which may be too small or too large for a number to hold."""
    return f"{np.exp(exponent):.4g}" if abs(exponent) < 600 else f"exp({exponent:.2f})"
