"""A command's output, when it goes to a file or a pipe."""

import errno
import io
import sys
from typing import Any, TextIO

from galaxy_gui.core.runtime.files import cannot_write


def set_up_streams() -> None:
    sys.stdout, sys.stderr = _prepared(sys.stdout, sys.__stdout__), _prepared(sys.stderr, sys.__stderr__)


def _prepared(stream: TextIO | Any, original: io.TextIOWrapper | None) -> TextIO:
    if original is None or stream is not original:
        return stream
    if original.isatty():
        original.reconfigure(errors="backslashreplace")
        return original
    original.flush()
    outlet = _Outlet(original.fileno(), "w", closefd=False)
    outlet.name = original.name
    # Windows would use a code page, which has no “₂” or “≤”.
    at_once = original.line_buffering or original.write_through
    return io.TextIOWrapper(io.BufferedWriter(outlet), "utf-8", "backslashreplace", line_buffering=at_once)


class _Outlet(io.FileIO):
    """Drops the rest once a reader such as `head` has had enough, so that the command still writes its files."""

    _is_lost = False

    def write(self, data: Any) -> int:
        try:
            return len(data) if self._is_lost else super().write(data)
        except OSError as error:
            self._is_lost = True
            # Windows calls a closed pipe an invalid argument.
            if error.errno not in (errno.EPIPE, errno.EINVAL):
                raise cannot_write(self.name, error) from error
            return len(data)
