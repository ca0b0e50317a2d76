"""The model of learners that combine the votes of many members: its answers, text, picture and working."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.learner import Member, Model, labelled
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, Bars, Column, HeatmapView, Line, PlotView, TableView, View, Working, WorkingStep
from galaxy_gui.core.wording import sentences
from galaxy_gui.core.wrapping import CompositeModel, sample_source

RULES = {
    "average": mark("The members' votes are averaged."),
    "majority": mark("The class that most members answer wins. A tie goes by the average of their votes."),
    "product": mark("The members' votes are multiplied."),
    "minimum": mark("The least of the members' votes counts."),
    "maximum": mark("The greatest of the members' votes counts."),
    "median": mark("The median of the members' votes counts."),
}
_REDUCERS: dict[str, Any] = {"average": np.mean, "minimum": np.min, "maximum": np.max, "median": np.median}
# All members' votes are held for only so many rows at once.
_VOTES_AT_ONCE = 1 << 23
_MOST_ROWS_DRAWN = 2000
_MOST_TEXTS = 10
_MOST_MARKERS = 50


def one_hot(codes: Array, count: int) -> Floats:
    """A row for each code, with 1 in its column."""
    return np.equal.outer(codes, np.arange(count)).astype(np.float64)


def combined(votes: Floats, rule: str) -> Floats:
    """One set of scores from `votes`, whose first axis is the members."""
    if votes.ndim == 2:
        return np.asarray(_REDUCERS[rule](votes, axis=0))
    average = votes.mean(axis=0)
    if rule == "majority":
        counts = (votes == votes.max(axis=2, keepdims=True)).sum(axis=0)
        leading = counts == counts.max(axis=1, keepdims=True)
        return one_hot(np.where(leading, average, -1).argmax(axis=1), votes.shape[2])
    if rule == "product":
        amounts = np.ones_like(average)
        for vote in votes:
            # Scaled as it goes, or a long product would round to 0.
            amounts *= vote
            amounts /= amounts.max(axis=1, keepdims=True).clip(np.finfo(float).tiny)
    else:
        amounts = _REDUCERS[rule](votes, axis=0)
    # Where every class is ruled out by some member, the average decides.
    amounts = np.where(amounts.any(axis=1, keepdims=True), amounts, average)
    return np.asarray(amounts / amounts.sum(axis=1, keepdims=True))


def error_of(answers: Array, data: Dataset) -> float:
    """The error rate of these answers for the rows, or their RMSE for a numeric class."""
    if data.schema.target.is_categorical:
        return float(np.average(answers != data.target, weights=data.weights))
    return float(np.sqrt(np.average((answers - data.target) ** 2, weights=data.weights)))


def held_out_error(models: Sequence[Model], samples: Iterable[Dataset], data: Dataset) -> float | None:
    """The error when each row is answered only by the models whose sample has nothing of the row's group.

    The samples come from `sample_source(data)`. It is None if every row is in every sample.
    """
    groups, labels = np.asarray(sample_source(data).groups), data.schema.target.labels
    totals, counts = np.zeros((len(data), len(labels)) if labels else len(data)), np.zeros(len(data))
    for model, sample in zip(models, samples, strict=True):
        jobs.checkpoint()
        unseen = np.flatnonzero(~np.isin(groups, np.asarray(sample.groups)))
        totals[unseen] += model.votes(data.take(unseen))
        counts[unseen] += 1
    rows = np.flatnonzero(counts * data.weights)
    answers = totals[rows].argmax(axis=1) if labels else totals[rows] / counts[rows]
    return error_of(answers, data.take(rows)) if len(rows) else None


def measured_rows(data: Dataset) -> tuple[Dataset, str]:
    """The training rows that a picture measures on, and a sentence if they are not all."""
    known = labelled(data).drop_zero_weight()
    rows = known.take(some_rows(len(known), _MOST_ROWS_DRAWN))
    return rows, showing.shown_part(len(rows), len(known), tr("Measured on {shown} of {total} rows."))


def mean_answers(data: Dataset, answer: Callable[[Dataset], Floats], title: str, heading: str) -> HeatmapView:
    """For each actual class of the training rows, the mean of their answers, which are indexed [row, label]."""
    (rows, sampled), labels = measured_rows(data), data.schema.target.labels
    shares = one_hot(rows.target, len(labels)).T * rows.weights
    totals = shares.sum(axis=1, keepdims=True)
    return HeatmapView(
        key="mean-answers",
        title=title,
        caption=sentences(tr("At best it is 1 for the rows of its own class, and 0 for the others."), sampled),
        rows=Axis(tr("Actual class"), labels=labels),
        columns=Axis(heading, labels=labels),
        values=shares @ answer(rows) / np.where(totals > 0, totals, np.nan),
        shading="sequential",
    )


def rounds_plot(measure: str, errors: Mapping[str, Floats], first: int = 1, remark: str = "") -> PlotView:
    """How boosting went: a named line for each series of errors, from round `first` on."""
    lines = (
        Line(x=np.arange(len(y), dtype=float) + first, y=y, name=name, colour=colour, markers=len(y) <= _MOST_MARKERS)
        for colour, (name, y) in enumerate(errors.items())
    )
    count = max(map(len, errors.values()))
    return PlotView(
        key="rounds",
        title=tr("Error, round by round"),
        caption=sentences(tr("Errors on the training rows flatter every model. Go by the run's own test."), remark),
        x=Axis(tr("Round"), labels=tuple(map(str, range(first + count))) if count <= _MOST_TEXTS else ()),
        y=Axis(measure),
        layers=tuple(lines),
    )


@stored("ensemble")
@dataclass(frozen=True, kw_only=True, eq=False)
class EnsembleModel(CompositeModel):
    """Several models whose votes are combined by one of `RULES`. `names` says what each of `models` is."""

    models: tuple[Model, ...]
    names: tuple[str, ...]
    rule: str = "average"

    def __post_init__(self) -> None:
        super().__post_init__()
        rules = RULES if self.schema.target.is_categorical else _REDUCERS
        if len(self.names) != len(self.models) or self.rule not in rules:
            raise ValueError("names or a rule that do not fit the members")

    @property
    def parts(self) -> tuple[Model, ...]:
        return self.models

    def _name(self, position: int) -> str:
        return f"{position + 1}. {self.names[position]}"

    def _name_column(self) -> Column:
        return Column(tr("Member"), tuple(map(self._name, range(len(self.models)))), is_text=True)

    def members(self) -> Iterator[Member]:
        for position, model in enumerate(self.models):
            yield Member(self._name(position), model, partial(self.part_rows, position))
            yield from self._members_of(position, self._name(position) + " › ")

    def _member_votes(self, data: Dataset) -> Floats:
        votes = []
        for model in self.models:
            jobs.checkpoint()
            votes.append(model.votes(data))
        return np.stack(votes)

    def _combined(self, votes: Floats) -> Floats:
        return combined(votes, self.rule)

    def scores(self, data: Dataset) -> Floats:
        size = max(1, _VOTES_AT_ONCE // (len(self.models) * max(1, len(self.schema.target.labels))))
        blocks = (data.part(slice(start, start + size)) for start in range(0, max(1, len(data)), size))
        return np.concatenate([self._combined(self._member_votes(block)) for block in blocks])

    def facts(self) -> dict[str, Any]:
        return {"members": len(self.models)}

    def summary(self) -> str:
        """The sentences that open its text."""
        return sentences(tr_n("{n} member.", "{n} members.", len(self.models)), tr(RULES[self.rule]))

    def _member_text(self, position: int) -> str:
        return f"{self._name(position)}\n{self.models[position].text()}"

    def text(self) -> str:
        shown = list(map(self._member_text, range(min(len(self.models), _MOST_TEXTS))))
        cut = showing.shown_part(len(shown), len(self.models), tr("The first {shown} of {total} members are shown."))
        return "\n\n".join(filter(None, [self.summary(), *shown, cut]))

    def views(self, data: Dataset) -> tuple[View, ...]:
        rows, sampled = measured_rows(data)
        votes, has_classes = self._member_votes(rows), self.schema.target.is_categorical
        errors = [error_of(self.decide(scores), rows) for scores in [self._combined(votes), *votes]]
        names = (tr("Together"), *map(self._name, range(len(self.models))))
        measure, shown = tr("Error rate") if has_classes else tr("RMSE"), min(len(names), showing.MOST_BARS + 1)
        caption = tr("Errors on the training rows flatter every model. Go by the run's own test.")
        cut = showing.shown_part(shown - 1, len(self.models), tr("The first {shown} of {total} members are shown."))
        bars = Bars(centres=np.arange(shown, dtype=float), heights=np.array([errors[:shown]]), horizontal=True)
        plot = PlotView(
            key="members",
            title=tr("Members, alone and together"),
            caption=sentences(caption, sampled, cut),
            x=Axis(measure),
            y=Axis(tr("Member"), labels=names[:shown], inverted=True),
            layers=(bars,),
        )
        columns = (Column(tr("Member"), names, is_text=True), Column(measure, np.array(errors)))
        caption = sentences(caption, sampled)
        return plot, TableView(key="member-errors", title=tr("As a table"), caption=caption, columns=columns)

    def explain_row(self, row: Dataset) -> Working:
        target, votes = self.schema.target, self._member_votes(row)
        scores, answers = self._combined(votes), self.decide(votes[:, 0])
        columns = [self._name_column()]
        if target.is_categorical:
            likeliest = np.sort(np.argsort(-scores[0], kind="stable")[: showing.MOST_TERMS])
            by_name = {f"P({target.labels[code]})": (votes[:, 0, code], scores[0, code]) for code in likeliest}
            columns.append(Column(tr("Answer"), tuple(target.labels[code] for code in answers)))
        else:
            by_name = {target.name: (votes[:, 0], scores[0])}
        columns += [
            Column(name, values, ".3f" if target.is_categorical else "") for name, (values, _) in by_name.items()
        ]
        table = TableView(key="votes", title=tr("The members' votes"), columns=tuple(columns))
        formulas = tuple(self._formula(name, *numbers) for name, numbers in by_name.items())
        is_scaled = target.is_categorical and self.rule not in ("average", "majority")
        text = sentences(tr(RULES[self.rule]), tr("The results are scaled to add up to 1.") if is_scaled else "")
        steps = (
            WorkingStep(tr("Each member votes"), views=(table,)),
            showing.answer_step(target, self.decide(scores)[0], text, formulas),
        )
        return Working(key="row", title=tr("The members' votes"), steps=steps, answer=tuple(np.ravel(scores)))

    def _formula(self, name: str, votes: Floats, result: float) -> str:
        terms, shown = list(map(showing.operand, votes)), short_number(result)
        if self.rule == "average":
            return f"{name} = ({showing.chain(terms)}) / {len(terms)} = {shown}"
        if self.rule == "majority":
            return f"{name} = {shown}"
        if self.rule == "product":
            return f"{name}: {showing.chain(terms, '×')} → {shown}"
        return f"{name}: {tr(self.rule)}({showing.chain(terms, ';')}) → {shown}"
