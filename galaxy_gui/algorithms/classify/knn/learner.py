"""k-NN keeps the training rows, and answers by the vote of those nearest to a new one."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

import numpy as np

from galaxy_gui.algorithms.classify.instances import InstanceModel, kept_rows, neighbourhood_plot
from galaxy_gui.algorithms.classify.knn.choosing import choice_plot, left_out_errors
from galaxy_gui.algorithms.classify.knn.voting import NeighbourVotes
from galaxy_gui.algorithms.classify.knn.widening import widened_spaces
from galaxy_gui.algorithms.classify.knn.working import model_working, row_working, widening_text
from galaxy_gui.algorithms.distances.neighbours import NeighbourIndex, Neighbours
from galaxy_gui.algorithms.distances.points import Points
from galaxy_gui.algorithms.distances.space import Normalize, Space, weka_distance
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats, Mask, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Note
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.learner import Learner, LearnerGroup
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import column_blocks
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import View, Working

_MANY_QUERIES = 32


def _weka_search(text: str) -> dict[str, object]:
    return weka_distance(text) | ({"procedure": "weka-kd-tree"} if "KDTree" in text else {})


@dataclass(frozen=True, kw_only=True)
class NearestNeighbours(Learner):
    name = "knn"
    title = mark("k nearest neighbours")
    summary = mark("Answers by the vote, or the average, of the training rows that are most like the new one.")
    paper = "D. Aha, D. Kibler (1991). Instance-based learning algorithms. Machine Learning 6, 37–66."
    group = LearnerGroup.NEIGHBOURS
    keywords = ("k-nn", "1-nn", "lazy", "instance", "neighbors")
    weka = (
        WekaName(
            "weka.classifiers.lazy.IBk",
            defaults={"widen_ranges": True, "procedure": "weka"},
            values={"-K": "k", "-A": _weka_search, "-W": lambda text: {"window": int(text) or None}},
            switches={
                "-I": {"weighting": "inverse"},
                "-F": {"weighting": "similarity"},
                "-X": {"choose_k": True},
                "-E": {"choose_by": "squared"},
            },
        ),
    )
    capabilities = Capabilities(numeric_class=True, needs_inputs=True)
    in_course = True
    rank = 60

    k: Annotated[
        int, Option(mark("Neighbours"), mark("How many rows vote. Rows tied with the last one vote too."), minimum=1)
    ] = 1
    distance: Annotated[
        Literal["euclidean", "manhattan", "chebyshev"],
        Option(
            mark("Distance"),
            mark(
                "Euclidean is the straight line. Manhattan adds up the attributes' differences, and Chebyshev takes "
                "the largest."
            ),
        ),
    ] = "euclidean"
    normalize: Normalize = True
    weighting: Annotated[
        Literal["equal", "inverse", "similarity"],
        Option(mark("Votes"), mark("Equal votes, or more for nearer rows: by 1 / distance, or by 1 − distance.")),
    ] = "equal"
    average: Annotated[
        Literal["mean", "median"],
        Option(
            mark("Average"),
            mark("For a numeric class. The mean has the least squared error, and the median the least absolute error."),
            advanced=True,
        ),
    ] = "mean"
    choose_k: Annotated[
        bool,
        Option(
            mark("Choose k"),
            mark("Try every number of neighbours up to k by leave-one-out on the training rows, and keep the best."),
            advanced=True,
        ),
    ] = False
    choose_by: Annotated[
        Literal["absolute", "squared"],
        Option(
            mark("Choose k by"),
            mark("For a numeric class: the mean absolute or the mean squared error."),
            advanced=True,
            enabled_when={"choose_k": (True,)},
        ),
    ] = "absolute"
    window: Annotated[
        int | None,
        Option(mark("Window"), mark("Keep only so many training rows, the last ones."), minimum=1, advanced=True),
    ] = None
    widen_ranges: Annotated[
        bool,
        Option(
            mark("Widen the ranges"),
            mark(
                "As in WEKA, each row asked about widens the attributes' ranges. An answer then depends on the rows "
                "asked before it."
            ),
            advanced=True,
        ),
    ] = False
    procedure: Annotated[
        Literal["galaxy", "weka", "weka-kd-tree"],
        Option(
            mark("Procedure"),
            mark(
                "In WEKA's, rounding may part equal distances, and neighbours whose votes are all 0 leave the "
                "classes equal. weka-kd-tree gives the same answers, for WEKA's KDTree."
            ),
            advanced=True,
        ),
    ] = "galaxy"

    @property
    def uses_row_order(self) -> bool:
        return self.widen_ranges or self.window is not None

    def left_out_scores(self, data: Dataset) -> tuple[Rows, Floats] | None:
        """Leaving a row out changes no distance, unless it alone holds the end of a range."""
        places = np.flatnonzero(~data.missing(data.schema.target.name) & (data.weights > 0))
        if len(places) < 2 or self.choose_k or self.window:
            return None
        model = self._fit(data.take(places))
        scores = model.scores_by_others()
        is_sound = np.isfinite(scores).reshape(len(places), -1).all(axis=1) & ~_holds_an_end(model.rows)
        return places[is_sound], scores[is_sound]

    def _fit(self, data: Dataset) -> "NeighbourModel":
        kept = kept_rows(data.take(np.arange(len(data))[-self.window :]) if self.window else data)
        if not len(kept):
            raise DataError(tr("Every row that has a class has a weight of 0."))
        model = NeighbourModel(schema=data.schema, settings=self, rows=kept, notes=tuple(self._notes(kept)))
        return model.with_best_k() if self.choose_k and len(kept) > 1 else model

    def _notes(self, rows: Dataset) -> Iterator[Note]:
        if self.procedure == "weka-kd-tree" and len(rows.schema.categorical_inputs):
            yield Note(
                tr(
                    "The figures may differ from WEKA's. Its KDTree can miss neighbours when inputs have labels. "
                    "Galaxy finds them all, as WEKA's plain search does."
                )
            )
        if self.k > len(rows) and not self.choose_k:
            yield Note(tr("k is {k}, which is more than there are training rows, so they all vote.", k=self.k))
        if (
            self.procedure != "galaxy"
            and self.weighting == "similarity"
            and (self.distance == "manhattan" or not self.normalize)
        ):
            yield Note(
                tr(
                    "The figures may differ from WEKA's. With this distance, 1 − distance can be below 0: WEKA "
                    "counts such votes, and Galaxy takes them as 0."
                )
            )


def _holds_an_end(data: Dataset) -> Mask:
    """The rows that alone have the lowest or the highest value of a numeric input."""
    holds = np.zeros(len(data), bool)
    for some in column_blocks(data.schema.numeric_inputs, len(data)):
        values = data.block(some)
        for end in (np.fmin, np.fmax):
            at_end = values == end.reduce(values, axis=1, keepdims=True)
            holds |= at_end[at_end.sum(axis=1) == 1].any(axis=0)
    return holds


@stored("knn")
@dataclass(frozen=True, kw_only=True, eq=False)
class NeighbourModel(InstanceModel):
    """Only the rows are stored. Whatever the kernels index by is built from them when first needed."""

    settings: NearestNeighbours
    # If k was chosen, the leave-one-out error of each k from 1.
    errors: tuple[float, ...] = ()
    _built: list[NeighbourIndex] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.settings, NearestNeighbours):
            raise ValueError("k-NN needs its options")

    @property
    def k(self) -> int:
        return int(np.argmin(self.errors)) + 1 if self.errors else self.settings.k

    def with_best_k(self) -> "NeighbourModel":
        index, is_squared = self._index(len(self.rows)), self.settings.choose_by == "squared"
        return replace(self, errors=left_out_errors(index, self._ballot, self.settings.k, is_squared))

    def _index(self, queries: int) -> NeighbourIndex:
        """Putting the rows in order is worth it only once many are asked about at a time."""
        arranged = queries >= _MANY_QUERIES
        if not self._built or self._built[0].arranged < arranged:
            self._built[:] = [self._new_index(arranged)]
        return self._built[0]

    def _new_index(self, arranged: bool) -> NeighbourIndex:
        space, points = Space.fitted(self.rows, self.input_names, self.settings.distance, self.settings.normalize)
        return NeighbourIndex(space, points, arranged, exact_ties=self.settings.procedure != "galaxy")

    def _searches(self, data: Dataset) -> Generator[tuple[NeighbourIndex, Points], None, None]:
        """The rows of `data` in runs, each with the index to ask before the next run is taken."""
        if not self.settings.widen_ranges:
            index = self._index(len(data))
            yield index, index.space.points(data)
            return
        # An index of its own, since the ranges start afresh with each call.
        index = self._new_index(len(data) >= _MANY_QUERIES)
        rows, asked = Points.read(self.rows, self.input_names), Points.read(data, self.input_names)
        for run, space in widened_spaces(index.space, rows, asked):
            index.rescale(space, rows)
            with jobs.stage(run.start / len(data), run.stop / len(data)):
                yield index, space.rescaled(asked.take(np.arange(run.start, run.stop)))

    @property
    def _ballot(self) -> NeighbourVotes:
        return NeighbourVotes(
            self.rows, self.settings.weighting, self.settings.average, as_weka=self.settings.procedure != "galaxy"
        )

    def scores(self, data: Dataset) -> Floats:
        if not len(data):
            target = self.schema.target
            return np.empty((0, len(target.labels)) if target.is_categorical else 0)
        with closing(self._searches(data)) as runs:
            return np.concatenate([index.nearest(points, self.k, self._ballot.answers) for index, points in runs])

    def scores_by_others(self) -> Floats:
        """Of each training row, by the vote of the rest."""
        ballot, index = replace(self._ballot, left_out=1), self._index(len(self.rows))
        return index.nearest_others(index.space.points(self.rows), self.k, ballot.answers)

    def neighbours(self, row: Dataset) -> Neighbours:
        """Of one row, nearest first."""
        found: list[Neighbours] = []

        def keep(neighbours: Neighbours) -> Floats:
            found.append(neighbours)
            return np.zeros(1)

        [(index, point)] = self._searches(row)
        index.nearest(point, self.k, keep)
        return found[0].ordered(found[0].distances.astype(np.float32))

    def text(self) -> str:
        settings = self.settings
        votes = {
            "equal": tr("Each neighbour has an equal vote."),
            "inverse": tr("Votes are weighted by 1 / distance."),
            "similarity": tr("Votes are weighted by 1 − distance."),
        }
        distances = {
            "euclidean": tr("The distance is Euclidean."),
            "manhattan": tr("The distance is Manhattan."),
            "chebyshev": tr("The distance is Chebyshev."),
        }
        lines = [
            tr_n(
                "Answers by the nearest of {rows} training rows.",
                "Answers by the {n} nearest of {rows} training rows.",
                self.k,
                rows=len(self.rows),
            ),
            distances[settings.distance],
            tr("Numbers are scaled to their training range.") if settings.normalize else tr("Numbers are not scaled."),
            votes[settings.weighting],
        ]
        if self.errors:
            lines.insert(1, tr("k = {k} did best of 1 to {most}, by leave-one-out.", k=self.k, most=len(self.errors)))
        if settings.widen_ranges:
            lines.append(widening_text())
        if not self.schema.target.is_categorical:
            is_mean = settings.average == "mean"
            lines.append(tr("The answer is their mean.") if is_mean else tr("The answer is their median."))
        return "\n".join(lines)

    def facts(self) -> dict[str, Any]:
        return {"k": self.k, "rows": len(self.rows)}

    def views(self, data: Dataset) -> tuple[View, ...]:
        plot = neighbourhood_plot(self.rows, self.settings.normalize, self._nearest_others)
        if not self.errors:
            return (plot,)
        return plot, choice_plot(self.errors, self.k, self.schema.target, self.settings.choose_by == "squared")

    def _nearest_others(self, starts: Rows) -> Rows:
        def nearest_two(found: Neighbours) -> Rows:
            found = found.ordered(found.distances)
            firsts = np.searchsorted(found.owners, np.arange(len(found.queries)))
            return np.column_stack([found.rows[firsts], found.rows[firsts + (len(self.rows) > 1)]])

        index = self._index(len(self.rows))
        first, second = index.nearest(index.space.points(self.rows.take(starts)), 2, nearest_two).T
        return np.where(first == starts, second, first)

    def explain(self, data: Dataset) -> Working:
        return model_working(self._index(0).space, self.rows, self.settings.widen_ranges)

    def explain_row(self, row: Dataset) -> Working:
        [(index, _)] = self._searches(row)
        return row_working(index.space, self._ballot, row, self.neighbours(row), self.k)
