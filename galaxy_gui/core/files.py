"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block ends well."""
    target = Path(path).expanduser().resolve()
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
