"""PNG files. Qt's encoder cannot be stopped, uses one core, and tries five filters on each row of a flat picture."""

import struct
import zlib

import numpy as np
from PySide6.QtGui import QImage

from galaxy_gui.core.parallel import blocks, parallel_map

_PIXELS_A_BAND = 400_000
_LEVEL = 4
_SIGNATURE, _ZLIB_HEADER, _LAST_BLOCK = b"\x89PNG\r\n\x1a\n", b"\x78\x5e", b"\x03\x00"
_TRUE_COLOUR = 2


def png_bytes(picture: QImage) -> bytes:
    """Of a picture with no transparency."""
    width, height = picture.width(), picture.height()
    # Each row starts with the number of its filter, and 0 is none.
    rows = np.zeros((height, 1 + 3 * width), np.uint8)

    def deflated(band: slice) -> bytes:
        """Bands that end on a flush can be joined into one stream."""
        count = band.stop - band.start
        part = picture.copy(0, band.start, width, count).convertToFormat(QImage.Format.Format_RGB888)
        rows[band, 1:] = np.frombuffer(part.constBits(), np.uint8).reshape(count, -1)[:, : 3 * width]
        packer = zlib.compressobj(_LEVEL, wbits=-zlib.MAX_WBITS)
        return packer.compress(rows[band].data) + packer.flush(zlib.Z_SYNC_FLUSH)

    bands = parallel_map(deflated, blocks(height, max(_PIXELS_A_BAND // width, 1)))
    chunks = {
        b"IHDR": struct.pack(">IIBB3x", width, height, 8, _TRUE_COLOUR),
        b"pHYs": struct.pack(">II?", picture.dotsPerMeterX(), picture.dotsPerMeterY(), True),
        b"IDAT": b"".join([_ZLIB_HEADER, *bands, _LAST_BLOCK, zlib.adler32(rows.data).to_bytes(4)]),
        b"IEND": b"",
    }
    return _SIGNATURE + b"".join(
        len(body).to_bytes(4) + name + body + zlib.crc32(name + body).to_bytes(4) for name, body in chunks.items()
    )
