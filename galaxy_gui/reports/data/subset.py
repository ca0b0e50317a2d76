"""How a subset of the inputs was found: the merit along the way, and why each input is in or out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.filters.select import Search
from galaxy_gui.algorithms.selection.cfs import CorrelationMerit
from galaxy_gui.algorithms.subset_search import Subset
from galaxy_gui.core import jobs
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Axis, Column, Line, PlotView, TableView

_MOST_NAMED_STEPS = 12


class _Verdict(NamedTuple):
    place: int
    why: str
    merit: float


def subset_views(data: Dataset, search: Search, in_folds: Sequence[Sequence[int]]) -> tuple[PlotView, TableView]:
    """`in_folds` has the inputs that each fold chose, if it was repeated in folds."""
    names, chosen = [data.schema.names[index] for index in data.schema.inputs], set(search.chosen)
    is_cfs = isinstance(search.merit, CorrelationMerit)
    heading = tr("Merit") if is_cfs else tr("Accuracy") if data.schema.has_classes else tr("RMSE")
    times = np.bincount([place for each in in_folds for place in each], minlength=len(names))
    steps = list(_steps(search))
    others = _others(search, sorted(set(range(len(names))) - {step.place for step in steps}))
    verdicts = steps + sorted(others, key=lambda each: (each.place not in chosen, -times[each.place], -each.merit))
    # An error is searched for as its negative.
    merits = np.abs([search.found.path[0].merit, *(each.merit for each in verdicts)])
    columns = [
        Column(tr("Attribute"), [names[each.place] for each in verdicts], is_text=True),
        Column(heading, merits[1:], ".4f", tr("After this step, or if this input alone were added or dropped.")),
        Column(tr("Why"), [each.why for each in verdicts], is_text=True, wraps=True),
    ]
    if in_folds:
        counts = times[[each.place for each in verdicts]]
        text = tr("How many of the folds chose it, each from its own training rows.")
        columns.insert(1, Column(tr("Folds"), counts, help=text, describe=lambda row: f"{counts[row]}/{len(in_folds)}"))
    table = TableView(
        key="ranks",
        title=tr("Why each input is in or out"),
        columns=columns,
        emphasised=tuple(row for row, each in enumerate(verdicts) if each.place in chosen),
    )
    labels = [f"{'+' if each.place in chosen else '−'} {names[each.place]}" for each in steps]
    labels.insert(0, tr("all inputs") if search.found.path[0].subset else tr("no inputs"))
    caption = tr(
        "Inputs chosen: {chosen} of {count}. Subsets tried: {tried}.",
        chosen=len(chosen),
        count=len(names),
        tried=search.found.evaluated,
    )
    if not is_cfs:
        caption += " " + tr("The search has seen these rows, so test the step for an honest score.")
    line = Line(x=np.arange(len(labels), dtype=float), y=merits[: len(labels)], colour=0, markers=True)
    chart = PlotView(
        key="ranking",
        title=tr("The search for a subset that predicts {name}", name=data.schema.target.name),
        caption=caption,
        x=Axis("", labels=tuple(labels)) if len(labels) <= _MOST_NAMED_STEPS else Axis(tr("Step")),
        y=Axis(heading),
        layers=(line,),
    )
    return chart, table


def _steps(search: Search) -> Iterator[_Verdict]:
    """One input at a time from the start to the best subset, through the earlier bests that lie on the way."""
    merit, path = search.merit, search.found.path
    now = start = path[0].subset
    stations = [path[-1].subset]
    for subset, _ in reversed(path):
        if subset ^ start < stations[-1] ^ start:
            stations.append(subset)
    for station in reversed(stations):
        while now != station:
            before, place = (
                now,
                max(sorted(now ^ station), key={at: merit(now ^ {at}) for at in now ^ station}.__getitem__),
            )
            now, change = now ^ {place}, abs(merit(now ^ {place})) - abs(merit(now))
            why = (
                tr("Added ({change:+.4f}).", change=change)
                if place in now
                else tr("Dropped ({change:+.4f}).", change=change)
            )
            yield _Verdict(place, why + _closeness(search, place, before), merit(now))


def _others(search: Search, places: list[int]) -> Iterator[_Verdict]:
    best, extras = search.found.best.subset, {extra.place for extra in search.extras}
    for place in places:
        jobs.checkpoint()
        why = tr("Kept.") if place in best else tr("Locally predictive.") if place in extras else tr("Left out.")
        yield _Verdict(place, why + _closeness(search, place, best), search.merit(best ^ {place}))


def _closeness(search: Search, place: int, subset: Subset) -> str:
    if not isinstance(merit := search.merit, CorrelationMerit):
        return ""
    relevance, others = merit.relevance[place], sorted(subset - {place})
    if not others or not relevance:
        return " " + tr("Correlation with the class {own:.2f}.", own=relevance)
    closest = max(merit.line(other)[place] for other in others)
    return " " + tr("With the class {own:.2f}, with others up to {closest:.2f}.", own=relevance, closest=closest)
