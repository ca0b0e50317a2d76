"""An archive kept unzipped in a folder, so that saving it again writes only the parts that are new."""

from collections.abc import Callable, Hashable
from datetime import datetime
from pathlib import Path
from typing import Any

from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.files import write_text, writing
from galaxy_gui.formats.archive import DOCUMENT, ArchiveFormat, read_members, reading
from galaxy_gui.formats.stored_values import Encoder, Part


class Snapshots:
    """The document is replaced last, so at every moment the folder holds one whole snapshot, or none."""

    def __init__(self, folder: Path, form: ArchiveFormat) -> None:
        self._folder, self._form = folder, form
        self._written: dict[Hashable, Part] = {}

    def write(self, content: object) -> None:
        encoder = Encoder(self._form.holds_rows, self._written)
        document = self._form.document(encoder.encode(content))
        for identity, part in encoder.parts.items():
            if identity not in self._written:
                jobs.checkpoint()
                with writing(_place(self._folder, part.name)) as scratch, scratch.open("wb") as stream:
                    part.write(stream)
                self._written[identity] = part
        write_text(self._folder / DOCUMENT, document)
        for identity in self._written.keys() - encoder.parts.keys():
            _place(self._folder, self._written.pop(identity).name).unlink(missing_ok=True)


def snapshot_time(folder: Path) -> datetime | None:
    try:
        return datetime.fromtimestamp((folder / DOCUMENT).stat().st_mtime)
    except OSError:
        return None


def read_snapshot(folder: Path, form: ArchiveFormat, parse: Callable[[str], Algorithm]) -> Any:
    with reading(folder, form):
        sizes = {path.name.replace("-", "/"): path.stat().st_size for path in folder.iterdir()}
        return read_members(folder, form, lambda name: _place(folder, name).open("rb"), sizes, parse)


def _place(folder: Path, member: str) -> Path:
    return folder / member.replace("/", "-")
