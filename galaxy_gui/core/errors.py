"""Errors and notes that a user can act on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

from galaxy_gui.core.i18n import retranslated, tr
from galaxy_gui.core.stored import stored


@stored("fix")
@dataclass(frozen=True)
class Fix:
    """What a button beside a message does: add a step, read the file again, change options or choose the class."""

    label: str
    step: str | None = None
    reading: Mapping[str, object] = field(default_factory=dict)
    options: Mapping[str, object] = field(default_factory=dict)
    target: str | None = None


@stored("note")
@dataclass(frozen=True)
class Note:
    """Something the user should know. A doubt is a guess that could well be wrong."""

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

    def __str__(self) -> str:
        return retranslated(self.text)


class GalaxyError(Exception):
    """Anything that the user can cause. The message names the cause and the place."""

    def __init__(self, message: str, fix: Fix | None = None) -> None:
        super().__init__(message)
        # Unlike str(error), it can be `retranslated`.
        self.message = message
        self.fix = fix


class FileError(GalaxyError):
    """A file cannot be read or written."""


class SpecError(GalaxyError):
    """An unknown name, or a value that its option does not allow."""


class DataError(GalaxyError):
    """The data does not suit what was asked of it."""


class LimitError(GalaxyError):
    """The job is past a stated limit."""


class Stopped(GalaxyError):
    """The user stopped the job."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence, with a space before it, that offers the nearest known word; or nothing."""
    by_folded = {name.casefold(): name for name in known}
    nearest = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.5)
    return " " + tr("Did you mean “{name}”?", name=by_folded[nearest[0]]) if nearest else ""
