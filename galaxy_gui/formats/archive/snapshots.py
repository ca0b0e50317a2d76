"""An archive spread over a folder, so that saving it again writes only the parts that are new."""

import zipfile
from collections.abc import Callable, Hashable
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path
from typing import IO, Any

from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.runtime.files import write_text, writing
from galaxy_gui.formats.archive import DOCUMENT, ArchiveFormat, read_members, reading, write_parts
from galaxy_gui.formats.archive.values import Encoder, Part


class Snapshots:
    """Each save packs its new parts in a zip. The document is replaced last, so the folder is always whole."""

    def __init__(self, folder: Path, form: ArchiveFormat) -> None:
        self._folder, self._form = folder, form
        self._parts: dict[Hashable, Part] = {}
        self._packs: dict[Path, range] = {}
        self._next_number = 0

    def write(self, content: object) -> None:
        encoder = Encoder(self._form.holds_rows, self._parts, self._next_number)
        document = self._form.document(encoder.encode(content))
        if new := [part for part in encoder.parts.values() if part.number >= self._next_number]:
            pack = self._folder / f"parts-{self._next_number}.zip"
            with writing(pack) as scratch, zipfile.ZipFile(scratch, "w") as archive:
                write_parts(archive, new)
            self._packs[pack] = range(self._next_number, self._next_number + len(new))
            self._next_number += len(new)
        self._parts = encoder.parts
        jobs.checkpoint()
        write_text(self._folder / DOCUMENT, document)
        used = {part.number for part in self._parts.values()}
        for pack in [pack for pack, numbers in self._packs.items() if used.isdisjoint(numbers)]:
            # One that another program holds goes at a later save.
            with suppress(PermissionError):
                pack.unlink(missing_ok=True)
                del self._packs[pack]


def snapshot_time(folder: Path) -> datetime | None:
    try:
        return datetime.fromtimestamp((folder / DOCUMENT).stat().st_mtime)
    except OSError:
        return None


def read_snapshot(folder: Path, form: ArchiveFormat, parse: Callable[[str], Algorithm]) -> Any:
    with reading(folder, form), ExitStack() as opened:
        packs = [opened.enter_context(zipfile.ZipFile(path)) for path in folder.glob("parts-*.zip")]
        homes = {name: pack for pack in packs for name in pack.namelist()}
        sizes = {name: pack.getinfo(name).file_size for name, pack in homes.items()}

        def open_member(name: str) -> IO[bytes]:
            return (folder / name).open("rb") if name == DOCUMENT else homes[name].open(name)

        return read_members(folder, form, open_member, sizes | {DOCUMENT: (folder / DOCUMENT).stat().st_size}, parse)
