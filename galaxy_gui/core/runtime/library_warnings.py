"""Keeps the warnings of numpy, scikit-learn and other libraries off the terminal while Galaxy's code runs.

They speak of Galaxy's insides. What a user can act on is checked for where it happens, and becomes a note or an error.
Python's filters belong to the whole process, so they are left alone: a warning is dropped only as it is about to be
shown. To see them all, run Python with `-W default`, or set PYTHONWARNINGS.
"""

import inspect
import logging
import sys
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from galaxy_gui.core.i18n import is_translated

log = logging.getLogger(__name__)
_PACKAGE = __name__.partition(".")[0]


@dataclass(frozen=True)
class _Diverter:
    show: Callable[..., None]

    def __call__(self, message: Warning | str, category: type[Warning], file: str, line: int, *rest: Any) -> None:
        if _is_galaxys_own(message) or not _is_under_galaxy():
            self.show(message, category, file, line, *rest)
        else:
            log.debug("%s:%s: %s: %s", file, line, category.__name__, message)


def divert_library_warnings() -> None:
    """From now on they go to `log`. The warnings of a script's own code are shown as before."""
    if not sys.warnoptions and not isinstance(warnings.showwarning, _Diverter):
        warnings.showwarning = _Diverter(warnings.showwarning)  # type: ignore[assignment]


def _is_galaxys_own(message: Warning | str) -> bool:
    """Whether Galaxy worded it for the user, as it does for a broken add-on."""
    return isinstance(message, Warning) and any(map(is_translated, message.args))


def _is_under_galaxy() -> bool:
    """Whether Galaxy's code led to the present call. That holds for lazy pages and for Galaxy's threads too."""
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(inspect.currentframe()))
    return any(name.partition(".")[0] == _PACKAGE and name != __name__ for name in modules)
