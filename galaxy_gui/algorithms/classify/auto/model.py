"""The model that `auto` chose, with what it tried and why the winner won."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from galaxy_gui.core.data.cells import json_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, Metric, TableView, TextView, View
from galaxy_gui.core.wording import aligned, sentences
from galaxy_gui.core.wrapping import WrappingModel
from galaxy_gui.evaluation.measures import MEASURES, measure_title

_FATES = {
    "": mark("adds nothing"),
    "poor": mark("dropped: clearly worse"),
    "no-time": mark("dropped: no time left"),
    "slow": mark("cut off: no time left"),
    "failed": mark("failed on these rows"),
}


@stored("auto-entry")
@dataclass(frozen=True, kw_only=True)
class Entry:
    """A candidate, its `result` on the inner `folds` that it finished, the `best` of any there, and its `share`."""

    spec: str
    result: float
    best: float
    folds: int
    share: float
    fate: str

    def __post_init__(self) -> None:
        if self.fate not in _FATES:
            raise ValueError("an unknown fate")

    @property
    def outcome(self) -> str:
        return tr("{share} of the winner", share=f"{self.share:.0%}") if self.share else tr(_FATES[self.fate])


def tried_table(tried: Sequence[Entry], measure: str, style: str, caption: str = "") -> TableView:
    columns = (
        Column(tr("Outcome"), [each.outcome for each in tried], is_text=True),
        Column(measure, [each.result for each in tried], style),
        Column(tr("Best there"), [each.best for each in tried], style, tr("The best candidate's, on the same folds.")),
        Column(tr("Folds"), [each.folds for each in tried]),
        Column(tr("Candidate"), [each.spec for each in tried], is_text=True, wraps=True),
    )
    members = tuple(row for row, each in enumerate(tried) if each.share)
    return TableView(key="candidates", title=tr("What was tried"), caption=caption, columns=columns, emphasised=members)


@stored("auto")
@dataclass(frozen=True, kw_only=True, eq=False)
class AutoModel(WrappingModel):
    """`inner` is the model of the spec `winner`, whose `result` by the `measure` is from the inner folds."""

    winner: str
    measure: str
    label: str
    result: float
    tried: tuple[Entry, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.measure not in MEASURES or not all(isinstance(each, Entry) for each in self.tried):
            raise ValueError("an unknown measure, or no list of candidates")

    def facts(self) -> dict[str, Any]:
        tried = [
            asdict(each) | {"result": json_number(each.result), "best": json_number(each.best)} for each in self.tried
        ]
        return super().facts() | {"winner": self.winner, "inner_result": json_number(self.result), "tried": tried}

    def _why(self) -> str:
        if not self.tried:
            return ""
        measure, members = MEASURES[self.measure], sum(each.share > 0 for each in self.tried)
        best = self.tried[0].best
        figures = {"own": Metric("", self.result, measure.style).text, "best": Metric("", best, measure.style).text}
        return sentences(
            tr_n("{n} candidate was tried.", "{n} candidates were tried.", len(self.tried)),
            tr("The winner blends the {count} that together lost least on rows that they had not seen.", count=members)
            if members > 1
            else tr("One of them won alone, on rows that it had not seen."),
            tr(
                "{measure}: {own} for the winner, and {best} for the best single candidate.",
                measure=measure_title(self.measure, self.label),
                **figures,
            ),
            tr("These inner scores chose the winner, so they flatter it. Go by the run's own test."),
        )

    def _table(self) -> TableView:
        title, style = measure_title(self.measure, self.label), MEASURES[self.measure].style
        return tried_table(self.tried, title, style, self._why())

    def text(self) -> str:
        texts = self._table().texts()
        table = aligned(texts, (0, len(texts[0]) - 1)) if self.tried else ""
        return "\n\n".join(filter(None, [f"{tr('Winner')}: {self.winner}", self._why(), table, self.inner.text()]))

    def views(self, data: Dataset) -> tuple[View, ...]:
        winner = TextView(key="winner", title=tr("Winner"), text=self.winner)
        return *([self._table()] if self.tried else []), winner, *super().views(data)
