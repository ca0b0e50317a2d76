"""Gradient boosting beside LightGBM and XGBoost, with 100 rounds of 31 leaves and labels as categories."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

import galaxy_gui as gx
from benchmarks import inputs
from benchmarks.harness import Case, Job, Peer, Unavailable
from galaxy_gui.core.dataset import Dataset


def cases() -> Iterator[Case]:
    data: dict[str, Callable[[], Dataset]] = {
        name: partial(inputs.classic, name) for name in ("credit-g", "soybean", "housing", "hypothyroid")
    }
    data |= {f"synth {rows:,}": partial(inputs.synth, rows) for rows in (1000, 30_000)} | {"flights": inputs.flights}
    for name in data:
        yield Case(f"Boosting, one fit, {name}", partial(_beside_libraries, data[name], 0))
    for name in list(data)[:-2]:
        yield Case(f"Boosting, 10-fold, {name}", partial(_beside_libraries, data[name], 10))


def _beside_libraries(load: Callable[[], Dataset], folds: int) -> tuple[Job, Sequence[Peer]]:
    """With folds, Galaxy also fits the model of all rows, and the libraries do not."""
    from sklearn.model_selection import KFold, cross_val_predict

    data = load()
    frame = data.to_pandas().iloc[:, list(data.schema.inputs)]
    frame.columns = [f"x{number}" for number in range(frame.shape[1])]
    has_classes = data.schema.target.is_categorical
    wanted = np.unique(data.target, return_inverse=True)[1] if has_classes else data.target

    def run(estimator: Callable[[bool], Any]) -> object:
        if not folds:
            return estimator(has_classes).fit(frame, wanted)
        return cross_val_predict(estimator(has_classes), frame, wanted, cv=KFold(folds, shuffle=True, random_state=1))

    peers = [Peer("LightGBM", partial(run, _lightgbm), 1 if folds else 0.9), Peer("XGBoost", partial(run, _xgboost))]
    return partial(gx.evaluate if folds else gx.train, data, "boosting"), peers


def _lightgbm(has_classes: bool) -> Any:
    from lightgbm import LGBMClassifier, LGBMRegressor

    return (LGBMClassifier if has_classes else LGBMRegressor)(reg_lambda=1, n_jobs=-1, verbosity=-1)


def _xgboost(has_classes: bool) -> Any:
    if find_spec("xgboost") is None:
        raise Unavailable("no xgboost")
    from xgboost import XGBClassifier, XGBRegressor

    shape = {"grow_policy": "lossguide", "max_leaves": 31, "max_depth": 0}
    return (XGBClassifier if has_classes else XGBRegressor)(**shape, learning_rate=0.1, enable_categorical=True)
