"""The one way to compile a hot loop."""

import gc
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import partial, update_wrapper
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, overload

import numba
from numba.core import event
from numba.extending import typeof_impl

from galaxy_gui.core.runtime import kernel_cache

Function = TypeVar("Function", bound=Callable[..., Any])
_config: Any = numba.config
_lock = Lock()
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile a function with numba when it is first called, and keep the result on disk.

    A kernel is serial and releases the GIL. Python and other kernels can both call it. `options` go to `numba.njit`.
    With NUMBA_DISABLE_JIT=1 it stays plain Python, which a debugger can step through.

        @kernel
        def total(values):
            found = 0.0
            for value in values:
                found += value
            return found
    """
    if function is None:
        return partial(kernel, **options)
    if _config.DISABLE_JIT:
        return function
    jit = partial(numba.njit, function, **_OPTIONS | options)
    # numba inlines only its own dispatchers.
    return jit() if "inline" in options else _Kernel(function, jit)


def intrinsic_or(in_python: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """`numba.extending.intrinsic`, with a function that does the same where nothing is compiled."""
    return lambda definition: in_python if _config.DISABLE_JIT else numba.extending.intrinsic(definition)


@intrinsic_or(lambda word: (int(word) % 2**64).bit_count())
def count_bits(typing: Any, word: Any) -> Any:
    """How many of a 64-bit word's bits are set. The processor has one step for that, which numba does not offer."""
    return numba.int64(numba.int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


class _Kernel:
    """Stands before numba's dispatcher, to check a kernel's files before numba reads them."""

    def __init__(self, function: Callable[..., Any], jit: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self._function, self._jit = function, jit
        # What other kernels call becomes part of them, and needs no files of its own, nor a way in from Python.
        self._linked: Any = self._jit(no_cpython_wrapper=True)
        self._dispatcher: Any = None
        self._folder: Path | None = None
        self._sealed_signatures = 0

    def __call__(self, *listed: Any, **named: Any) -> Any:
        dispatcher = self._dispatcher or self._open()
        try:
            return dispatcher(*listed, **named)
        except OSError:
            # Kernels open no files, so this is the cache, as on a full disk.
            self._dispatcher = self._jit()
            return self._dispatcher(*listed, **named)
        finally:
            if self._folder and (count := len(dispatcher.overloads)) != self._sealed_signatures:
                self._sealed_signatures = count
                kernel_cache.seal(self._folder)

    def __reduce__(self) -> str:
        return self._function.__qualname__

    def as_called_by_kernels(self) -> Any:
        # numba sees that a function calls itself only if it meets the very dispatcher that it is compiling.
        return self._open() if self._function.__name__ in self._function.__code__.co_names else self._linked

    def _open(self) -> Any:
        with _lock:
            if self._dispatcher is None:
                name = f"{inspect.getfile(self._function)}:{self._function.__qualname__}"
                self._folder = kernel_cache.checked_folder(name)
                self._dispatcher = self._cached_in(self._folder) if self._folder else self._jit()
        return self._dispatcher

    def _cached_in(self, folder: Path) -> Any:
        # numba reads this setting as a dispatcher is made. It is put back for other code's kernels.
        chosen, _config.CACHE_DIR = _config.CACHE_DIR, str(folder)
        try:
            # A function that has no file cannot be cached.
            with suppress(RuntimeError):
                return self._jit(cache=True)
            return self._jit()
        finally:
            _config.CACHE_DIR = chosen


class _CollectionPause(event.Listener):
    """Compiling makes millions of objects, and searching them for cycles on the way adds 2 s to a first tree."""

    def __init__(self) -> None:
        self._were_enabled: list[bool] = []

    # numba holds its one lock from start to end, so these nest.
    def on_start(self, _: event.Event) -> None:
        self._were_enabled.append(gc.isenabled())
        gc.disable()

    def on_end(self, _: event.Event) -> None:
        if self._were_enabled.pop():
            gc.enable()


event.register("numba:compile", _CollectionPause())


@typeof_impl.register(_Kernel)
def _type_in_kernels(called: _Kernel, context: Any) -> Any:
    return numba.typeof(called.as_called_by_kernels())
