"""Hashes that tell whether something that was kept on disk is out of date."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from galaxy_gui.core.runtime.locations import PACKAGE


def digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()


def files_digest(paths: Iterable[Path]) -> str:
    """By content alone, so that the same code gives the same answer on every system."""
    return digest(sorted(hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest() for path in paths))


def engine_sources() -> list[Path]:
    """The files that results depend on."""
    return [path for part in ("core", "algorithms", "evaluation", "api") for path in (PACKAGE / part).rglob("*.py")]
