"""A step that is made of several transforms."""

from dataclasses import dataclass

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.steps.preparation import needed_by, replayed
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import View


@stored("chain")
@dataclass(frozen=True, kw_only=True, eq=False)
class Chain(Transform):
    """Transforms that run one after another, as one step. Its views are those of the last."""

    parts: tuple[Transform, ...]
    notes: tuple[Note, ...] = ()

    def apply(self, data: Dataset) -> Dataset:
        return replayed(self.parts, data).with_notes(*(note for note in self.notes if note not in data.notes))

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        return needed_by(self.parts, outputs)

    def views(self) -> tuple[View, ...]:
        return self.parts[-1].views()


def chained(*parts: Transform, note: str = "") -> Transform:
    """The parts as one transform, which leaves any `note` on the data."""
    return parts[0] if len(parts) == 1 and not note else Chain(parts=parts, notes=(Note(note),) if note else ())
