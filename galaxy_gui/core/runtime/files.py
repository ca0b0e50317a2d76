"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr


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
            return target
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or str(error).rstrip(".")
    raise FileError(tr("Cannot write {path}: {reason}.", path=path, reason=reason))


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
        scratch.replace(target)
    except OSError as error:
        reason = error.strerror or str(error)
        raise FileError(tr("Cannot write {path}: {reason}.", path=path, reason=reason)) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_text(path: str | os.PathLike[str], text: str) -> None:
    with writing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
