"""A result's views, grouped as the window's tabs show them and built only when asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from galaxy_gui.core.views.base import View


@dataclass(frozen=True)
class Choice:
    """A control above a page. Its value is a position in `options`; with no options it is a switch, 0 or 1.

    While a switch is on, the choices that it `replaces` do not count.
    """

    name: str
    label: str
    options: Sequence[str] = ()
    default: int = 0
    replaces: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False)
class Page:
    """`build` takes each choice by name. Several views are alternatives to pick from, unless `stacked`."""

    key: str
    title: str
    build: Callable[..., Sequence[View]]
    choices: tuple[Choice, ...] = ()
    stacked: bool = False

    def views(self, **chosen: int) -> tuple[View, ...]:
        return tuple(self.build(**{choice.name: choice.default for choice in self.choices} | chosen))
