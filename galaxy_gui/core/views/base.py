"""What all views have. Their text is plain text, never markup."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

import galaxy_gui as gx
from galaxy_gui.core.data.arrays import Rows

T = TypeVar("T")


class OnDemand(Sequence[T]):
    """Items that are made when asked for, so that a large view opens at once."""

    def __init__(self, count: int, make: Callable[[int], T]) -> None:
        self._places, self._make = range(count), make

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return [self._make(place) for place in self._places[key]]
        return self._make(self._places[key])


@dataclass(frozen=True, kw_only=True, eq=False)
class View:
    """`key` is the KIND of `--chart KIND=FILE`. `caption` says how to read the view or what it leaves out."""

    # Whether it is drawn, rather than set as text.
    is_picture: ClassVar[bool] = True

    key: str
    title: str
    caption: str = ""

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """What Jupyter shows. The plain text stands in for a repr that lists every value."""
        rich = {"image/svg+xml": gx.image_bytes(self).decode()} if self.is_picture else {"text/html": gx.to_html(self)}
        return rich | {"text/plain": f"<{type(self).__name__} {self.title!r}>"}


@dataclass(frozen=True, eq=False)
class Selection:
    """The rows behind the marks that the user picked, by their `Dataset.row_ids`."""

    title: str
    row_ids: Rows
