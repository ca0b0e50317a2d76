"""Where the bundle keeps compiled kernels."""

import sys
from pathlib import Path

from numba.core.caching import UserWideCacheLocator


class SharedLocator(UserWideCacheLocator):
    """numba ties a bundle's cache to the running program, so each of the two would throw the other's away."""

    def get_source_stamp(self) -> tuple[int, int]:
        status = Path(sys.executable).with_stem("galaxy").stat()
        return status.st_mtime_ns, status.st_size
