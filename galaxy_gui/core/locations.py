"""Where the resources and the manual are: inside the package once installed, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
_HOME = PACKAGE if (PACKAGE / "resources").is_dir() else PACKAGE.parent
RESOURCES = _HOME / "resources"
DOCS = _HOME / "docs"
