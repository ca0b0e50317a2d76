"""The folder in which compiled kernels are kept.

numba compiles what a kernel calls into the kernel, yet watches only the kernel's own file. So the folder is named by a
hash of every file with kernels, and an edit to any of them starts a new one.
"""

import shutil
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import numba

from galaxy_gui.core.runtime.fingerprint import digest, engine_sources, files_digest
from galaxy_gui.core.runtime.locations import PACKAGE, user_cache

_IMPORT = b"from galaxy_gui.core.compiled import"
_CHECKSUM = "checksum"
# Windows allows a path only 260 letters.
_NAME_LENGTH = 12


def kernel_sources() -> list[Path]:
    """The files that kernels may take functions and constants from."""
    users = (path for path in engine_sources() if _IMPORT in path.read_bytes())
    return [PACKAGE / "core" / "compiled.py", *users]


@cache
def cache_folder() -> Path | None:
    """The folder for today's sources, or None if there is nowhere to write. Those for earlier sources are removed."""
    name = digest([files_digest(kernel_sources()), numba.__version__])[:_NAME_LENGTH]
    for home in _homes():
        with suppress(OSError):
            (home / name).mkdir(parents=True, exist_ok=True)
            # On Windows, tempfile would try names for hours in a folder that another user owns.
            (home / name / "writable").write_bytes(b"")
            for old in set(home.iterdir()) - {home / name}:
                shutil.rmtree(old, ignore_errors=True)
            return home / name
    return None


def _homes() -> list[Path]:
    """Each belongs to one installation under one Python, so that two of them never clear each other's away."""
    # numba ties a bundle's kernels to the running program, and the bundle has two.
    program = sys.executable if getattr(sys, "frozen", False) else ""
    own = "kernels-" + digest([str(PACKAGE), sys.prefix, program])[:_NAME_LENGTH]
    chosen = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    places = [chosen, None if program else PACKAGE / "__pycache__"]
    # A user may have no home folder.
    with suppress(RuntimeError):
        places.append(user_cache())
    return [Path(place) / own for place in places if place]


def checked_folder(kernel_name: str) -> Path | None:
    """One kernel's own folder, emptied if it is not as `seal` left it. numba would load damaged code, or fail on it."""
    if (shared := cache_folder()) is None:
        return None
    folder = shared / digest([kernel_name])[:_NAME_LENGTH]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not _is_sealed(folder):
            for path in _compiled_files(folder):
                path.unlink(missing_ok=True)
    except OSError:
        return None
    return folder


def seal(folder: Path) -> None:
    """Record a checksum of what numba has just written."""
    with suppress(OSError):
        if not _is_sealed(folder):
            (folder / _CHECKSUM).write_bytes(_checksum(folder))


def _is_sealed(folder: Path) -> bool:
    with suppress(OSError):
        return (folder / _CHECKSUM).read_bytes() == _checksum(folder)
    return False


def _checksum(folder: Path) -> bytes:
    return files_digest(_compiled_files(folder)).encode()


def _compiled_files(folder: Path) -> list[Path]:
    return list(folder.rglob("*.nb[ic]"))
