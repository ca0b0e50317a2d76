"""Galaxy's learners as scikit-learn estimators."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from galaxy_gui.api.data import Steps, as_steps, load
from galaxy_gui.api.supervised import train
from galaxy_gui.api.trained import TrainedModel
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, GalaxyError, SpecError, suggestion
from galaxy_gui.core.filter import Effect, Filter
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.core.specs.option_paths import with_values
from galaxy_gui.registry import parse, resolve

# The steps that make any inputs suit a learner.
_ADAPTERS = ("impute", "one-hot", "discretize")
# These look at one input at most, so scikit-learn should not expect a good score of them.
_BASELINES = ("zeror", "oner", "simple-linear")


class EstimatorError(GalaxyError, ValueError):
    """scikit-learn expects a ValueError where Galaxy promises a GalaxyError."""


class GalaxyEstimator(BaseEstimator):
    """What `as_estimator` gives. `options` holds the values that `set_params` has put over those of `spec`."""

    def __init__(
        self, spec: str | Learner = "zeror", filters: Steps = (), options: Mapping[str, Any] | None = None
    ) -> None:
        self.spec, self.filters, self.options = spec, filters, options

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        own = super().get_params(deep=False)
        if not deep:
            return own
        try:
            learner = self._learner()
        except GalaxyError:
            # A bad value is for `fit` to report.
            return own | dict(self.options or {})
        return _options_by_path(learner) | dict(self.options or {}) | own

    def set_params(self, **params: Any) -> Self:
        for name in params.keys() & self.get_params(deep=False).keys():
            setattr(self, name, params.pop(name))
        if params:
            # A new member starts from its own spec, not from the values that were set for the last one.
            replaced = tuple(f"{name}__" for name in params)
            kept = {name: value for name, value in (self.options or {}).items() if not name.startswith(replaced)}
            members = {name: value for name, value in (kept | params).items() if _is_member(self.spec, name)}
            with _as_value_errors():
                known = _options_by_path(_configured(self.spec, members))
                for name in params:
                    _check_known(self.spec, name, known)
            self.options = kept | params
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _is_baseline(self) -> bool:
        return any(each.name in _BASELINES for _, each in resolve(self.spec, Learner).walk())

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the steps and the learner. `model_` is then Galaxy's own model, which prints and saves."""
        with _as_value_errors():
            validate_data(self, X, y, skip_check_array=True)
            inputs = self._frame(X)
            values = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
            check_consistent_length(inputs, values)
            data = _with_class(inputs, *self._class_column(values, getattr(y, "dtype", None)))
            self.model_ = _trained(data, self._learner(), as_steps(self.filters))
        return self

    def _class_column(self, values: Array, dtype: object) -> tuple[Attribute, Array]:
        return Attribute("y", role=Role.CLASS), values.astype(float)

    def _learner(self) -> Learner:
        return _configured(self.spec, self.options or {})

    def _frame(self, X: Any) -> pd.DataFrame:
        if not isinstance(X, pd.DataFrame):
            # Left to numpy, a list of labels and numbers would become all text.
            rows = np.array(X, object) if isinstance(X, list | tuple) else X
            X = pd.DataFrame(check_array(rows, dtype=None, ensure_all_finite=False, input_name="X"))
        names = getattr(self, "feature_names_in_", ())
        names = names if len(names) == X.shape[1] else [f"x{position}" for position in range(X.shape[1])]
        return X.infer_objects().set_axis(names, axis=1).reset_index(drop=True)

    def _answers(self, X: Any) -> pd.DataFrame:
        """The column `predicted`, and then the probabilities."""
        check_is_fitted(self, "model_")
        with _as_value_errors():
            inputs = self._frame(X)
            validate_data(self, X, skip_check_array=True, reset=False)
            return self.model_.predict(inputs).iloc[:, inputs.shape[1] :]


class GalaxyClassifier(ClassifierMixin, GalaxyEstimator):
    """An estimator whose `y` holds classes."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = self._is_baseline()
        return tags

    def _class_column(self, values: Array, dtype: object) -> tuple[Attribute, Array]:
        if type_of_target(values, input_name="y", raise_unknown=True) == "continuous":
            raise DataError(tr('The class is continuous. To predict numbers, give as_estimator task="regression".'))
        self.classes_ = np.unique(values)
        # Ties go to the first label, so categories keep their order, as they do everywhere else in Galaxy.
        order = pd.Index(dtype.categories if isinstance(dtype, pd.CategoricalDtype) else self.classes_)
        order = order[order.isin(self.classes_)]
        self._positions = pd.Series(pd.Index(self.classes_).get_indexer(order), list(map(str, order)))
        return Attribute("y", Kind.NOMINAL, tuple(self._positions.index), Role.CLASS), order.get_indexer(values)

    def predict(self, X: Any) -> Array:
        """Each row's class."""
        labels = self._answers(X).iloc[:, 0]
        return self.classes_[self._positions.loc[labels.to_numpy()].to_numpy()]

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probabilities, in the order of `classes_`."""
        return self._answers(X).iloc[:, 1:].to_numpy()[:, np.argsort(self._positions.to_numpy())]


class GalaxyRegressor(RegressorMixin, GalaxyEstimator):
    """An estimator whose `y` holds numbers."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = self._is_baseline()
        return tags

    def predict(self, X: Any) -> Floats:
        """Each row's predicted number."""
        return self._answers(X).iloc[:, 0].to_numpy(copy=True)


def as_estimator(spec: str | Learner, *, task: str | None = None, filters: Steps = ()) -> Any:
    """A learner as a scikit-learn estimator, for `cross_val_score`, `GridSearchCV`, `Pipeline` and the like.

    It takes arrays and DataFrames, with labels and missing values, and every column is an input. If the learner cannot
    use them as they are, `impute`, `one-hot` or `discretize` is added to its steps. Its parameters are the learner's
    options, such as `min_leaf`, or `learner__k` for a member's. After `fit`, `model_` is the `TrainedModel`.

    Args:
        spec: The learner, such as "c45 min_leaf=5" or "J48 -M 5".
        task: "classification" or "regression". A learner that can do both classifies unless told otherwise.
        filters: Steps that are fitted with the learner.

    Returns:
        A classifier, with `predict` and `predict_proba`, or a regressor.

    Example:
        >>> from sklearn.model_selection import GridSearchCV
        >>> iris = gx.sample("iris").to_pandas()
        >>> search = GridSearchCV(gx.as_estimator("c45"), {"min_leaf": [2, 60]})
        >>> search.fit(iris.drop(columns="class"), iris["class"]).best_params_
        {'min_leaf': 2}
    """
    learner, steps = resolve(spec, Learner), as_steps(filters)
    for step in steps:
        if step.effect is Effect.TABLE:
            raise SpecError(tr("An estimator answers row by row, and {step} makes other rows.", step=step.name))
    able = {"classification": learner.capabilities.categorical_class, "regression": learner.capabilities.numeric_class}
    tasks = [name for name, can in able.items() if can]
    if task not in (None, *tasks) or not tasks:
        message = tr("{algorithm} cannot do the task “{task}”.", algorithm=learner.name, task=task)
        raise SpecError(message + " " + tr("Choose from: {names}.", names=", ".join(tasks)))
    estimator = GalaxyClassifier if (task or tasks[0]) == "classification" else GalaxyRegressor
    return estimator(spec, tuple(step.spec for step in steps))


@contextmanager
def _as_value_errors() -> Iterator[None]:
    try:
        yield
    except (DataError, SpecError, ValueError) as error:
        raise EstimatorError(str(error), getattr(error, "fix", None)) from error


def _options_by_path(learner: Learner) -> dict[str, Any]:
    """Paths are written in scikit-learn's way, as in `learners__2__k`."""
    return {
        ".".join([*map(str, slots), name]).replace(".", "__"): value
        for slots, owner in learner.walk()
        for name, value in owner.values().items()
    }


def _check_known(learner: str | Learner, name: str, known: Mapping[str, object]) -> None:
    if name not in known:
        message = tr("{algorithm} has no option “{option}”.", algorithm=learner, option=name)
        raise SpecError(message + suggestion(name, known))


def _configured(spec: str | Learner, options: Mapping[str, Any]) -> Learner:
    """Outer options are set first, since they settle which members there are. A member may be given as a spec."""
    learner = resolve(spec, Learner)
    for name in sorted(options, key=lambda name: name.count("__")):
        _check_known(spec, name, _options_by_path(learner))
        value = options[name].tolist() if isinstance(options[name], np.ndarray | np.generic) else options[name]
        value = _parsed(value) if _is_member(learner, name) else value
        learner = with_values(learner, {name.replace("__", "."): value})
    return learner


def _is_member(spec: str | Learner, name: str) -> bool:
    """Whether the option of this name holds algorithms."""
    owners = (owner for _, owner in resolve(spec, Learner).walk())
    last = name.rpartition("__")[2]
    return any(option.holds_algorithms and option.name == last for owner in owners for option in owner.options())


def _parsed(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(map(_parsed, value))
    return parse(value) if isinstance(value, str) else value


def _with_class(inputs: pd.DataFrame, target: Attribute, values: Array) -> Dataset:
    """Galaxy reads the columns' types, but guesses no roles."""
    name = target.name
    while name in map(str.strip, inputs.columns):
        name += "_"
    *pairs, _ = load(pd.concat([inputs, pd.Series(values, name=name)], axis=1), target=name).items()
    pairs = [(replace(attribute, role=Role.INPUT), column) for attribute, column in pairs]
    return Dataset.of([*pairs, (replace(target, name=name), values)], name="X")


def _trained(data: Dataset, learner: Learner, steps: tuple[Filter, ...]) -> TrainedModel:
    try:
        return train(data, learner, filters=steps)
    except DataError as error:
        if error.fix is None or error.fix.step not in _ADAPTERS or (added := as_steps(error.fix.step))[0] in steps[-1:]:
            raise
        return _trained(data, learner, steps + added)
