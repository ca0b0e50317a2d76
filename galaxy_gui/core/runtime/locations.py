"""Where the resources and the manual are: inside the package once installed, beside it in a checkout."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2]
_HOME = PACKAGE if (PACKAGE / "resources").is_dir() else PACKAGE.parent
RESOURCES = _HOME / "resources"
DOCS = _HOME / "docs"


def user_cache() -> Path:
    """The user's folder for what Galaxy can make again."""
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(base) / "galaxy-gui"
