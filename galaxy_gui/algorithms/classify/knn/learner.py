"""k-NN keeps the training rows, and answers by the vote of those nearest to a new one."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

import numpy as np

from galaxy_gui.algorithms.classify.knn.picture import neighbourhood_plot
from galaxy_gui.algorithms.classify.knn.voting import NeighbourVotes
from galaxy_gui.algorithms.classify.knn.working import model_working, row_working
from galaxy_gui.algorithms.distances.neighbours import NeighbourIndex, Neighbours
from galaxy_gui.algorithms.distances.space import Distance, Normalize, Space, weka_distance
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats, Mask, Rows
from galaxy_gui.core.data.fold_cache import FoldCache
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import column_blocks
from galaxy_gui.core.schema import Role, Schema
from galaxy_gui.core.specs.weka_flags import only
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import View, Working

_MANY_QUERIES = 32


@dataclass(frozen=True, kw_only=True)
class NearestNeighbours(Learner):
    name = "knn"
    title = mark("k nearest neighbours")
    summary = mark("Answers by the vote, or the average, of the training rows that are most like the new one.")
    keywords = ("k-nn", "1-nn", "lazy", "instance", "neighbors")
    weka = (
        WekaName(
            "weka.classifiers.lazy.IBk",
            values={"-K": "k", "-A": weka_distance, "-W": only(0)},
            switches={"-I": {"weighting": "inverse"}, "-F": {"weighting": "similarity"}},
        ),
    )
    capabilities = Capabilities(numeric_class=True, needs_inputs=True)
    in_course = True
    rank = 60

    k: Annotated[
        int, Option(mark("Neighbours"), mark("How many rows vote. Rows tied with the last one vote too."), minimum=1)
    ] = 1
    distance: Distance = "euclidean"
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

    def left_out_scores(self, data: Dataset) -> tuple[Rows, Floats] | None:
        """Leaving a row out changes no distance, unless it alone holds the end of a range."""
        places = np.flatnonzero(~data.missing(data.schema.target.name) & (data.weights > 0))
        if len(places) < 2:
            return None
        model = self._fit(data.take(places))
        scores = model.scores_by_others()
        is_sound = np.isfinite(scores).reshape(len(places), -1).all(axis=1) & ~_holds_an_end(model.rows)
        return places[is_sound], scores[is_sound]

    def _fit(self, data: Dataset) -> "NeighbourModel":
        jobs.checkpoint()
        fold = FoldCache.of(data)
        whole, rows = fold.whole, fold.rows
        if whole.schema.derived(_learned_schema) != whole.schema:
            whole = fold.get(_learned_rows)
        kept = whole.take(rows[data.weights > 0] if data.is_weighted else rows)
        notes: tuple[Note, ...] = ()
        if self.k > len(kept):
            notes = (Note(tr("k is {k}, which is more than there are training rows, so they all vote.", k=self.k)),)
        return NeighbourModel(schema=data.schema, settings=self, rows=kept, notes=notes)


def _holds_an_end(data: Dataset) -> Mask:
    """The rows that alone have the lowest or the highest value of a numeric input."""
    holds = np.zeros(len(data), bool)
    for some in column_blocks(data.schema.numeric_inputs, len(data)):
        values = data.block(some)
        for end in (np.fmin, np.fmax):
            at_end = values == end.reduce(values, axis=1, keepdims=True)
            holds |= at_end[at_end.sum(axis=1) == 1].any(axis=0)
    return holds


def _learned_schema(schema: Schema) -> Schema:
    """Identifiers stay out of the model, and so out of its file."""
    return Schema(tuple(attribute for attribute in schema if attribute.is_input or attribute.role is Role.CLASS))


def _learned_rows(data: Dataset) -> Dataset:
    return data.with_columns((each, data.column(each.name)) for each in data.schema.derived(_learned_schema))


def _input_names(schema: Schema) -> tuple[str, ...]:
    return tuple(map(schema.names.__getitem__, schema.inputs))


@stored("knn")
@dataclass(frozen=True, kw_only=True, eq=False)
class NeighbourModel(Model):
    """Only the rows are stored. Whatever the kernels index by is built from them when first needed."""

    settings: NearestNeighbours
    rows: Dataset
    _built: list[NeighbourIndex] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        if not (isinstance(self.settings, NearestNeighbours) and isinstance(self.rows, Dataset) and len(self.rows)):
            raise ValueError("k-NN needs its options and some rows")
        learned = self.schema.derived(_learned_schema)
        if self.schema.class_index is None or not self.schema.inputs or self.rows.schema != learned:
            raise ValueError("the rows have other columns than the model")
        if self.rows.missing(self.schema.target.name).any():
            raise ValueError("a row has no class")

    def _index(self, queries: int) -> NeighbourIndex:
        """Putting the rows in order is worth it only once many are asked about at a time."""
        arranged = queries >= _MANY_QUERIES
        if not self._built or self._built[0].arranged < arranged:
            names = self.rows.schema.derived(_input_names)
            space, points = Space.fitted(self.rows, names, self.settings.distance, self.settings.normalize)
            self._built[:] = [NeighbourIndex(space, points, arranged)]
        return self._built[0]

    @property
    def _ballot(self) -> NeighbourVotes:
        return NeighbourVotes(self.rows, self.settings.weighting, self.settings.average)

    def scores(self, data: Dataset) -> Floats:
        if not len(data):
            target = self.schema.target
            return np.empty((0, len(target.labels)) if target.is_categorical else 0)
        index = self._index(len(data))
        return index.nearest(index.space.points(data), self.settings.k, self._ballot.answers)

    def scores_by_others(self) -> Floats:
        """Of each training row, by the vote of the rest."""
        ballot, index = replace(self._ballot, left_out=1), self._index(len(self.rows))
        return index.nearest_others(index.space.points(self.rows), self.settings.k, ballot.answers)

    def neighbours(self, row: Dataset) -> Neighbours:
        """Of one row, nearest first."""
        found: list[Neighbours] = []

        def keep(neighbours: Neighbours) -> Floats:
            found.append(neighbours)
            return np.zeros(1)

        index = self._index(1)
        index.nearest(index.space.points(row), self.settings.k, keep)
        return found[0].ordered(found[0].distances.astype(np.float32))

    def text(self) -> str:
        settings = self.settings
        votes = {
            "equal": tr("Each neighbour has an equal vote."),
            "inverse": tr("Votes are weighted by 1 / distance."),
            "similarity": tr("Votes are weighted by 1 − distance."),
        }
        lines = [
            tr_n(
                "Answers by the nearest of {rows} training rows.",
                "Answers by the {n} nearest of {rows} training rows.",
                settings.k,
                rows=len(self.rows),
            ),
            tr("The distance is Euclidean.") if settings.distance == "euclidean" else tr("The distance is Manhattan."),
            tr("Numbers are scaled to their training range.") if settings.normalize else tr("Numbers are not scaled."),
            votes[settings.weighting],
        ]
        if not self.schema.target.is_categorical:
            is_mean = settings.average == "mean"
            lines.append(tr("The answer is their mean.") if is_mean else tr("The answer is their median."))
        return "\n".join(lines)

    def facts(self) -> dict[str, Any]:
        return {"k": self.settings.k, "rows": len(self.rows)}

    def views(self, data: Dataset) -> tuple[View, ...]:
        return (neighbourhood_plot(self._index(len(self.rows)), self.rows),)

    def explain(self, data: Dataset) -> Working:
        return model_working(self._index(0).space, self.rows)

    def explain_row(self, row: Dataset) -> Working:
        return row_working(self._index(0).space, self._ballot, row, self.neighbours(row), self.settings.k)
