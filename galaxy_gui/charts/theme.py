"""The colours of the window and of every chart."""

import colorsys
from dataclasses import dataclass

from galaxy_gui.charts.style import applied_style

# Okabe and Ito's colours, then Paul Tol's muted ones: both sets stay apart under colour blindness.
_CLASS_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#d4c21a"),
    *("#7b68c8", "#882255", "#44aa99", "#999933", "#cc6677"),
)
_GOLDEN_TURN = 0.381966
# Each round through the six levels is a shade lighter, so that a grey says which class it is.
_GREYS = tuple("#" + 3 * f"{level + turn:02x}" for turn in range(28) for level in (36, 184, 110, 216, 72, 148))
_GREY_CODES = {grey: code for code, grey in enumerate(_GREYS)}


def class_colour(code: int) -> str:
    """The same in both themes and in exports, but for those in greyscale."""
    if applied_style().greyscale:
        return _GREYS[code % len(_GREYS)]
    if code < len(_CLASS_COLOURS):
        return _CLASS_COLOURS[code]
    channels = colorsys.hls_to_rgb(code * _GOLDEN_TURN % 1, 0.42 + 0.1 * (code % 3), 0.55)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def mix(ground: str, colour: str, share: float) -> str:
    """`ground` with this share of `colour` in it."""
    pairs = zip(bytes.fromhex(ground[1:]), bytes.fromhex(colour[1:]), strict=True)
    return "#" + bytes(round((1 - share) * under + share * over) for under, over in pairs).hex()


def grey_code(colour: str) -> int | None:
    """The class that a grey stands for, in a greyscale export."""
    return _GREY_CODES.get(colour) if applied_style().greyscale else None


@dataclass(frozen=True)
class Theme:
    is_dark: bool
    window: str
    surface: str
    raised: str
    border: str
    grid: str
    text: str
    muted: str
    accent: str
    on_accent: str
    warning: str
    bad: str


LIGHT = Theme(
    is_dark=False,
    window="#f3f4f7",
    surface="#ffffff",
    raised="#f7f8fa",
    border="#d3d7df",
    grid="#e8eaef",
    text="#1c2130",
    muted="#5f6778",
    accent="#3558d4",
    on_accent="#ffffff",
    warning="#9a6400",
    bad="#c0362c",
)
DARK = Theme(
    is_dark=True,
    window="#17191f",
    surface="#20232b",
    raised="#2a2e38",
    border="#3d4350",
    grid="#30343f",
    text="#e7e9ef",
    muted="#a0a7b6",
    accent="#7c9bff",
    on_accent="#10131c",
    warning="#e8b34b",
    bad="#ff8378",
)
