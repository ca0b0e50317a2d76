"""What a lesson puts in place."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """Either a `sample` with its steps and runs, or a `tool`: "matrix", "neighbourhoods" or "bias-variance".

    `typed` is a row for the what-if form, or under "matrix" the tool's starting matrix.
    """

    key: str
    topic: str
    title: str
    text: str
    sample: str = ""
    steps: tuple[str, ...] = ()
    tab: str = "classify"
    specs: tuple[str, ...] = ()
    test: str = "train"
    page: str = "working"
    subject: str = "model"
    study: str = "sweep"
    typed: Mapping[str, str] = field(default_factory=dict)
    tool: str = ""
