"""Logistic regression's answers in a cross-validation with any subset of the inputs, in one call."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.library.logistic import Logistic
from galaxy_gui.algorithms.classify.library.model import input_matrix
from galaxy_gui.algorithms.classify.logit.likelihood import Design
from galaxy_gui.algorithms.classify.logit.loss import Problem
from galaxy_gui.algorithms.classify.logit.quasi_newton import RESTART, iterate
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.spans import int64

_INTERCEPT, _UNUSED = -1, -2


class LogisticFolds(NamedTuple):
    """Each fold's `Design`, padded to one size. For a learner with no limit on its iterations, and no sparse input.

    `known` and `asked` are indexed [fold, line, row], and `sizes` has their numbers of rows. `owners` has each line's
    place among the inputs.
    """

    known: Floats
    asked: Floats
    sizes: Rows
    owners: Rows
    classes: Floats
    weights: Floats
    intercepts: Floats
    settings: Problem
    inputs: int

    @classmethod
    def of(cls, learner: Logistic, folds: Sequence[tuple[Dataset, Dataset]]) -> "LogisticFolds":
        inputs, parts = folds[0][0].schema.inputs, []
        for train, test in folds:
            design = Design(train.drop_zero_weight(), learner.ridge, learner.standardise)
            problem, owners = design.problem, np.append(_INTERCEPT, np.searchsorted(inputs, design.encoding.sources))
            asked = np.vstack([np.ones(len(test)), input_matrix(design.encoding, test).T])
            sizes = np.array([len(problem.classes), len(test)])
            parts.append((problem.dense, asked, sizes, owners, problem.classes, problem.weights, design.intercepts))
        return cls._make([*map(_padded, zip(*parts, strict=True)), problem, len(inputs)])

    def answers(self, places: Rows) -> Rows:
        # Negative owners index the last two places.
        is_kept, answers = np.zeros(self.inputs + 2, bool), np.empty(self.sizes[:, 1].sum(), np.int64)
        is_kept[places] = is_kept[_INTERCEPT] = True
        _cross_validate(self, is_kept[self.owners], answers)
        jobs.checkpoint()
        return answers


def _padded(arrays: Sequence[Array]) -> Array:
    joined = np.full((len(arrays), *np.max([each.shape for each in arrays], axis=0)), _UNUSED, arrays[0].dtype)
    for line, array in zip(joined, arrays, strict=True):
        line[tuple(map(slice, array.shape))] = array
    return joined


@kernel
def _cross_validate(folds: LogisticFolds, is_kept: Array, answers: Rows) -> None:
    done, scored, given = 0, folds.intercepts.shape[1], folds.settings
    lines = np.empty(is_kept.shape[1], np.int64)
    for fold in range(len(is_kept)):
        width, rows = 0, folds.sizes[fold, 0]
        for line in range(len(lines)):
            lines[width], width = line, width + is_kept[fold, line]
        dense, position = np.empty((width, rows)), np.zeros(scored * width)
        for at in range(width):
            source = folds.known[fold, lines[at]]
            for row in range(rows):
                dense[at, row] = source[row]
        for label in range(scored):
            position[label * width] = folds.intercepts[fold, label]
        problem = Problem(
            dense, given.starts, given.rows, given.cells, given.offsets, folds.classes[fold, :rows],
            folds.weights[fold, :rows], given.is_weighted, given.ridge, given.stop,
        )  # fmt: skip
        history, is_settled = np.empty((RESTART, 2, len(position) + 1)), False
        while not is_settled:
            is_settled = iterate(problem, position, scored, history, int64(0), 0.0)[1]
        for row in range(folds.sizes[fold, 1]):
            # The last class scores 0, and loses ties.
            answers[done], best = scored, 0.0
            for label in range(scored):
                score = 0.0
                for at in range(width):
                    score += position[label * width + at] * folds.asked[fold, lines[at], row]
                if score > best or (score == best and answers[done] == scored):
                    answers[done], best = label, score
            done += 1
