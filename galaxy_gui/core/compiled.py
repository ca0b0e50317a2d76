"""The one way to compile a hot loop."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from galaxy_gui.core.kernel_sources import watching_imports

Function = TypeVar("Function", bound=Callable[..., Any])


class _QuickCache(FunctionCache):
    """numba's own cache loads the whole compiler, and scipy with it, before it reads a kernel that needs neither."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel_with(**settings: Any) -> Callable[[Function], Function]:
    """Serial, free of the GIL, and cached on disk. The constants that it reads belong in files with kernels."""

    def compile_lazily(function: Function) -> Function:
        dispatcher = numba.njit(nogil=True, error_model="numpy", **settings)(function)
        # With no writable cache folder the kernel still runs; it is compiled anew at each start.
        with suppress(RuntimeError), watching_imports():
            dispatcher._cache = _QuickCache(function)
        return cast(Function, dispatcher)

    return compile_lazily


def kernel(function: Function) -> Function:
    return kernel_with()(function)
