"""The lasso and the elastic net, for numbers and for classes."""

import textwrap
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from galaxy_gui.algorithms.classify.class_scores import scored_classes
from galaxy_gui.algorithms.classify.library.logistic_model import LogisticModel
from galaxy_gui.algorithms.classify.library.model import ConstantModel, input_matrix
from galaxy_gui.algorithms.classify.linear.model import LinearModel
from galaxy_gui.algorithms.classify.linear.penalty_path import PenaltyPath, mean_loss
from galaxy_gui.algorithms.classify.linear.solving import Solution
from galaxy_gui.algorithms.encoding import Encoding, is_mostly_zero, number_scaling
from galaxy_gui.core import jobs
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime import blas
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, Guide, Line, PlotView, View, Working
from galaxy_gui.core.wording import sentences, some_of
from galaxy_gui.core.wrapping import WrappingModel
from galaxy_gui.evaluation.splits import inner_folds

# The penalties that are tried, as shares of the one that drops every term.
_SHARES = np.geomspace(1, 1e-4, 21)
_FOLDS, _ENOUGH_ROWS = 5, 3000
# With so many rows the penalty hardly matters, so a sample chooses it.
_MOST_SEARCHED, _ROWS_FOR_A_TERM = 20_000, 100
# The search ends after this many penalties that gain less than this share of the loss.
_PATIENCE, _LEAST_GAIN = 3, 1e-4
_ROUGH, _FINE = 3e-4, 1e-7
# With more columns than this for each attribute, most cells are 0.
_SPARSE_WIDTH, _MANY_LABELS = 6, 20


@dataclass(frozen=True, kw_only=True)
class Lasso(Learner):
    name = "lasso"
    title = mark("Lasso")
    summary = mark("Linear or logistic regression with a penalty that drops the inputs that add little.")
    keywords = ("L1", "regularisation", "sparse", "glmnet", "logistic regression", "linear regression")
    paper = (
        "R. Tibshirani (1996). Regression shrinkage and selection via the lasso. "
        "Journal of the Royal Statistical Society B 58(1), 267-288."
    )
    group = LearnerGroup.FUNCTIONS
    capabilities = Capabilities(numeric_class=True)
    rank = 71

    penalty: Annotated[
        float | None,
        Option(
            mark("Penalty"),
            mark("A larger one drops more terms; 0.01 is moderate. Left automatic, it is chosen on inner folds."),
            minimum=0,
            maximum=10**6,
            automatic=True,
        ),
    ] = None
    seed: Annotated[int, Option(mark("Seed"), mark("Settles the inner folds."), advanced=True)] = 1

    @property
    def _lasso_share(self) -> float:
        return 1.0

    @blas.one_thread()
    def _fit(self, data: Dataset) -> Model:
        jobs.checkpoint()
        data = data.drop_zero_weight()
        encoding, target = Encoding.of(data, "standard"), data.schema.target
        is_sparse = is_mostly_zero(data) or len(encoding) > _SPARSE_WIDTH * len(data.schema.inputs)
        # A missing label is spread over its attribute's labels only if they are few. Of many, it counts as none.
        has_many = np.bincount(encoding.sources)[encoding.sources] > _MANY_LABELS
        encoding = replace(encoding, means=np.where(has_many, 0, encoding.means))
        encoding = encoding.uncentred(data) if is_sparse else encoding
        wanted: Array
        if target.is_categorical:
            counts, mean, scale = class_weights(data), 0.0, 1.0
            classes, constant = np.flatnonzero(counts), counts / counts.sum()
            wanted = classes.searchsorted(data.target)
        else:
            mean, _, scale = number_scaling(data.target, data.weights, "standard")
            classes, constant, wanted = np.empty(0, np.int64), np.array([mean]), (data.target - mean) / scale
        if not len(encoding) or wanted.min() == wanted.max():
            return ConstantModel(schema=data.schema, title=self.title, answer=constant)
        rows = encoding.sparse(data) if is_sparse else input_matrix(encoding, data)
        outputs = len(scored_classes(classes)) or 1
        path = PenaltyPath(rows, wanted, data.weights, outputs, self._lasso_share)
        penalties, losses = max(path.largest_penalty(), 1e-12) * _SHARES, np.empty(0)
        if self.penalty is None:
            with jobs.stage(0, 0.8):
                losses = self._held_out_losses(data, rows, wanted, outputs, penalties)
        # Without rows to hold out, the penalty is a middling one.
        automatic = penalties[losses.argmin() if len(losses) else len(penalties) // 4]
        penalty = float(automatic) if self.penalty is None else self.penalty
        for larger in penalties[penalties > penalty][::2]:
            path.fit(larger, _ROUGH)
        slopes, intercepts = path.fit(penalty, _FINE)
        inner: LinearModel | LogisticModel
        if target.is_categorical:
            inner = LogisticModel(
                schema=data.schema,
                encoding=encoding,
                classes=classes,
                weights=slopes,
                intercepts=intercepts,
                form="sparse",
                shares=(path.means * encoding.scales + encoding.centres).round(12),
            )
        else:
            inner = LinearModel(
                schema=data.schema,
                encoding=encoding,
                solution=_solution(path, slopes * scale, mean + scale * intercepts),
            )
            losses = scale * np.sqrt(2 * losses)
        return PenalisedModel(
            schema=data.schema,
            inner=inner,
            title=self.title,
            penalty=penalty,
            tried=penalties[: len(losses)],
            errors=losses,
        )

    def _held_out_losses(self, data: Dataset, rows: Any, wanted: Array, outputs: int, penalties: Floats) -> Floats:
        """At each penalty, until smaller ones no longer help. The last fold goes first, as it is the latest."""
        folds, weights = inner_folds(data, _FOLDS, self.seed), data.weights
        paths, tests = list[PenaltyPath](), list[Rows]()
        for test, others in map(folds.__getitem__, reversed(range(len(folds)))):
            train = others[some_rows(len(others), max(_MOST_SEARCHED, _ROWS_FOR_A_TERM * rows.shape[1] * outputs))]
            paths.append(PenaltyPath(rows[train], wanted[train], weights[train], outputs, self._lasso_share))
            tests.append(test)
            if sum(map(len, tests)) >= _ENOUGH_ROWS:
                break
        if not paths:
            return np.empty(0)
        tested, losses = np.concatenate(tests), list[float]()
        parts, shares = [rows[test] for test in tests], weights[tested] / weights[tested].sum()
        for number, penalty in enumerate(penalties):
            jobs.checkpoint(number / len(penalties))
            fits = (path.fit(penalty, _ROUGH) for path in paths)
            answers = np.vstack([part @ slopes + start for part, (slopes, start) in zip(parts, fits, strict=True)])
            losses.append(mean_loss(answers, wanted[tested], shares)[0])
            if number > _PATIENCE and min(losses[-_PATIENCE:]) > (1 - _LEAST_GAIN) * min(losses[:-_PATIENCE]):
                break
        return np.array(losses)


@dataclass(frozen=True, kw_only=True)
class ElasticNet(Lasso):
    name = "elastic-net"
    title = mark("Elastic net")
    summary = mark("Mixes the lasso's penalty with a ridge, so that inputs that are alike stay or go together.")
    paper = (
        "H. Zou and T. Hastie (2005). Regularization and variable selection via the elastic net. "
        "Journal of the Royal Statistical Society B 67(2), 301-320."
    )

    lasso_share: Annotated[
        float, Option(mark("Lasso's share"), mark("1 is the lasso, and 0 is a ridge."), minimum=0, maximum=1)
    ] = 0.5

    @property
    def _lasso_share(self) -> float:
        return self.lasso_share


def _solution(path: PenaltyPath, slopes: Floats, intercepts: Floats) -> Solution:
    """Terms that the rows themselves chose have no honest standard errors."""
    undefined = np.full(1, np.nan)
    return Solution(
        means=intercepts,
        slopes=slopes,
        errors=np.full(slopes.shape, np.nan),
        intercept_errors=undefined,
        deviations=path.deviations,
        used=slopes[:, 0] != 0,
        entangled=np.zeros(len(slopes), bool),
        squared_errors=undefined,
        total_squares=undefined,
        freedom=np.nan,
        column_means=path.means,
    )


@stored("penalised-model")
@dataclass(frozen=True, kw_only=True, eq=False)
class PenalisedModel(WrappingModel):
    """`errors` are those of the inner folds at the penalties `tried`. Both are empty if the penalty was given."""

    inner: LinearModel | LogisticModel
    title: str
    penalty: float
    tried: Floats
    errors: Floats

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.inner, LinearModel | LogisticModel) or self.tried.shape != self.errors.shape:
            raise ValueError("not a linear model with its penalties")

    @property
    def _is_kept(self) -> Array:
        slopes = self.inner.weights if isinstance(self.inner, LogisticModel) else self.inner.solution.slopes
        return np.asarray(slopes.any(axis=1))

    def _dropped(self) -> list[str]:
        """The attributes that have no term left."""
        kept = set(self.inner.encoding.sources[self._is_kept].tolist())
        return [self.schema.names[index] for index in self.schema.inputs if index not in kept]

    def facts(self) -> dict[str, Any]:
        return super().facts() | {
            "penalty": self.penalty,
            "terms": int(self._is_kept.sum()),
            "dropped": self._dropped(),
        }

    def _summary(self) -> str:
        dropped = self._dropped()
        return sentences(
            tr(
                "A penalty of {penalty} keeps {kept} of {total} terms.",
                penalty=short_number(self.penalty),
                kept=int(self._is_kept.sum()),
                total=len(self._is_kept),
            ),
            tr("Dropped altogether: {names}.", names=some_of(dropped)) if dropped else "",
            tr("The same rows chose the terms and shrank them, so there are no honest intervals."),
        )

    def text(self) -> str:
        return "\n\n".join([tr(self.title), textwrap.fill(self._summary(), 80), self.inner.text()])

    def views(self, data: Dataset) -> tuple[View, ...]:
        first, *rest = super().views(data)
        first = replace(first, caption=sentences(self._summary(), first.caption))
        if not len(self.tried):
            return first, *rest
        plot = PlotView(
            key="penalties",
            title=tr("Choosing the penalty"),
            caption=tr(
                "These inner scores chose the setting, so the best of them flatters it. Go by the run's own test."
            ),
            x=Axis(tr("Penalty"), logarithmic=True),
            y=Axis(tr("Log loss") if self.schema.target.is_categorical else tr("RMSE")),
            layers=(
                Line(x=self.tried, y=self.errors, colour=0, markers=True),
                Guide(x=self.penalty, name=tr("Chosen")),
            ),
        )
        return first, plot, *rest

    def explain(self, data: Dataset) -> Working | None:
        """The working of least squares would be that of another fit."""
        return None
