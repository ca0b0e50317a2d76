"""Errors and notes that a user can act on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

from galaxy_gui.core.i18n import retranslated, tr
from galaxy_gui.core.stored import stored


@stored("fix")
@dataclass(frozen=True)
class Fix:
    """What the button beside a message does.

    Attributes:
        label: The button's text.
        step: The spec of a step to add.
        reading: Options to read the file again with.
        options: Options of the algorithm to change.
        target: The attribute to make the class.

    Example:
        >>> try:
        ...     gx.train(gx.sample("iris"), "id3")
        ... except gx.DataError as error:
        ...     print(error.fix.step)
        discretize
    """

    label: str
    step: str | None = None
    reading: Mapping[str, object] = field(default_factory=dict, hash=False)
    options: Mapping[str, object] = field(default_factory=dict, hash=False)
    target: str | None = None


@stored("note")
@dataclass(frozen=True)
class Note:
    """Something that the user should know about data, a model or a run.

    Attributes:
        text: The message.
        fix: A `Fix` that acts on it, if there is one.
        doubt: Whether it is a guess that could well be wrong.

    Example:
        >>> print(gx.Note("Two rows have no class."))
        Two rows have no class.
    """

    text: str
    fix: Fix | None = None
    doubt: bool = False
    # Further buttons, for a doubt with more than two answers.
    other_fixes: tuple[Fix, ...] = ()

    @property
    def fixes(self) -> tuple[Fix, ...]:
        return self.other_fixes if self.fix is None else (self.fix, *self.other_fixes)

    @property
    def asks_for_class(self) -> bool:
        return self.fix is not None and self.fix.target is not None

    @property
    def compares_with_weka(self) -> bool:
        return "WEKA" in self.text

    def __str__(self) -> str:
        return retranslated(self.text)


class GalaxyError(Exception):
    """The base of every error that a user can cause.

    Args:
        message: Names the cause and the place.
        fix: A `Fix` that would help, if there is one.

    Example:
        >>> try:
        ...     gx.train(gx.sample("iris"), "c46")
        ... except gx.GalaxyError as error:
        ...     print(error)
        There is no algorithm named “c46”. Did you mean “c45”?
    """

    def __init__(self, message: str, fix: Fix | None = None) -> None:
        super().__init__(message)
        # Unlike str(error), it can be `retranslated`.
        self.message = message
        self.fix = fix


class FileError(GalaxyError):
    """A `GalaxyError` for a file that cannot be read or written.

    Example:
        >>> try:
        ...     gx.load("absent.csv")
        ... except gx.FileError:
        ...     print("No such file")
        No such file
    """


class SpecError(GalaxyError):
    """A `GalaxyError` for an unknown name, or a value that its option does not allow.

    Example:
        >>> try:
        ...     gx.train(gx.sample("iris"), "knn k=0")
        ... except gx.SpecError:
        ...     print("Too few neighbours")
        Too few neighbours
    """


class DataError(GalaxyError):
    """A `GalaxyError` for data that does not suit what was asked of it.

    Example:
        >>> try:
        ...     gx.train(gx.sample("cpu"), "c45")
        ... except gx.DataError:
        ...     print("The class is numeric")
        The class is numeric
    """


class LimitError(GalaxyError):
    """A `GalaxyError` for a job that is past a stated limit.

    Example:
        >>> import pandas as pd
        >>> frame = pd.DataFrame({"x": range(2000), "y": pd.Categorical(range(2000))})
        >>> try:
        ...     gx.train(gx.load(frame, target="y"), "zeror")
        ... except gx.LimitError:
        ...     print("Too many classes")
        Too many classes
    """


class Stopped(GalaxyError):
    """The `GalaxyError` that ends a `Job` once it is asked to stop.

    Example:
        >>> try:
        ...     with gx.Job().running() as job:
        ...         job.stop()
        ...         gx.train(gx.sample("iris"), "c45")
        ... except gx.Stopped as error:
        ...     print(error)
        Stopped.
    """


def suggestion(word: str, known: Iterable[str], likeness: float = 0.5) -> str:
    """A sentence, with a space before it, that offers the nearest known word; or nothing."""
    by_folded = {name.casefold(): name for name in known}
    nearest = get_close_matches(word.casefold(), by_folded, n=1, cutoff=likeness)
    return " " + tr("Did you mean “{name}”?", name=by_folded[nearest[0]]) if nearest else ""
