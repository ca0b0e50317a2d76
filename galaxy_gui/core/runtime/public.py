"""What stands between a user's Python and the engine."""

import inspect
from collections.abc import Callable
from functools import wraps
from numbers import Integral, Real
from types import UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

from galaxy_gui.core import jobs
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory

Given = ParamSpec("Given")
Answer = TypeVar("Answer")
_WIDER: dict[type, type] = {int: Integral, float: Real}


def public(function: Callable[Given, Answer]) -> Callable[Given, Answer]:
    """An argument that its annotation rules out, and a lack of memory, become GalaxyErrors."""
    signature = inspect.signature(function)

    @wraps(function)
    def guarded(*listed: Given.args, **named: Given.kwargs) -> Answer:
        try:
            given = signature.bind(*listed, **named).arguments
        except TypeError as error:
            raise SpecError(f"{function.__name__}(): {error}.") from None
        for name, value in given.items():
            _check(function.__name__, signature.parameters[name], value)
        with memory.shortage_as_error(), jobs.in_a_job():
            return function(*listed, **named)

    return guarded


def _check(function: str, parameter: inspect.Parameter, value: object) -> None:
    hint = parameter.annotation
    members = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    kinds = [get_origin(member) or member for member in members]
    # Hints in quotes name types that are slow to import. Their functions check those arguments themselves.
    if hint in (Any, parameter.empty) or not all(isinstance(kind, type) for kind in kinds):
        return
    means_nothing = value is None and parameter.default == ()
    if not (means_nothing or isinstance(value, tuple(_WIDER.get(kind, kind) for kind in kinds))):
        message = tr(
            "{function}() takes {argument} as {wanted}, not as {given}.",
            function=function,
            argument=parameter.name,
            wanted=" | ".join(kind.__name__ for kind in kinds),
            given=type(value).__name__,
        )
        raise SpecError(message)
