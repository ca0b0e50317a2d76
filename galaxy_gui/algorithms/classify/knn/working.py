"""How k-NN answers for one row: the neighbours, their distances and the vote."""

import numpy as np

from galaxy_gui.algorithms.classify.instances import neighbour_table, row_names
from galaxy_gui.algorithms.classify.knn.voting import NEAREST_COUNTED, NeighbourVotes
from galaxy_gui.algorithms.distances.neighbours import Neighbours
from galaxy_gui.algorithms.distances.space import Space
from galaxy_gui.algorithms.distances.wording import distance_formulas, rules_text
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_cell_text, short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.views import Column, TableView, Working, WorkingStep
from galaxy_gui.core.wording import elided, listed

_MOST_SHOWN = 25


def widening_text() -> str:
    return tr("Each row asked about widens the ranges, for itself and for the rows asked after it.")


def model_working(space: Space, rows: Dataset, widens: bool) -> Working:
    text = tr("k-NN only keeps the training rows. Its work comes when it is asked about a row.")
    steps = [WorkingStep(tr("Keep the rows"), text), WorkingStep(tr("Measure distances"), rules_text(space))]
    if space.scaled and (numbers := np.flatnonzero(~space.is_label)).size:
        attributes = [rows.schema[space.names[column]] for column in numbers]
        columns = (
            Column(tr("Attribute"), [attribute.name for attribute in attributes]),
            Column(tr("Lowest"), list(map(short_cell_text, attributes, space.lows[numbers]))),
            Column(tr("Highest"), list(map(short_cell_text, attributes, space.highs[numbers]))),
            Column(tr("Range"), (space.highs - space.lows)[numbers]),
        )
        text = tr("They come from the training rows alone, so an answer never depends on the other rows asked.")
        table = TableView(key="ranges", title="", columns=columns)
        steps.append(WorkingStep(tr("The ranges"), widening_text() if widens else text, views=(table,)))
    return Working(key="working", title=tr("What k-NN learns"), steps=tuple(steps))


def row_working(space: Space, ballot: NeighbourVotes, row: Dataset, found: Neighbours, k: int) -> Working:
    """`found` has the row's neighbours, nearest first."""
    answer, votes = np.ravel(ballot.answers(found)), ballot.votes(found)
    shown = ballot.rows.take(found.rows[:_MOST_SHOWN])
    names = row_names(shown)
    steps = [_distance_step(space, row, shown, names), _neighbour_step(shown, found, votes, k)]
    if ballot.weighting != "equal":
        steps.append(_weight_step(ballot, shown, names, found, votes))
    is_categorical = ballot.rows.schema.target.is_categorical
    steps.append(_vote_step(ballot, found, answer) if is_categorical else _average_step(ballot, found, answer[0]))
    caption = ""
    if len(shown) < len(found.rows):
        caption = tr("The nearest {shown} of {count} neighbours are shown.", shown=len(shown), count=len(found.rows))
    return Working(key="row", title=tr("How k-NN answers"), caption=caption, steps=tuple(steps), answer=tuple(answer))


def _distance_step(space: Space, row: Dataset, shown: Dataset, names: list[str]) -> WorkingStep:
    text = rules_text(space)
    if any(data.missing(name).any() for data in (row, shown) for name in space.names):
        text += " " + tr("A missing value differs by as much as it could.")
    formulas = tuple(f"{n}: {formula}" for n, formula in zip(names, distance_formulas(space, row, shown), strict=True))
    return WorkingStep(tr("Distances to the nearest rows"), text, formulas)


def _neighbour_step(shown: Dataset, found: Neighbours, votes: Floats, k: int) -> WorkingStep:
    text = tr_n("The nearest row decides.", "The {n} nearest rows decide.", min(k, len(found.rows)))
    if (extra := len(found.rows) - k) > 0:
        text += " " + tr_n(
            "{n} more is tied with the last, and counts too.", "{n} more are tied with the last, and count too.", extra
        )
    table = neighbour_table(
        shown, Column(tr("Distance"), found.distances[: len(shown)]), Column(tr("Vote"), votes[: len(shown)])
    )
    return WorkingStep(tr("The neighbours"), text, views=(table,))


def _weight_step(
    ballot: NeighbourVotes, shown: Dataset, names: list[str], found: Neighbours, votes: Floats
) -> WorkingStep:
    text = tr("Nearer rows get larger votes. Each distance is first divided by the root of the number of attributes.")
    if ballot.weighting == "similarity":
        has_rescue = not (ballot.as_weka and ballot.rows.schema.target.is_categorical)
        rule = (
            tr("No vote is below 0, and if all are 0 they count as equal.") if has_rescue else tr("No vote is below 0.")
        )
        text += " " + rule
    formulas = []
    for name, distance, weight, vote in zip(names, found.distances, shown.weights, votes, strict=False):
        share = f"{short_number(distance)} / {short_number(ballot.divisor)}"
        formula = f"1 / ({share} + {NEAREST_COUNTED})" if ballot.weighting == "inverse" else f"(1 − {share})"
        factor = f"{short_number(weight)} × " if shown.is_weighted else ""
        sign = "→" if ballot.weighting == "similarity" and distance >= ballot.divisor else "="
        formulas.append(f"{name}: {factor}{formula} {sign} {short_number(vote)}")
    return WorkingStep(tr("The size of each vote"), text, tuple(formulas))


def _vote_step(ballot: NeighbourVotes, found: Neighbours, shares: Floats) -> WorkingStep:
    labels, tallies, rows = ballot.rows.schema.target.labels, ballot.tallies(found)[0], len(ballot.rows)
    total = f"({short_number(tallies.sum())} + {len(labels)}/{rows})"
    formulas = tuple(
        f"P({labels[code]}) = ({short_number(tallies[code])} + 1/{rows}) / {total} = {short_number(shares[code])}"
        for code in np.argsort(-shares, kind="stable")[:_MOST_SHOWN]
    )
    text = tr("Each class starts with 1/{rows} of a vote, so that none has a probability of 0.", rows=rows)
    if len(leaders := np.flatnonzero(shares == shares.max())) > 1:
        text += " " + tr("It is a tie of {names}, which goes to the first.", names=listed([labels[c] for c in leaders]))
    return WorkingStep(tr("The vote gives {label}", label=labels[shares.argmax()]), text, formulas)


def _average_step(ballot: NeighbourVotes, found: Neighbours, answer: float) -> WorkingStep:
    values, votes = ballot.rows.target[found.rows], ballot.votes(found)
    result = short_cell_text(ballot.rows.schema.target, answer)
    order = np.argsort(values, kind="stable") if ballot.average == "median" else np.arange(len(values))
    terms = [
        short_number(values[n]) if (votes == 1).all() else f"{short_number(votes[n])} × {short_number(values[n])}"
        for n in order[:_MOST_SHOWN]
    ]
    if ballot.average == "median":
        text = tr("The median has half of the votes on either side. It is the answer with the least absolute error.")
        shown = elided(", ", terms, _MOST_SHOWN, len(values))
        return WorkingStep(tr("The median is {answer}", answer=result), text, (f"{shown} → {result}",))
    summed = elided(" + ", terms, _MOST_SHOWN, len(values))
    formula = f"({summed}) / {short_number(votes.sum())} = {short_number(answer)}"
    text = tr("The mean is the answer with the least squared error.")
    return WorkingStep(tr("The mean is {answer}", answer=result), text, (formula,))
