"""Chooses the checks that apply to an algorithm, and runs them."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from galaxy_gui import registry
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.clusterer import Clusterer
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.learner import Learner
from galaxy_gui.testing import clusterers, filters, learners, options
from galaxy_gui.testing.case import Case
from galaxy_gui.testing.holder import registered


@dataclass(frozen=True)
class Check:
    """One check of one algorithm. Calling it raises an error if the algorithm fails; `str` gives an id for a test."""

    case: Case[Any]
    function: Callable[[Any], None]

    @property
    def name(self) -> str:
        return self.function.__name__

    def __str__(self) -> str:
        return "-".join(filter(None, [self.case.algorithm.spec, self.case.label, self.name]))

    def __call__(self) -> None:
        if not __debug__:
            raise RuntimeError("the checks are assertions, which python -O leaves out")
        with registered(self.case.algorithm):
            self.function(self.case)


def checks(
    algorithm: type[Algorithm] | Algorithm | str, data: Dataset | None = None, refuses: Collection[str] = ()
) -> list[Check]:
    """The checks that apply to an algorithm, not yet run.

    Args:
        algorithm: A class, an instance or a spec. It need not be installed.
        data: A small table that it accepts, with a class in every row. By default one is made to suit it.
        refuses: The awkward data sets, by name, that it must refuse although its capabilities allow them.

    Returns:
        A `Check` for each, to be called with no arguments.

    Example:
        >>> for check in checks("zeror"):
        ...     check()
    """
    if isinstance(algorithm, str):
        algorithm = registry.parse(algorithm)
    elif isinstance(algorithm, type):
        algorithm = algorithm.briefly()
    return list(_checks(algorithm, data, frozenset(refuses)))


def check_algorithm(
    algorithm: type[Algorithm] | Algorithm | str, data: Dataset | None = None, refuses: Collection[str] = ()
) -> None:
    """Run all of `checks`, which takes the same parameters.

    Raises:
        AssertionError: It names each check that failed, and its cause holds their tracebacks.

    Example:
        >>> check_algorithm("c45 min_leaf=5")
    """
    failures = {}
    for check in checks(algorithm, data, refuses):
        try:
            check()
        except Exception as error:
            failures[str(check)] = error
    if failures:
        lines = (f"{name}: {type(error).__name__}: {error}" for name, error in failures.items())
        raise AssertionError("\n".join(lines)) from ExceptionGroup("failed checks", list(failures.values()))


def _checks(algorithm: Algorithm, data: Dataset | None, refuses: frozenset[str]) -> Iterator[Check]:
    yield from (Check(Case(algorithm, Dataset.of([])), function) for function in options.CHECKS)
    if isinstance(algorithm, Learner):
        for label, each in ({"": data} if data is not None else learners.suitable_data(algorithm)).items():
            case = learners.LearnerCase(algorithm, each, refuses, label)
            yield from (Check(case, function) for function in learners.CHECKS)
    elif isinstance(algorithm, Clusterer):
        grouping = Case(algorithm, clusterers.suitable_data(algorithm) if data is None else data, refuses)
        yield from (Check(grouping, function) for function in clusterers.CHECKS)
    elif isinstance(algorithm, Filter):
        step = Case(algorithm, filters.suitable_data(data), refuses)
        yield from (Check(step, function) for function in filters.checks_for(algorithm))
