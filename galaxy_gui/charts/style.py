"""How an exported chart looks: its wording, its size on paper, and colour or greys."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.views import Axis, View

# The least and the most of each size.
LIMITS = {
    "width_mm": (30, 2000, mark("The width must be from {least} to {most} mm.")),
    "height_mm": (20, 2000, mark("The height must be from {least} to {most} mm.")),
    "font_pt": (4, 72, mark("The font size must be from {least} to {most} pt.")),
}
# The names that views have for their level and their upright axis.
_AXIS_FIELDS = {"x_title": ("x", "columns"), "y_title": ("y", "rows", "height_title")}


@dataclass(frozen=True, kw_only=True)
class ChartStyle:
    """None leaves a thing to the chart, and an empty text leaves it out."""

    title: str | None = None
    caption: str | None = None
    x_title: str | None = None
    y_title: str | None = None
    width_mm: float | None = None
    height_mm: float | None = None
    font_pt: float | None = None
    greyscale: bool = False

    def __post_init__(self) -> None:
        for name in LIMITS:
            if (size := getattr(self, name)) is not None:
                checked_size(name, size)

    def reworded(self, view: View) -> View:
        changes: dict[str, Any] = {"title": self.title, "caption": self.caption}
        for name in _AXIS_FIELDS:
            if (text := getattr(self, name)) is None:
                continue
            if (field := _axis_field(view, name)) is None:
                raise SpecError(tr("“{title}” has no axis for {name}.", title=view.title, name=name))
            old = getattr(view, field)
            changes[field] = replace(old, title=text) if isinstance(old, Axis) else text
        changes = {field: value for field, value in changes.items() if value is not None}
        return replace(view, **changes) if changes else view

    @contextmanager
    def applied(self) -> Iterator[None]:
        """While a chart is laid out and painted, its fonts and colours follow this style."""
        token = _APPLIED.set(self)
        try:
            yield
        finally:
            _APPLIED.reset(token)


PLAIN = ChartStyle()
_APPLIED = ContextVar("chart_style", default=PLAIN)
applied_style = _APPLIED.get


def checked_size(name: str, size: float) -> float:
    least, most, message = LIMITS[name]
    if not least <= size <= most:
        raise SpecError(tr(message, least=least, most=most))
    return size


def wording(view: View) -> dict[str, str]:
    """The view's own texts, under the names that a style has for them."""
    axes = {name: getattr(view, field) for name in _AXIS_FIELDS if (field := _axis_field(view, name))}
    titles = {name: axis.title if isinstance(axis, Axis) else axis for name, axis in axes.items()}
    return {"title": view.title, **titles, "caption": view.caption}


def _axis_field(view: View, name: str) -> str | None:
    return next((field for field in _AXIS_FIELDS[name] if isinstance(getattr(view, field, None), Axis | str)), None)
