"""An algorithm with its data, and what the checks of all families ask of it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Generic, TypeVar

import numpy as np

from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import GalaxyError

Tested = TypeVar("Tested", bound=Algorithm)


@dataclass(frozen=True, eq=False)
class Case(Generic[Tested]):
    algorithm: Tested
    data: Dataset
    refuses: frozenset[str] = frozenset()
    label: str = ""
    # Kept from the algorithm, which may have changed `data` in an earlier check.
    original: Dataset = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "original", _copied(self.data))


def _copied(data: Dataset) -> Dataset:
    return data.with_columns((attribute, column.copy()) for attribute, column in data.items())


def it_accepts_ordinary_data(case: Case) -> None:
    refusal = case.algorithm.refusal(case.data)
    assert refusal is None, f"it refuses: {refusal}"


def assert_input_is_left_alone(work: Callable[[Dataset], object], case: Case) -> None:
    data, given = case.original, _copied(case.original)
    work(given)
    assert given.schema == data.schema, "it changed the attributes of its input"
    for after, before in zip((*given.columns, given.weights), (*data.columns, data.weights), strict=True):
        np.testing.assert_array_equal(after, before, "it changed its input")


@contextmanager
def raises(kind: type[Exception], saying: str = "") -> Iterator[None]:
    try:
        yield
    except kind as error:
        assert saying in str(error), f"“{error}” does not say “{saying}”"
    else:
        raise AssertionError(f"no {kind.__name__} was raised")


@contextmanager
def about(name: str) -> Iterator[None]:
    """A failure inside names the data set."""
    try:
        yield
    except Exception as error:
        raise AssertionError(f"on the data set “{name}”: {type(error).__name__}: {error}") from error


def is_refused(algorithm: Algorithm, data: Dataset, work: Callable[[Dataset], object], expected: bool | None) -> bool:
    """Whether `check` refuses the data. If it does, `work` must give the same reason."""
    refusal = algorithm.refusal(data)
    if refusal is None:
        assert not expected, "it accepts data that it is declared to refuse"
        return False
    assert expected is not False, f"it refuses data that it is declared to accept: {refusal}"
    with raises(GalaxyError, str(refusal)):
        work(data)
    return True


@contextmanager
def scratch_file() -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        yield Path(folder) / "saved.gxmodel"
