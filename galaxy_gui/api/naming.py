"""Says which model and which data a result is about, for the headings over it."""

from collections.abc import Sequence

from galaxy_gui.api.result import Result
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.wording import some_of


def subject(results: Sequence[Result]) -> str:
    """Such as "C4.5 decision tree on iris"."""
    models = list(dict.fromkeys(_title(result.algorithm) for result in results))
    data = list(dict.fromkeys(result.preparation.shown.name for result in results))
    return tr("{model} on {data}", model=some_of(models, most=3), data=some_of(data, most=3))


def _title(algorithm: Algorithm) -> str:
    """A wrapper around one learner names it too."""
    inner = [member for _, member in algorithm.members() if isinstance(member, Learner)]
    return f"{tr(algorithm.title)} ({tr(inner[0].title)})" if len(inner) == 1 else tr(algorithm.title)


def shared_setting(results: Sequence[Result]) -> str:
    """The class, test and steps, as far as the runs have the same."""
    first, *others = (result.setting() for result in results)
    keys = [tr("Class"), tr("Test"), *[tr("Steps")] * bool(results[0].preparation.steps)]
    shared = [key for key in keys if key in first and all(other.get(key) == first[key] for other in others)]
    return " · ".join(f"{key}: {first[key]}" for key in shared)
