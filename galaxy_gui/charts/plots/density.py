"""Points as an image, stronger where they are denser."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from galaxy_gui.charts.plots.markers import dot_radius
from galaxy_gui.core.data.arrays import Array, Mask

_CODE_BITS = 16
# Few of them keep an exported image small.
_DENSITIES = 16


def pixel_priorities(codes: Array, are_groups: bool) -> Array:
    """A random priority above each point's code. The highest on a pixel wins it.

    Each group holds the same total chance, so neither a late group nor a large one hides another.
    """
    priorities = np.random.default_rng(0).random(len(codes), np.float32)
    if are_groups:
        sizes = np.bincount(codes)
        priorities **= (sizes / sizes.max(initial=1)).astype(np.float32)[codes]
    ranks: Array = (priorities * 32_000 + 1).astype(np.int32) << _CODE_BITS | codes % (1 << _CODE_BITS)
    return ranks.astype(np.int32, copy=False)


def density_colours(palette: Array, densest: Array) -> Array:
    """ARGB for each code and density, with density 0 for no points. The densest have the colours of `densest`."""
    shares = np.linspace(0, 1, _DENSITIES - 1)[:, None]
    channels = palette[:, None] + (densest.astype(float) - palette)[:, None] * ((shares - 0.4) / 0.6).clip(0)
    opacity = (140 + 230 * shares.T).clip(max=255).astype(np.uint32)
    colours = channels.round().astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32) | opacity << 24
    return np.pad(colours, ((0, 0), (1, 0)))


def density_image(
    x: Array,
    y: Array,
    priorities: Array,
    picked: Mask | None,
    colours: Array,
    box: QRectF,
    sharpness: float,
    is_packed: bool,
) -> QImage:
    """For pixels within the box. Beside `picked` points, the others are faint. `is_packed` is for a file."""
    width, height = round(box.width() * sharpness), round(box.height() * sharpness)
    columns = ((x - box.left()) * ((width - 0.01) / box.width())).astype(np.int32)
    cells = ((y - box.top()) * ((height - 0.01) / box.height())).astype(np.int32) * width + columns
    winners = np.zeros(width * height, np.int32)
    np.maximum.at(winners, cells, priorities)
    counts = np.bincount(cells, minlength=width * height).astype(np.int32)
    radius = dot_radius(int(np.count_nonzero(counts)), box) * sharpness
    winners = _spread(winners.reshape(height, width), radius, np.maximum)
    counts = _spread(counts.reshape(height, width), radius, np.add)
    shares = np.linspace(0, 1, max(int(counts.max()), 8)) ** 0.4
    densities = np.append(0, 1 + np.rint(shares * (_DENSITIES - 2))).astype(np.int32)
    entries = (winners & ((1 << _CODE_BITS) - 1)) * _DENSITIES + densities.take(counts)
    if is_packed and picked is None and colours.size <= 256:
        # A byte a pixel is packed in a quarter of the time.
        packed = QImage(entries.astype(np.uint8).tobytes(), width, height, width, QImage.Format.Format_Indexed8).copy()
        packed.setColorTable(colours.ravel().tolist())
        return packed
    pixels = colours.take(entries)
    if picked is not None:
        chosen = np.zeros(width * height, bool)
        chosen[cells[picked]] = True
        faint = pixels >> 26 << 24 | pixels & 0xFFFFFF
        pixels = np.where(_spread(chosen.reshape(height, width), radius, np.logical_or), pixels, faint)
    return QImage(pixels.data, width, height, QImage.Format.Format_ARGB32).copy()


def _spread(cells: Array, radius: float, combine: np.ufunc) -> Array:
    """Grows each cell into a disc, row by row from the narrowest to the widest."""
    reach = int(radius)
    height, width = cells.shape
    padded = np.pad(cells, reach)
    band, half = padded[:, reach : reach + width].copy(), 0
    result = np.zeros_like(cells)
    for rise in range(reach, -1, -1):
        while half < reach and (half + 1) ** 2 + rise**2 <= radius**2 + 0.3 * radius:
            half += 1
            for start in (reach - half, reach + half):
                combine(band, padded[:, start : start + width], out=band)
        for start in {reach - rise, reach + rise}:
            combine(result, band[start : start + height], out=result)
    return result
