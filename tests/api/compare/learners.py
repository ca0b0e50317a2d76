"""A learner that misbehaves on request. Workers import it too."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import psutil

from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.core.options import Option


@dataclass(frozen=True, kw_only=True)
class Saboteur(ZeroR):
    name = "saboteur"
    broken_at: Annotated[int, Option("Rows", "Fails on fewer training rows than this.")] = 0
    fuse: Annotated[str, Option("Fuse", "The first process to add to this folder is killed.")] = ""

    def _fit(self, data):
        if len(data) < self.broken_at:
            raise ZeroDivisionError("boom")
        if self.fuse:
            try:
                # On Windows, two processes can both succeed in removing one file.
                Path(self.fuse, "lit").mkdir()
            except (FileNotFoundError, FileExistsError):
                pass
            else:
                psutil.Process().kill()
        return super()._fit(data)
