"""Where unsaved work is copied to. Each running Galaxy locks a folder of its own, so a free folder is a crash's."""

import secrets
import shutil
import threading
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile

from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.formats.archive import DOCUMENT
from galaxy_gui.formats.archive.snapshots import snapshot_time


class RecoveryFolder:
    """One Galaxy's folder of unsaved work, and its lock."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = QLockFile(f"{folder}.lock")
        # A lock is stale only when its process is gone, however long it has been held.
        self._lock.setStaleLockTime(0)

    @classmethod
    def new(cls, root: Path) -> "RecoveryFolder":
        """It is locked before its folder exists, so no other Galaxy can take it for abandoned."""
        copy = cls(root / secrets.token_hex(8))
        with suppress(OSError):
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            if copy._lock.tryLock(0):
                copy.folder.mkdir()
                return copy
        raise FileError(tr("Cannot write to {path}.", path=root))

    @classmethod
    def abandoned(cls, root: Path) -> "RecoveryFolder | None":
        """The newest work that no running Galaxy holds. It stays locked until it is released or deleted."""
        copies = [cls(folder) for folder in root.glob("*/")]
        for copy in sorted(copies, key=lambda copy: copy.saved_at or datetime.max, reverse=True):
            if copy._lock.tryLock(0):
                if copy.saved_at is not None:
                    return copy
                copy.delete()
        return None

    @property
    def saved_at(self) -> datetime | None:
        return snapshot_time(self.folder)

    def release(self) -> None:
        self._lock.unlock()

    def delete(self) -> None:
        # The document goes first, so that a folder half deleted is never offered.
        with suppress(OSError):
            (self.folder / DOCUMENT).unlink()
        # Large files are slow to delete. Python waits for this thread before it exits.
        threading.Thread(target=partial(shutil.rmtree, self.folder, ignore_errors=True), daemon=False).start()
        self.release()
