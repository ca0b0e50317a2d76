"""Shapley values of any model, from its answers for rows that mix the row's values with those of background rows."""

from math import comb

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Mask, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Model
from galaxy_gui.core.runtime.parallel import blocks

MAX_SAMPLED = 2000
# Up to this many attributes, trying every subset of them is about as quick as sampling.
_MOST_ENUMERATED = 6
_BLOCK_CELLS = 2**22


def answers_of(model: Model, rows: Dataset, code: int) -> Floats:
    """The numbers, or one class's probabilities."""
    scores = model.scores(rows)
    return scores if scores.ndim == 1 else scores[:, code]


def sampled_shares(model: Model, rows: Dataset, code: int, players: Rows, background: Dataset) -> tuple[float, Floats]:
    """The mean answer for the background, and the shares by [row, player], where `players` are columns' positions.

    From each background row, the row's own values are put in one by one, in a random order and in its reverse.
    A player's share is the mean change that it makes. A row's shares do not depend on the rows beside it.
    """
    shares, count = np.zeros((len(rows), len(players))), len(players)
    keys = np.random.default_rng(0).random((len(background), count))
    parts = blocks(len(rows), max(_BLOCK_CELLS // (2 * len(background) * (count + 1) * len(rows.schema)), 1))
    for number, part in enumerate(parts):
        some = rows.part(part)
        with jobs.stage(number / len(parts), (number + 1) / len(parts)):
            if count <= _MOST_ENUMERATED:
                shares[part] = _by_subsets(_Mixer(model, some, code, players, background))
                continue
            # Most words are in neither the row nor the background.
            active = np.flatnonzero([_differs(some, background, at) for at in players.tolist()])
            shares[part, active] = _by_orders(_Mixer(model, some, code, players[active], background), keys[:, active])
    return float(answers_of(model, background, code).mean()), shares


def _differs(rows: Dataset, background: Dataset, position: int) -> bool:
    return bool((rows.column(position)[:, np.newaxis] != background.column(position)).any())


class _Mixer:
    def __init__(self, model: Model, rows: Dataset, code: int, players: Rows, background: Dataset) -> None:
        self.model, self.rows, self.code, self.players, self.background = model, rows, code, players, background

    def answers(self, is_own: Mask, others: Rows) -> Floats:
        """By [row, mix]. A mix has the row's values where `is_own`, and elsewhere those of a background row."""
        jobs.checkpoint()
        changed = [
            (at, np.where(own, self.rows.column(at)[:, np.newaxis], self.background.column(at)[others]).ravel())
            for at, own in zip(self.players.tolist(), is_own.T, strict=True)
        ]
        mixed = self.rows.take(np.arange(len(self.rows)).repeat(len(others))).with_values(changed)
        with jobs.stage(0, 0):
            return answers_of(self.model, unnumbered(mixed), self.code).reshape(len(self.rows), -1)


def unnumbered(rows: Dataset) -> Dataset:
    """As rows that are not the data's own, so that edits to those pass them by."""
    return rows.replace(row_ids=-1 - np.arange(len(rows)), weights=None, groups=None)


def _by_subsets(mixer: _Mixer) -> Floats:
    count, others = len(mixer.players), len(mixer.background)
    subsets = np.arange(2**count)[:, np.newaxis] >> np.arange(count) & 1 == 1
    answers = mixer.answers(subsets.repeat(others, axis=0), np.tile(np.arange(others), len(subsets)))
    # The chance that just these other players come first, by their number.
    chances = np.array([1 / (count * comb(count - 1, size)) for size in range(count)])
    weights = chances[subsets.sum(axis=1, keepdims=True) - subsets] * np.where(subsets, 1, -1)
    return np.asarray(answers.reshape(-1, len(subsets), others).mean(axis=2) @ weights)


def _by_orders(mixer: _Mixer, keys: Floats) -> Floats:
    count = len(mixer.players)
    if count > MAX_SAMPLED:
        message = tr(
            "Sampled reasons take at most {limit} attributes. Remove some, or use a linear model or trees.",
            limit=MAX_SAMPLED,
        )
        raise LimitError(message)
    turns = np.vstack([keys, -keys]).argsort(axis=1).argsort(axis=1)
    others, shares = np.arange(len(turns)) % len(keys), np.zeros((len(mixer.rows), count))
    for some in blocks(len(turns), max(_BLOCK_CELLS // (count + 1) ** 2, 1)) if count else ():
        is_own = turns[some, np.newaxis] < np.arange(count + 1)[:, np.newaxis]
        answers = mixer.answers(is_own.reshape(-1, count), others[some].repeat(count + 1))
        changes = np.diff(answers.reshape(len(shares), -1, count + 1))
        shares += np.take_along_axis(changes, turns[np.newaxis, some], axis=2).sum(axis=1)
    return shares / len(turns)
