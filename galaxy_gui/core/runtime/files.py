"""Writing a file whole or not at all."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr

_PAUSES = (0.02, 0.1, 0.3)


def destination(path: str | os.PathLike[str]) -> Path:
    """Where the file would go, if it can."""
    try:
        target = Path(path).expanduser().resolve()
        # These raise with the system's own reason for a path that leads nowhere.
        with suppress(FileNotFoundError):
            target.stat()
        target.parent.stat()
        if target.exists() and not target.is_file():
            reason = tr("it is a folder or a device")
        elif not all(os.access(place, os.W_OK) for place in (target, target.parent) if place.exists()):
            reason = tr("it is read-only")
        else:
            with suppress(FileNotFoundError):
                _when_free(path, lambda: target.open("rb+").close())
            return target
    except (OSError, ValueError, RuntimeError) as error:
        raise cannot_write(path, error) from error
    raise cannot_write(path, reason)


def cannot_write(path: object, cause: Exception | str) -> FileError:
    reason = getattr(cause, "strerror", None) or str(cause).rstrip(".")
    return FileError(tr("Cannot write {path}: {reason}.", path=path, reason=reason))


def _when_free(path: object, change: Callable[[], object]) -> None:
    """Windows denies a change to a file that is open elsewhere. A virus scanner soon lets go; Excel does not."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            change()
            return
        time.sleep(pause)
    message = tr(
        "Cannot write {path}: another program, such as Excel, seems to have it open. "
        "Close it there, or save under another name.",
        path=path,
    )
    raise FileError(message)


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block ends well."""
    target = destination(path)
    scratch = target.with_name(f".galaxy-{secrets.token_hex(6)}{target.suffix}")
    try:
        scratch.touch(exist_ok=False)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        _when_free(path, lambda: scratch.replace(target))
    except OSError as error:
        raise cannot_write(path, error) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_text(path: str | os.PathLike[str], text: str) -> None:
    with writing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
