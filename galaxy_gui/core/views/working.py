"""A calculation, step by step."""

from dataclasses import dataclass

from galaxy_gui.core.views.base import View


@dataclass(frozen=True, eq=False)
class WorkingStep:
    """Shown in this order: heading, sentences, formulas with the numbers put in, then tables and charts."""

    heading: str
    text: str = ""
    formulas: tuple[str, ...] = ()
    views: tuple[View, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False)
class Working(View):
    """`answer` holds the final numbers that the steps reach. A `playable` one is shown a step at a time."""

    is_picture = False

    steps: tuple[WorkingStep, ...]
    answer: tuple[float, ...] = ()
    playable: bool = False
