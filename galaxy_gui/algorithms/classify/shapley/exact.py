"""The models whose Shapley values have a formula: linear ones, trees, and sums of those."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from typing import TypeAlias

import numpy as np

from galaxy_gui.algorithms.classify.additive import AdditiveModel
from galaxy_gui.algorithms.classify.bagging import BaggedModel
from galaxy_gui.algorithms.classify.class_scores import all_scores, scored_classes
from galaxy_gui.algorithms.classify.ensemble import EnsembleModel
from galaxy_gui.algorithms.classify.library.logistic_model import LogisticModel
from galaxy_gui.algorithms.classify.linear.model import LinearModel
from galaxy_gui.algorithms.classify.linear.simple import SimpleLinearModel
from galaxy_gui.algorithms.classify.log_class import LogClassModel
from galaxy_gui.algorithms.classify.min_cost import MinCostModel
from galaxy_gui.algorithms.classify.naive_bayes.multinomial import MultinomialModel
from galaxy_gui.algorithms.classify.shapley.trees import tree_shap
from galaxy_gui.algorithms.classify.trees.by_hand.model import HandTreeModel
from galaxy_gui.algorithms.classify.trees.ensemble import BoostedTrees, Forest
from galaxy_gui.algorithms.classify.trees.model import TreeModel
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.algorithms.classify.vote import WeightedModel
from galaxy_gui.algorithms.encoding import Encoding
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Rows, ratio
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.learner import Model
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.steps.pipeline import ModelAfterSteps
from galaxy_gui.core.steps.preparation import needed_by
from galaxy_gui.core.wrapping import WrappingModel

# The average answer, and the shares by [row, player].
Shares: TypeAlias = tuple[float, Floats]


class Scale(Enum):
    """What the shares add up to."""

    # The number, or the class's probability.
    ANSWER = auto()
    # The number, with the shares that its logarithm had.
    FROM_LOGARITHM = auto()
    # A class's score less the mean score of the others. Of two classes, that is the log-odds.
    LOG_ODDS = auto()
    # What least squares gives for a class, before it is kept within 0 and 1.
    OUTPUT = auto()


@dataclass(frozen=True)
class Players:
    """What the answer is shared among: for each column that a model needs, a place among `count`."""

    by_name: Mapping[str, int]
    count: int

    def places(self, schema: Schema) -> Rows:
        return np.array([self.by_name.get(name, 0) for name in schema.names])


@dataclass(frozen=True)
class Formula:
    """`shares` takes rows and a class's code. `nodes` counts those of trees, which its time goes by."""

    shares: Callable[[Dataset, int], Shares]
    scale: Scale = Scale.ANSWER
    nodes: Callable[[], int] = int


def formula_of(model: Model, players: Players) -> Formula | None:
    """None if it has none. Every training asks, so no work is done until the shares are wanted."""
    match model:
        case WrappingModel():
            return _of_wrapper(model, players)
        case EnsembleModel():
            return _of_ensemble(model, players)
        case TreeModel():
            return _of_forest(lambda: model.tree, model.prior, players)
        case HandTreeModel() if model.regions.schema == model.schema:
            return _of_forest(lambda: model.tree, 0.0, players)
        case Forest():
            return _of_forest(lambda: model.trees, 0.0, players)
        case BoostedTrees():
            scale = Scale.LOG_ODDS if len(model.classes) else Scale.ANSWER
            return Formula(partial(_boosted, model, players), scale, model.trees.__len__)
        case LogisticModel():
            return Formula(partial(_logistic, model, players), Scale.LOG_ODDS)
        case MultinomialModel() if len(model.schema.target.labels) > 1:
            return Formula(partial(_multinomial, model, players), Scale.LOG_ODDS)
        case LinearModel():
            scale = Scale.OUTPUT if model.schema.target.is_categorical else Scale.ANSWER
            return Formula(partial(_least_squares, model, players), scale)
        case SimpleLinearModel():
            base, own = (
                model.line.mean_y,
                np.arange(players.count) == players.places(model.schema)[model.line.attribute],
            )
            return Formula(lambda rows, code: (base, np.outer(model.scores(rows) - base, own)))
    return None


def _of_wrapper(model: WrappingModel, players: Players) -> Formula | None:
    if isinstance(model, ModelAfterSteps):
        sources = {
            name: {players.by_name[each] for each in needed_by(model.transforms, frozenset([name]))}
            for name in model.inner.needs()
        }
        # A column that mixes several attributes, as a principal component does, cannot be shared out by formula.
        if any(len(each) != 1 for each in sources.values()):
            return None
        players = Players({name: each.pop() for name, each in sources.items()}, players.count)
    if (inner := formula_of(model.inner, players)) is None:
        return None
    formula = replace(inner, shares=lambda rows, code: inner.shares(model.prepared(rows), code))
    if isinstance(model, LogClassModel):
        return Formula(lambda *asked: _unlogged(model, *formula.shares(*asked)), Scale.FROM_LOGARITHM, inner.nodes)
    keeps_scores = type(model).scores is WrappingModel.scores
    return formula if keeps_scores or (isinstance(model, MinCostModel) and not model.all_or_nothing) else None


def _unlogged(model: LogClassModel, base: float, shares: Floats) -> Shares:
    """Each row's shares are stretched alike, so that they span the way between the two answers."""
    totals = shares.sum(axis=1)
    # Where the shares cancel, the stretch is the slope.
    steps = np.where(abs(totals) > 1e-7, totals, 1e-7)
    start = model.unlogged(np.array([base]))[0]
    return float(start), shares * ((model.unlogged(base + steps) - start) / steps)[:, np.newaxis]


def _of_ensemble(model: EnsembleModel, players: Players) -> Formula | None:
    if isinstance(model, AdditiveModel):
        start, weights = model.start, np.full(len(model.models), model.shrinkage)
    elif _is_mean_of_scores(model):
        start, weights = (
            0.0,
            model.weights if isinstance(model, WeightedModel) else np.full(len(model.models), 1 / len(model.models)),
        )
    else:
        return None
    members = [formula_of(each, players) for each in model.models]
    plain = [each for each in members if each is not None and each.scale is Scale.ANSWER]
    if len(plain) < len(members):
        return None
    return Formula(partial(_summed, plain, start, weights), nodes=lambda: sum(each.nodes() for each in plain))


def _is_mean_of_scores(model: EnsembleModel) -> bool:
    """A wrapper may vote for its answer in place of its probabilities."""
    may_vote = model.schema.target.is_categorical and any(isinstance(each, WrappingModel) for each in model.models)
    return type(model) in (EnsembleModel, BaggedModel, WeightedModel) and model.rule == "average" and not may_vote


def _summed(members: Sequence[Formula], start: float, weights: Floats, rows: Dataset, code: int) -> Shares:
    base, shares = start, np.zeros(1)
    for member, weight in zip(members, weights.tolist(), strict=True):
        jobs.checkpoint()
        own_base, own = member.shares(rows, code)
        base, shares = base + weight * own_base, shares + weight * own
    return base, shares


def _of_forest(trees_of: Callable[[], Tree], prior: float, players: Players) -> Formula:
    def shares(rows: Dataset, code: int) -> Shares:
        trees = trees_of()
        if trees.values is None:
            values = np.nan_to_num(ratio(trees.counts[:, code] + prior, trees.weights + prior * trees.counts.shape[1]))
        else:
            values = trees.values[:, 0]
        return tree_shap(trees, values / len(trees.roots), rows, players.places(rows.schema), players.count)

    return Formula(shares, nodes=lambda: len(trees_of()))


def _contrast(classes: Rows, code: int) -> Floats:
    """The weight of each scored class in one class's score less the mean of the others'."""
    if code not in classes:
        return np.zeros(len(scored_classes(classes)))
    return all_scores(np.eye(len(scored_classes(classes)))) @ np.where(classes == code, 1, -1 / (len(classes) - 1))


def _boosted(model: BoostedTrees, players: Players, rows: Dataset, code: int) -> Shares:
    trees = model.trees
    assert trees.values is not None
    weights = _contrast(model.classes, code) if len(model.classes) else np.ones(1)
    by_node = np.resize(weights, len(trees.roots)).repeat(np.diff(trees.roots, append=len(trees)))
    return tree_shap(trees, trees.values[:, 0] * by_node, rows, players.places(rows.schema), players.count)


def _logistic(model: LogisticModel, players: Players, rows: Dataset, code: int) -> Shares:
    weights, encoding = _contrast(model.classes, code), model.encoding
    means = (model.column_means - encoding.centres) / encoding.scales
    return _linear(encoding, model.weights @ weights, float(model.intercepts @ weights), means, rows, players)


def _multinomial(model: MultinomialModel, players: Players, rows: Dataset, code: int) -> Shares:
    """Its log-odds are linear in the counts of words."""
    count, inputs = len(model.schema.target.labels), model.schema.numeric_inputs
    weights = np.where(np.arange(count) == code, 1, -1 / (count - 1))
    slopes = np.log(model.words.probabilities) @ weights
    means = model.words.counts.sum(axis=1) / model.classes.counts.sum()
    shares = np.zeros((players.count, len(rows)))
    by_word = (np.nan_to_num(rows.block(inputs)) - means[:, np.newaxis]) * slopes[:, np.newaxis]
    np.add.at(shares, players.places(rows.schema)[inputs], by_word)
    return float(np.log(model.classes.probabilities[:, 0]) @ weights + means @ slopes), shares.T


def _least_squares(model: LinearModel, players: Players, rows: Dataset, code: int) -> Shares:
    fit, encoding, target = model.solution, model.encoding, model.schema.target
    output = code if len(fit.means) > 1 else 0
    slopes, intercept = fit.slopes[:, output], fit.means[output]
    if len(target.labels) == 2 and code == 0:
        slopes, intercept = -slopes, 1 - intercept
    means = (encoding.means - encoding.centres) / encoding.scales if fit.column_means is None else fit.column_means
    return _linear(encoding, slopes, intercept, means, rows, players)


def _linear(
    encoding: Encoding, slopes: Floats, intercept: float, means: Floats, rows: Dataset, players: Players
) -> Shares:
    """A column's share is its slope times its distance from its training mean."""
    from scipy import sparse

    places, count = players.places(rows.schema), players.count
    by_player = sparse.csr_array((slopes, (np.arange(len(slopes)), places[encoding.sources])), (len(slopes), count))
    shares = np.empty((len(rows), count))
    for part in encoding.row_blocks(len(rows)):
        jobs.checkpoint()
        shares[part] = (encoding.block(rows, part) - means) @ by_player
    return float(intercept + means @ slopes), shares
