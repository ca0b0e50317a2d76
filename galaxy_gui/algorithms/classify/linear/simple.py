"""A straight line on the one numeric attribute that fits best."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.linear.wording import equation
from galaxy_gui.algorithms.encoding import number_scaling, number_scalings
from galaxy_gui.algorithms.statistics.moments import out_of_range
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Fix, Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model, labelled
from galaxy_gui.core.options import Option, Picks
from galaxy_gui.core.runtime.parallel import column_blocks, parallel_map
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, Column, Line, PlotView, Points, TableView, View, Working, WorkingStep
from galaxy_gui.core.wording import listed, sentences

# Errors that differ by less than this share of the class's own scatter are the same.
_ROUNDING = 1e-12
# Smaller squares have lost digits.
_LEAST_SUM = 1e-290


@stored("straight-line")
@dataclass(frozen=True)
class StraightLine:
    """The sums are of squares and products about the means, over the rows that have the attribute."""

    attribute: int
    mean_x: float
    mean_y: float
    sum_xx: float
    sum_xy: float
    if_missing: float
    squared_error: float

    @property
    def slope(self) -> float:
        return self.sum_xy / self.sum_xx if self.sum_xx else 0.0

    @property
    def intercept(self) -> float:
        return self.mean_y - self.slope * self.mean_x

    def at(self, x: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return np.where(np.isnan(x), self.if_missing, self.mean_y + self.slope * (x - self.mean_x))


def _figures(x: Floats, y: Floats, weights: Floats | None) -> Floats:
    """A row for each of `StraightLine`'s figures, and a column for each line of `x`. Weights are above 0."""
    missing, mean_x = np.isnan(x), number_scalings(x, weights, "none")[0]
    mean_y = if_missing = np.full(len(x), number_scaling(y, weights, "none")[0])
    across, up = x - mean_x[:, np.newaxis], y - mean_y[0]
    if missing.any():
        mean_y, others = (number_scalings(np.where(out, np.nan, y), weights, "none")[0] for out in (missing, ~missing))
        if_missing = np.where(missing.any(axis=1), others, if_missing)
        across[missing], up = 0.0, y - np.where(missing, if_missing[:, np.newaxis], mean_y[:, np.newaxis])
    if weights is not None:
        across, up = across * np.sqrt(weights), up * np.sqrt(weights)
    sum_xx, sum_xy = np.vecdot(across, across), np.vecdot(across, up)
    if (lost := sum_xx < _LEAST_SUM).any():
        sum_xx[lost] = np.where(across[lost].any(axis=1), np.nan, 0.0)
    across *= (sum_xy / np.where(sum_xx, sum_xx, np.inf))[:, np.newaxis]
    across -= up
    return np.array([mean_x, mean_y, sum_xx, sum_xy, if_missing, np.vecdot(across, across)])


@dataclass(frozen=True, kw_only=True)
class SimpleLinear(Learner):
    name = "simple-linear"
    title = mark("Simple linear regression")
    summary = mark("A straight line on the one numeric attribute that leaves the least squared error.")
    keywords = ("regression", "line", "slope", "least squares")
    group = LearnerGroup.FUNCTIONS
    weka = (WekaName("weka.classifiers.functions.SimpleLinearRegression", switches={"-additional-stats": {}}),)
    capabilities = Capabilities(categorical_class=False, numeric_class=True, needs_inputs=True)
    in_course = True
    rank = 50

    attribute: Annotated[
        str | None,
        Option(
            mark("Attribute"),
            mark("The input to draw the line on. With none, the best is chosen."),
            picks=Picks.NUMERIC_ATTRIBUTE,
        ),
    ] = None

    def check(self, data: Dataset) -> None:
        super().check(data)
        if len(self._candidates(data)):
            return
        if self.attribute is not None:
            raise DataError(tr("“{name}” is not a numeric input.", name=self.attribute))
        message = tr("{title} needs a numeric input, and all hold categories.", title=tr(self.title))
        raise DataError(message, Fix(tr("Code as numbers"), "one-hot"))

    def _candidates(self, data: Dataset) -> Rows:
        numbers = data.schema.numeric_inputs
        return numbers if self.attribute is None else numbers[numbers == data.schema.index(self.attribute)]

    def _fit(self, data: Dataset) -> Model:
        data, candidates = data.drop_zero_weight(), self._candidates(data)

        @np.errstate(over="ignore", invalid="ignore")
        def of_block(some: Rows) -> Floats:
            return _figures(data.block(some), data.target, data.given_weights)

        figures = np.hstack(parallel_map(of_block, column_blocks(candidates, len(data))))
        if not (is_sound := np.isfinite(figures).all(axis=0)).all():
            raise out_of_range(data.schema.names[candidates[is_sound.argmin()]])
        lines = map(StraightLine, candidates.tolist(), *figures.tolist())
        scatter = float(data.weights @ (data.target - number_scaling(data.target, data.given_weights, "none")[0]) ** 2)
        _, _, sum_xx, _, _, errors = figures
        errors = np.where(sum_xx, errors, np.inf)
        chosen = int(np.argmax(errors <= errors.min() + _ROUNDING * scatter))
        skipped = [data.schema.names[index] for index in data.schema.categorical_inputs.tolist()]
        note = Note(tr("A line needs numbers, so these were passed over: {names}.", names=listed(skipped)))
        notes = (note,) if skipped and self.attribute is None else ()
        return SimpleLinearModel(schema=data.schema, notes=notes, lines=tuple(lines), chosen=chosen)


@stored("simple-linear")
@dataclass(frozen=True, kw_only=True, eq=False)
class SimpleLinearModel(Model):
    """`lines` has every attribute that was tried."""

    lines: tuple[StraightLine, ...]
    chosen: int

    def __post_init__(self) -> None:
        if not (
            0 <= self.chosen < len(self.lines) and {line.attribute for line in self.lines} <= set(self.schema.inputs)
        ):
            raise ValueError("not a line on an input")

    @property
    def line(self) -> StraightLine:
        return self.lines[self.chosen]

    @property
    def _name(self) -> str:
        return self.schema[self.line.attribute].name

    @property
    def _equation(self) -> str:
        return " ".join(equation(self.schema.target.name, [self._name], [self.line.slope], self.line.intercept))

    def scores(self, data: Dataset) -> Floats:
        return self.line.at(data.column(self.line.attribute))

    def needs(self) -> frozenset[str]:
        return frozenset([self._name])

    def facts(self) -> dict[str, Any]:
        return {"attribute": self._name, "slope": self.line.slope, "intercept": self.line.intercept}

    def text(self) -> str:
        missing = tr("Where {name} is missing: {answer}", name=self._name, answer=short_number(self.line.if_missing))
        return "\n\n".join([tr("Linear regression on {name}", name=self._name), self._equation, missing])

    def views(self, data: Dataset) -> tuple[View, ...]:
        data = labelled(data)
        x = data.column(self.line.attribute)
        ends = np.array([np.fmin.reduce(x), np.fmax.reduce(x)])
        plot = PlotView(
            key="line",
            title=self._equation,
            x=Axis.of(self.schema[self.line.attribute]),
            y=Axis.of(self.schema.target),
            layers=(
                Points(x=x, y=data.target, name=tr("Training rows"), colour=0, row_ids=data.row_ids),
                Line(x=ends, y=self.line.at(ends), name=tr("Fitted line"), colour=1),
            ),
        )
        return plot, self._table(len(self.lines))

    def _table(self, most: int) -> TableView:
        lines = sorted(self.lines, key=lambda line: (line is not self.line, line.squared_error))[:most]
        columns = (
            Column(tr("Attribute"), [self.schema[line.attribute].name for line in lines]),
            Column(tr("Slope"), [line.slope for line in lines]),
            Column(tr("Intercept"), [line.intercept for line in lines]),
            Column(tr("Sum of squared errors"), [line.squared_error for line in lines]),
        )
        return TableView(key="scores", title=tr("Each attribute's own line"), columns=columns, emphasised=(0,))

    def explain(self, data: Dataset) -> Working:
        line, number = self.line, short_number
        choice = sentences(
            tr("A line is fitted on each numeric attribute, and the least sum of squared errors wins."),
            showing.shown_part(
                showing.MOST_LINES, len(self.lines), tr("The best {shown} of {total} attributes are shown.")
            ),
        )
        named = tr(
            "x is {input} and y is {target}, over the rows that have both.",
            input=self._name,
            target=self.schema.target.name,
        )
        sums = (
            f"x̄ = {number(line.mean_x)}",
            f"ȳ = {number(line.mean_y)}",
            f"Sxx = Σ (x − x̄)² = {number(line.sum_xx)}",
            f"Sxy = Σ (x − x̄)(y − ȳ) = {number(line.sum_xy)}",
        )
        fitted = (
            f"a = Sxy / Sxx = {number(line.sum_xy)} / {number(line.sum_xx)} = {number(line.slope)}"
            if line.sum_xx
            else "a = 0",
            f"b = ȳ − a × x̄ = {number(line.mean_y)} − {showing.operand(line.slope)} × "
            f"{showing.operand(line.mean_x)} = {number(line.intercept)}",
            self._equation,
        )
        steps = (
            WorkingStep(tr("{name} wins", name=self._name), choice, views=(self._table(showing.MOST_LINES),)),
            WorkingStep(tr("Means and sums"), named, sums),
            WorkingStep(tr("Slope and intercept"), tr("The line y = a × x + b passes through the two means."), fitted),
        )
        return Working(
            key="working", title=tr("How the line was fitted"), steps=steps, answer=(line.slope, line.intercept)
        )

    def explain_row(self, row: Dataset) -> Working:
        line, x, answer = self.line, row.column(self.line.attribute)[0], float(self.scores(row)[0])
        if np.isnan(x):
            text = tr(
                "{name} is missing. The answer is the mean of the training rows that also lack it, or else of all.",
                name=self._name,
            )
            step = showing.answer_step(self.schema.target, answer, text)
        else:
            term = f"{short_number(line.slope)} × {showing.operand(x)}"
            put_in = f"{term} + {showing.operand(line.intercept)} = {short_number(answer)}"
            step = showing.answer_step(self.schema.target, answer, formulas=(self._equation, put_in))
        return Working(key="row", title=tr("How the line answers"), steps=(step,), answer=(answer,))
