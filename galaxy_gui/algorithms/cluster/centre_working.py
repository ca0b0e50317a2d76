"""k-means and k-medoids one iteration at a time, told from the very rounds that fit them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.algorithms.cluster.rounds import Round
from galaxy_gui.algorithms.distances.points import Points as Placed
from galaxy_gui.algorithms.distances.projection import Projection
from galaxy_gui.algorithms.distances.wording import MOST_TERMS, distance_formulas, rules_text
from galaxy_gui.core.clusterer import cluster_name
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.data.cells import cell_text, short_cell_text
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.views import Column, Layer, Line, PlotView, Points, TableView, Working, WorkingStep

_MOST_STEPS = 30
_MOST_LISTED_ROWS = 20
_MOST_DRAWN_ROWS = 2000
_MOST_LISTED_CLUSTERS = 10
_MOST_WORKED_CLUSTERS = 4


@dataclass(frozen=True, eq=False)
class Members:
    """One cluster's rows, as positions among the training rows, and its new centre."""

    name: str
    training: TrainingPoints
    rows: Rows
    centre: Dataset
    row_name: Callable[[int], str]


@dataclass(frozen=True)
class MethodWording:
    """A method's own words: how its centres move, and the sums that move one."""

    title: str
    rule: str
    formulas: Callable[[Members], list[str]]


def centre_working(
    data: Dataset,
    training: TrainingPoints,
    rounds: Iterable[Round],
    words: MethodWording,
    start_text: str,
    names: tuple[str, ...],
) -> Working:
    board, steps, waiting = _Board(data, training, words, names), [], None
    for number, turn in enumerate(rounds, 1):
        if number == 1:
            steps.append(board.start(turn.before, start_text))
        board.follow(turn)
        if number < _MOST_STEPS:
            steps.append(board.step(number, turn))
        else:
            waiting = turn
    captions = []
    if waiting is not None:
        steps.append(board.step(number, waiting))
    if number > _MOST_STEPS:
        captions.append(tr("The first {count} iterations are shown, and the last.", count=_MOST_STEPS - 1))
    if len(data) > _MOST_LISTED_ROWS:
        captions.append(tr("Tables list the first {shown} of {count} rows.", shown=_MOST_LISTED_ROWS, count=len(data)))
    if len(data) > _MOST_DRAWN_ROWS:
        captions.append(tr("The plot has a sample of {count} rows.", count=_MOST_DRAWN_ROWS))
    if len(board.trails) > _MOST_WORKED_CLUSTERS or training.points.width > _MOST_WORKED_CLUSTERS:
        captions.append(tr("Only the first clusters and attributes are worked out in full."))
    return Working(
        key="working",
        title=words.title,
        caption=" ".join(captions),
        steps=tuple(steps),
        answer=tuple(training.space.original(turn.after).ravel()),
        playable=True,
    )


class _Board:
    """Draws the steps, and remembers where each centre has been."""

    def __init__(self, data: Dataset, training: TrainingPoints, words: MethodWording, names: tuple[str, ...]) -> None:
        self._data, self._cloud, self._words, self._final_names = data, training, words, names
        self._projection = Projection(data, training.space.names, training.space.scaled)
        self._drawn = some_rows(len(data), _MOST_DRAWN_ROWS)
        self._x, self._y = self._projection.scatter(data.take(self._drawn), *self._projection.best)
        self._listed = np.arange(min(len(data), _MOST_LISTED_ROWS))
        self._identifier = data.schema.identifier
        # Indexed [centre, x or y, iteration].
        self.trails = np.empty((0, 2, 0))

    def start(self, centres: Floats, text: str) -> WorkingStep:
        self.trails = self._placed(centres)
        views = (self._plot(None, tr("The starting centres")), self._centre_table(centres, tr("Centres")))
        return WorkingStep(tr("Start"), f"{text} {rules_text(self._cloud.space)}", views=views)

    def follow(self, turn: Round) -> None:
        self.trails = np.concatenate([self.trails[turn.kept], self._placed(turn.after)], axis=2)

    def step(self, number: int, turn: Round) -> WorkingStep:
        heading = tr("Iteration {number}", number=number)
        sentences = [tr("Each row goes to its nearest centre.")]
        if not turn.changed:
            sentences.append(tr("No row changes cluster, so the centres stay and the work is done."))
        elif number > 1:
            sentences.append(tr_n("{n} row changes cluster.", "{n} rows change cluster.", turn.changed))
        if not turn.kept.all():
            sentences.append(tr("A centre with no rows is dropped, and the rest are numbered anew."))
        formulas = self._first_distances(turn)
        if turn.changed:
            sentences.append(self._words.rule)
            formulas += self._moves(turn)
        title = tr("New centres") if turn.changed else tr("Final centres")
        views = (
            self._plot(turn.labels, tr("Clusters, and their centres' trails")),
            self._distance_table(turn),
            self._centre_table(turn.after, title, np.bincount(turn.labels)),
        )
        return WorkingStep(heading, " ".join(sentences), tuple(formulas), views)

    def _names(self, centres: Floats) -> tuple[str, ...]:
        """While there are centres yet to be dropped, their numbers are not those of the final clusters."""
        given = self._final_names if len(centres) == len(self._final_names) else ()
        return tuple(cluster_name(number, given) for number in range(len(centres)))

    def _row_name(self, row: int) -> str:
        if self._identifier is None:
            return tr("Row {number}", number=self._data.row_ids[row] + 1)
        text = cell_text(self._identifier, self._data.column(self._identifier.name)[row])
        return text if self._identifier.is_coded else f"{self._identifier.name} {text}"

    def _first_distances(self, turn: Round) -> list[str]:
        ground = self._cloud.ground
        row, centres = ground.rows(self._cloud.points.matrix(self._listed[:1])), turn.before[:_MOST_WORKED_CLUSTERS]
        return [
            f"{tr('{row} to {centre}', row=self._row_name(0), centre=self._names(turn.before)[number])}: {formula}"
            for number, formula in enumerate(distance_formulas(ground.space, row, ground.rows(centres)))
        ]

    def _moves(self, turn: Round) -> list[str]:
        formulas, names = [], self._names(turn.after)
        for cluster in range(min(len(turn.after), _MOST_WORKED_CLUSTERS)):
            rows, centre = np.flatnonzero(turn.labels == cluster), turn.after[cluster : cluster + 1]
            members = Members(names[cluster], self._cloud, rows, self._cloud.ground.rows(centre), self._row_name)
            formulas += self._words.formulas(members)
        return formulas

    def _distance_table(self, turn: Round) -> TableView:
        centres, names = Placed.of(turn.before[:_MOST_LISTED_CLUSTERS]), self._names(turn.before)
        distances = self._cloud.space.distances(self._cloud.points.take(self._listed), centres)
        columns = (
            Column(tr("Row"), [self._row_name(row) for row in self._listed.tolist()]),
            *(Column(tr("To {centre}", centre=names[number]), values) for number, values in enumerate(distances)),
            Column(tr("Goes to"), [names[number] for number in np.flatnonzero(turn.kept)[turn.labels[self._listed]]]),
        )
        return TableView(key="distances", title=tr("Distances and assignments"), columns=columns)

    def _centre_table(self, centres: Floats, title: str, sizes: Array | None = None) -> TableView:
        rows = self._cloud.ground.rows(centres[:_MOST_LISTED_CLUSTERS])
        columns = [Column(tr("Cluster"), self._names(centres)[: len(rows)], is_text=True)]
        for attribute in rows.schema.attributes[:MOST_TERMS]:
            columns.append(Column(attribute.name, [short_cell_text(attribute, v) for v in rows.column(attribute.name)]))
        if sizes is not None:
            columns.append(Column(tr("Rows"), sizes[: len(rows)]))
        return TableView(key="centres", title=title, columns=tuple(columns))

    def _placed(self, centres: Floats) -> Floats:
        places = self._projection.place(self._cloud.ground.rows(centres), *self._projection.best)
        return np.stack(places, axis=1)[:, :, np.newaxis]

    def _plot(self, labels: Array | None, title: str) -> PlotView:
        clusters = np.arange(len(self.trails))
        names, groups = self._names(self.trails), None if labels is None else labels[self._drawn]
        rows = Points(
            x=self._x,
            y=self._y,
            groups=groups,
            group_names=() if labels is None else names,
            row_ids=self._data.row_ids[self._drawn],
            describe=lambda position: self._row_name(self._drawn[position]),
        )
        trails: list[Layer] = [
            Line(x=x, y=y, colour=colour, dashed=True) for colour, (x, y) in enumerate(self.trails[:_MOST_STEPS])
        ]
        x, y = self.trails[:, :, -1].T
        centres = Points(x=x, y=y, groups=clusters, group_names=names, prominent=True, describe=names.__getitem__)
        across, up = map(self._projection.axis, self._projection.best)
        return PlotView(key="trails", title=title, x=across, y=up, layers=(rows, *trails, centres))
