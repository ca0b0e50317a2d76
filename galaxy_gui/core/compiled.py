"""The one way to compile a hot loop."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel_with(**settings: Any) -> Callable[[Function], Function]:
    """Serial, free of the GIL, and cached on disk. The cache misses edits to helpers in other files."""

    def compile_lazily(function: Function) -> Function:
        dispatcher = numba.njit(nogil=True, error_model="numpy", **settings)(function)
        # With no writable cache folder the kernel still runs; it is compiled anew at each start.
        with suppress(RuntimeError):
            dispatcher.enable_caching()
        return cast(Function, dispatcher)

    return compile_lazily


def kernel(function: Function) -> Function:
    return kernel_with()(function)
