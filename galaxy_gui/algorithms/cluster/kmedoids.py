"""k-medoids: each centre is the member with the least summed distance to the others."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.cluster.centre_working import Members, MethodWording
from galaxy_gui.algorithms.cluster.centres import CentreClusterer
from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.algorithms.cluster.rounds import Change, Mover
from galaxy_gui.algorithms.distances.kernels import TIED
from galaxy_gui.algorithms.distances.points import Points
from galaxy_gui.algorithms.distances.wording import MOST_TERMS
from galaxy_gui.core.data.arrays import Codes, Floats, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.wording import elided

# Up to this many members, every one is measured against every other.
EXACT_MEMBERS = 4096
_FIRST_JUDGES = 128
_FEWEST_FINALISTS = 64
_SHOWN_CANDIDATES = 5


@dataclass(frozen=True, kw_only=True)
class KMedoids(CentreClusterer):
    name = "kmedoids"
    title = mark("k-medoids")
    summary = mark("Like k-means, but each centre is one of the rows, so outliers pull it less.")
    keywords = ("medoid", "pam", "representative")
    rank = 20
    trial_rows = 2500

    def _mover(self, training: TrainingPoints, count: int) -> Mover:
        def move(centres: Floats, change: Change) -> Floats:
            def medoid(cluster: int) -> Floats:
                return _medoid(training.take(np.flatnonzero(change.labels == cluster)), centres[cluster])

            moved, touched = centres.copy(), change.touched()
            for cluster, centre in zip(touched, parallel_map(medoid, touched), strict=True):
                moved[cluster] = centre
            return moved

        return move

    def _remarks(self, labels: Codes) -> tuple[Note, ...]:
        text = tr(
            "In clusters of over {count} rows, samples picked a shortlist, and the medoid is the best of that.",
            count=EXACT_MEMBERS,
        )
        return (Note(text),) if np.bincount(labels).max() > EXACT_MEMBERS else ()

    @property
    def _commentary(self) -> MethodWording:
        rule = tr("Each centre moves to the member with the least summed distance to the others. On a tie it stays.")
        return MethodWording(tr("How k-medoids found the clusters"), rule, _candidate_formulas)


def _summed_distances(candidates: Points, members: TrainingPoints) -> Floats:
    return members.space.totals(candidates, members.points, np.zeros(len(members)), 1, members.weights)[0]


def _shortlist(members: TrainingPoints) -> tuple[Rows, Floats]:
    """Candidates, with their summed distances to all members. Ever larger samples weed out ever more of them."""
    candidates, points, judges = np.arange(len(members)), members.points, _FIRST_JUDGES
    finalists = max(EXACT_MEMBERS**2 // len(members), _FEWEST_FINALISTS)
    while len(candidates) > finalists:
        sums = _summed_distances(points, members.take(some_rows(len(members), judges, seed=judges)))
        kept = max(len(candidates) // 8, finalists)
        candidates = candidates[np.sort(np.argpartition(sums, kept)[:kept])]
        points, judges = members.points.take(candidates), judges * 4
    return candidates, _summed_distances(points, members)


def _medoid(members: TrainingPoints, centre: Floats) -> Floats:
    candidates, sums = _shortlist(members)
    # A typed centre need not be a member, and then it has to move.
    present = Points.of(centre[np.newaxis])
    distances = members.space.distances(members.points, present)[0]
    if distances.min() == 0 and (distances * members.weights).sum() <= sums.min() * TIED:
        return centre
    return members.points.matrix(candidates[(sums <= sums.min() * TIED).argmax()])


def _candidate_formulas(members: Members) -> list[str]:
    training = members.training.take(members.rows)
    candidates, sums = _shortlist(training)
    best = np.argsort(sums.astype(np.float32), kind="stable")[:_SHOWN_CANDIDATES]
    first = np.arange(min(len(training), MOST_TERMS))
    terms = (
        training.space.distances(training.points.take(first), training.points.take(candidates[best]))
        * training.weights[first]
    )
    return [
        f"{members.name}, {members.row_name(members.rows[candidates[position]])}: "
        f"{elided(' + ', map(short_number, row), MOST_TERMS, len(training))} = {short_number(sums[position])}"
        for position, row in zip(best, terms, strict=True)
    ]
