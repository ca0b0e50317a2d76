"""Keeping the inputs that say most about the class."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.naive_bayes.learner import NaiveBayes
from galaxy_gui.algorithms.classify.quicksort import quicksort_order
from galaxy_gui.algorithms.filters.common.classes import check_classes
from galaxy_gui.algorithms.filters.common.columns import Unchanged
from galaxy_gui.algorithms.filters.remove import KeptColumns
from galaxy_gui.algorithms.selection import cfs, relief, weka
from galaxy_gui.algorithms.selection.cfs import CorrelationMerit, Extra
from galaxy_gui.algorithms.selection.wrapper import WrapperMerit, oner_scores
from galaxy_gui.algorithms.statistics.ranking import TABLE_MEASURES, correlations, table_scores
from galaxy_gui.algorithms.subset_search import Found, best_first, greedy
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Note
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, labelled
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Kind, Schema
from galaxy_gui.core.stored import stored

MEASURES = {
    "gain": mark("Information gain"),
    "gain-ratio": mark("Gain ratio"),
    "chi-square": mark("Chi-square"),
    "symmetrical-uncertainty": mark("Symmetrical uncertainty"),
    "correlation": mark("Correlation"),
    "relief": mark("ReliefF"),
    "oner": mark("OneR's accuracy"),
    "cfs": mark("Subset by correlation (CFS)"),
    "wrapper": mark("Subset by a learner"),
}
SUBSET_MEASURES = ("cfs", "wrapper")
FOR_NUMERIC_CLASS = ("correlation", "relief", *SUBSET_MEASURES)
_RANKING = {"measure": ("auto", *(each for each in MEASURES if each not in SUBSET_MEASURES))}
_SUBSET, _CFS, _WRAPPER = {"measure": SUBSET_MEASURES}, {"measure": ("cfs",)}, {"measure": ("wrapper",)}
_RELIEF, _BEST_FIRST = {"measure": ("relief",)}, _SUBSET | {"search": ("best-first",)}
_DEFAULT_LEARNER = NaiveBayes()


class Ranking(NamedTuple):
    """The inputs, best first."""

    measure: str
    names: tuple[str, ...]
    scores: Floats


class Search(NamedTuple):
    """How a subset was found. Inputs are numbered by their places in `schema.inputs`."""

    merit: CorrelationMerit | WrapperMerit
    found: Found
    extras: tuple[Extra, ...]

    @property
    def chosen(self) -> list[int]:
        return sorted(self.found.best.subset | {extra.place for extra in self.extras})


@dataclass(frozen=True, kw_only=True)
class Select(Filter):
    name = "select"
    title = mark("Keep the best attributes")
    summary = mark("Keeps the inputs that say most about the class: the best of a ranking, or the best subset found.")
    keywords = (
        *("rank", "feature selection", "information gain", "chi-square", "correlation", "CfsSubsetEval", "ReliefF"),
        *("WrapperSubsetEval", "BestFirst", "GreedyStepwise"),
    )
    paper = (
        "M. A. Hall (1998). Correlation-based Feature Subset Selection for Machine Learning. Hamilton, New Zealand. "
        "Ron Kohavi and George H. John (1997). Wrappers for feature subset selection. Artificial Intelligence "
        "97(1-2), 273-324. Igor Kononenko (1994). Estimating Attributes: Analysis and Extensions of RELIEF. European "
        "Conference on Machine Learning, 171-182."
    )
    weka = (
        WekaName(
            "weka.filters.supervised.attribute.AttributeSelection",
            defaults={"measure": "cfs", "by_spread": True},
            rewrite=weka.as_options,
        ),
    )
    rank = 42
    effect = Effect.LEARNED

    top: Annotated[int, Option(mark("Keep"), mark("How many inputs to keep."), minimum=1, enabled_when=_RANKING)] = 10
    measure: Annotated[
        Literal[
            "auto", "gain", "gain-ratio", "chi-square", "symmetrical-uncertainty", "correlation", "relief", "oner",
            "cfs", "wrapper",
        ],
        Option(
            mark("Judge by"),
            mark(
                "Auto is information gain, or correlation if the class is numeric. cfs and wrapper judge whole "
                "subsets, and the others rank the inputs."
            ),
        ),
    ] = "auto"  # fmt: skip
    learner: Annotated[
        Learner, Option(mark("Learner"), mark("Is tested with each subset of the inputs."), enabled_when=_WRAPPER)
    ] = _DEFAULT_LEARNER
    search: Annotated[
        Literal["best-first", "greedy"],
        Option(
            mark("Search"),
            mark("A greedy search stops when no step helps. Best-first then goes back to other good subsets."),
            enabled_when=_SUBSET,
        ),
    ] = "best-first"
    direction: Annotated[
        Literal["forward", "backward", "both"],
        Option(
            mark("Direction"),
            mark("Start with no inputs and add them, start with all and drop them, or start with none and do both."),
            enabled_when=_SUBSET,
        ),
    ] = "forward"
    patience: Annotated[
        int,
        Option(
            mark("Patience"),
            mark("The search ends after expanding this many subsets in a row that lead to nothing better."),
            minimum=1,
            advanced=True,
            enabled_when=_BEST_FIRST,
        ),
    ] = 5
    local: Annotated[
        bool,
        Option(
            mark("Add locally predictive inputs"),
            mark("After the search, add each input that goes more closely with the class than with any chosen one."),
            advanced=True,
            enabled_when=_CFS,
        ),
    ] = True
    by_spread: Annotated[
        bool,
        Option(
            mark("Weigh inputs by their spread"),
            mark("As WEKA does for a numeric class. The subset then depends on the inputs' units."),
            advanced=True,
            enabled_when=_CFS,
        ),
    ] = False
    folds: Annotated[
        int | None,
        Option(
            mark("Inner folds"),
            mark("Left to itself, it takes 5 for a learner and 10 for OneR."),
            minimum=2,
            advanced=True,
            automatic=True,
            enabled_when={"measure": ("wrapper", "oner")},
        ),
    ] = None
    tolerance: Annotated[
        float,
        Option(
            mark("Repeat above"),
            mark(
                "The test is made 2 to 5 times, until its errors vary by at most this share. Below 0, it is made once."
            ),
            advanced=True,
            enabled_when=_WRAPPER,
        ),
    ] = 0.01
    neighbours: Annotated[
        int,
        Option(
            mark("Neighbours"),
            mark("How many near rows of each class a row is compared with."),
            minimum=1,
            advanced=True,
            enabled_when=_RELIEF,
        ),
    ] = 10
    sample: Annotated[
        int | None,
        Option(
            mark("Rows to compare"),
            mark("From larger data, this many rows are drawn to be compared with their neighbours. None takes all."),
            minimum=1,
            advanced=True,
            enabled_when=_RELIEF,
        ),
    ] = 1000
    min_bucket: Annotated[
        int,
        Option(
            mark("Least rows in an interval"),
            mark("An interval of a numeric attribute grows until its largest class has this many rows."),
            minimum=1,
            advanced=True,
            enabled_when={"measure": ("oner",)},
        ),
    ] = 6
    threshold: Annotated[
        float | None,
        Option(mark("Score above"), mark("Keep only inputs that score more."), advanced=True, enabled_when=_RANKING),
    ] = None
    ties: Annotated[
        Literal["best-cut", "as-weka"],
        Option(
            mark("Equal scores"),
            mark(
                "The number with the better single cut comes first, then the earlier column; or WEKA's order is kept."
            ),
            advanced=True,
            enabled_when=_RANKING,
        ),
    ] = "best-cut"
    seed: Annotated[
        int,
        Option(
            mark("Seed"),
            mark("Settles the inner folds, or the rows that are drawn."),
            advanced=True,
            enabled_when={"measure": ("wrapper", "oner", "relief")},
        ),
    ] = 1

    def sees_class(self, schema: Schema) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        target = data.schema.target
        if target.kind is Kind.TEXT:
            raise DataError(tr("The class, “{name}”, is free text. Choose another class.", name=target.name))
        if target.is_categorical or self.measure not in ("auto", *FOR_NUMERIC_CLASS):
            check_classes(tr(MEASURES.get(self.measure, MEASURES["gain"])), data)
        if self.measure == "wrapper" and len(_judged(data)):
            self.learner.check(data)
        if self.measure == "cfs":
            cfs.check_size(data)
        if self.measure == "relief":
            relief.check_size(data, self.sample)

    def fit(self, data: Dataset) -> Transform:
        if data.schema.class_index is None:
            return Unchanged()
        best, has_ties = self._chosen(data)
        schema, kept = data.schema, np.ones(len(data.schema), bool)
        kept[list(schema.inputs)], places = False, np.sort(schema.positions(best))
        kept[places] = True
        # The best go into the places that they leave free, so identifiers and the class stay where they were.
        moved = dict(zip(places.tolist(), best, strict=True))
        names = tuple(moved.get(place, schema.names[place]) for place in np.flatnonzero(kept).tolist())
        doubt = self._difference_from_weka(data, has_ties)
        return NotedColumns(names=names, note=Note(doubt)) if doubt else KeptColumns(names=names)

    def _difference_from_weka(self, data: Dataset, has_ties: bool) -> str:
        """Why WEKA may choose otherwise, if the options ask for its ways."""
        if not (self.by_spread if self.measure == "cfs" else self.ties == "as-weka"):
            return ""
        if data.missing(data.schema.target.name).any():
            return tr("Rows without a class were left out of the selection. WEKA counts them, so it may differ.")
        if not data.schema.has_classes and self.measure == "correlation":
            return tr("Correlations are ranked by their size. WEKA keeps their signs, so it may differ.")
        if not data.schema.has_classes and self.measure == "cfs" and len(data.schema.categorical_inputs) > 1:
            return tr("With a numeric class, WEKA correlates categories a little otherwise, so it may differ.")
        if self.measure == "cfs" and _are_some_never_known_together(data):
            return tr("Two inputs are never known in the same row. WEKA correlates them otherwise, so it may differ.")
        if self.measure == "gain-ratio" and has_ties:
            return tr("Some gain ratios are equal. WEKA orders those by its rounding errors, so it may differ.")
        return ""

    def chosen(self, data: Dataset) -> tuple[str, ...]:
        """The inputs to keep: the best first, or a subset in the data's order."""
        return self._chosen(data)[0]

    def _chosen(self, data: Dataset) -> tuple[tuple[str, ...], bool]:
        """With whether one of them has the same score above 0 as the next."""
        if self.measure in SUBSET_MEASURES:
            places = self.searched(data).chosen if len(_judged(data)) else range(len(data.schema.inputs))
            return tuple(data.schema.names[data.schema.inputs[place]] for place in places), False
        _, names, scores = self.ranking(data)
        count = self.top if self.threshold is None else min(self.top, int((scores > self.threshold).sum()))
        best = np.round(scores[: count + 1], 11)
        return names[:count], bool(((best[1:] == best[:-1]) & (best[1:] > 0)).any())

    def ranking(self, data: Dataset) -> Ranking:
        """For a measure of single inputs."""
        data, inputs, measure = _judged(data), np.array(data.schema.inputs, np.int64), self.measure
        if measure == "auto" or not (data.schema.has_classes or measure in FOR_NUMERIC_CLASS):
            measure = "gain" if data.schema.has_classes else "correlation"
        scores, tie_breaks = np.zeros((2, len(data.schema)))
        if measure in TABLE_MEASURES:
            # Many numbers stay uncut and level at 0, so their best single cuts part them.
            scores, tie_breaks = table_scores(data, measure)
        elif measure == "correlation":
            scores = correlations(data, data.schema.index(data.schema.target.name))
        elif len(data) and measure == "relief":
            scores[inputs] = relief.relief_scores(data, self.neighbours, self.sample, self.seed)
        elif len(data) and len(inputs):
            scores[inputs] = oner_scores(data, self.folds or 10, self.seed, self.min_bucket)
        # Rounded, so that the order of the rows cannot part equal scores.
        keys = np.round(tie_breaks[inputs], 11), np.round(scores[inputs], 11)
        order = inputs[quicksort_order(keys[1])[::-1] if self.ties == "as-weka" else np.lexsort(np.negative(keys))]
        return Ranking(measure, tuple(map(data.schema.names.__getitem__, order.tolist())), scores[order])

    def searched(self, data: Dataset) -> Search:
        """For a measure of subsets."""
        if not len(data := _judged(data)):
            raise DataError(tr("No row has a class."))
        merit = (
            CorrelationMerit(data, self.by_spread)
            if self.measure == "cfs"
            else WrapperMerit(data, self.learner, self.folds or 5, self.seed, self.tolerance)
        )
        places, prepare = range(len(data.schema.inputs)), merit.prepare if isinstance(merit, WrapperMerit) else iter
        if self.search == "greedy":
            found = greedy(merit, places, self.direction, prepare)
        else:
            found = best_first(merit, places, self.direction, self.patience, prepare=prepare)
        extras = merit.extras(found.best.subset) if self.local and isinstance(merit, CorrelationMerit) else ()
        return Search(merit, found, tuple(extras))


@stored("keeping-with-note")
@dataclass(frozen=True, kw_only=True, eq=False)
class NotedColumns(KeptColumns):
    note: Note

    def apply(self, data: Dataset) -> Dataset:
        return super().apply(data).with_notes(self.note)


def _judged(data: Dataset) -> Dataset:
    return labelled(data).drop_zero_weight()


def _are_some_never_known_together(data: Dataset) -> bool:
    """Of two such inputs, one is missing in at least half the rows."""
    gaps = [gaps for gaps in map(data.missing, data.schema.inputs) if gaps.any() and not gaps.all()]
    bits = np.packbits(gaps, axis=-1) if gaps else np.empty((0, 0), np.uint8)
    everywhere = np.packbits(np.ones(len(data), bool))
    return any(
        ((bits | own) == everywhere).all(axis=1).any()
        for own, each in zip(bits, gaps, strict=True)
        if each.mean() >= 0.5
    )
