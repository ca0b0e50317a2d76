"""The one way to compile a hot loop."""

from collections.abc import Callable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.runtime import rtsys

from galaxy_gui.core.kernel_sources import watching_imports

Function = TypeVar("Function", bound=Callable[..., Any])
_SETTINGS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class _QuickCache(FunctionCache):
    """numba's own cache loads the whole compiler, and scipy with it, before it reads a kernel that needs neither."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


class _UnfinishedLibrary(JITCodeLibrary):
    """numba would optimise a function and make machine code of it, and then again inside each of its callers."""

    codegen: Any = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _HelperCompiler(Compiler):
    def __init__(self, typing: Any, target: Any, library: Any, *details: Any) -> None:
        super().__init__(typing, target, _UnfinishedLibrary(target.codegen(), "helper"), *details)


def kernel_with(**settings: Any) -> Callable[[Function], Function]:
    """Serial, free of the GIL, and cached on disk. The constants that it reads belong in files with kernels."""

    def compile_lazily(function: Function) -> Function:
        dispatcher = numba.njit(**_SETTINGS, **settings)(function)
        # With no writable cache folder the kernel still runs; it is compiled anew at each start.
        with suppress(RuntimeError), watching_imports():
            dispatcher._cache = _QuickCache(function)
        return cast(Function, dispatcher)

    return compile_lazily


def kernel(function: Function) -> Function:
    return kernel_with()(function)


def entry_point(function: Function) -> Function:
    """A kernel that makes no arrays. It compiles sooner, and spends no time on counting references to them."""
    return kernel_with(_nrt=False)(function)


def helper_with(**settings: Any) -> Callable[[Function], Function]:
    """For a function that makes no arrays and that only kernels call. It becomes machine code as part of them."""
    linked_only: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "pipeline_class": _HelperCompiler}
    return cast(Callable[[Function], Function], numba.njit(**_SETTINGS, **linked_only, **settings))


def helper(function: Function) -> Function:
    return helper_with()(function)
