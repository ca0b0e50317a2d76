"""The version of model and project files, and how files of earlier versions are read.

`version_N.py` has `MIGRATIONS`, with an entry for each stored type that changed after version N. It takes the fields
that such a file holds, already decoded, and gives today's value. A type with no entry is read as it is.
"""

from importlib import import_module

from galaxy_gui.core.i18n import mark
from galaxy_gui.formats.archive import ArchiveFormat
from galaxy_gui.formats.archive.values import Migrations

VERSION = 2


def migrations(version: int) -> Migrations:
    """Those that a file of this version needs, by stored name. Of several for one name, the earliest counts."""
    # They import the algorithms, which opening the window must not wait for.
    modules = (import_module(f"{__name__}.version_{number}") for number in reversed(range(version, VERSION)))
    return {name: migration for module in modules for name, migration in module.MIGRATIONS.items()}


MODEL_FILE = ArchiveFormat("galaxy-model", VERSION, mark("model file"), holds_rows=False, migrations=migrations)
PROJECT_FILE = ArchiveFormat("galaxy-project", VERSION, mark("project file"), migrations=migrations)
