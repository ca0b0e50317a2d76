"""The file that a project is saved to, which another window or program may change at any time."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from galaxy_gui.core.errors import FileError, LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.files import writing
from galaxy_gui.workspace.work import Key


class ChangedOnDisk(FileError):
    """Saving would overwrite what something else has written."""


class ProjectFile:
    """A path, and which version of the file was there when this window last read or wrote it."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._version, self._has_written = _version(self.path), False

    @property
    def is_lost(self) -> bool:
        """Whether the file is gone, or what this window wrote to it has been replaced."""
        version = _version(self.path)
        return version is None or (self._has_written and version != self._version)

    def write(self, save: Callable[[Path], object]) -> None:
        """Let `save` write a new file, which takes this one's place unless this one has changed."""
        with writing(self.path) as scratch:
            try:
                save(scratch)
            except (FileError, LimitError) as error:
                raise type(error)(str(error).replace(str(scratch), str(self.path))) from error
            # Checked last, since another window may save while a large project is being written.
            if _version(self.path) not in (None, self._version):
                message = tr("Another window or program has changed {name} since you opened or saved it.")
                raise ChangedOnDisk(message.format(name=self.path.name))
            written = _version(scratch)
        self._version, self._has_written = written, True


@dataclass(frozen=True)
class Save:
    """Which parts of the work a file was given."""

    file: ProjectFile
    keys: list[Key]


def _version(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
