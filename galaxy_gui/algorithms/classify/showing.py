"""Small parts that the learners' texts, pictures and workings share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import cell_text, short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.core.views import Axis, Bars, PlotView, TableView, Working, WorkingStep
from galaxy_gui.core.wording import aligned, sentences

MOST_STEPS = 30
MOST_LINES = 40
MOST_TERMS = 12
MOST_BARS = 30


def shown_part(shown: int, total: int, what: str) -> str:
    """A sentence if something is left out. `what` is a translated template with {shown} and {total}."""
    return what.format(shown=shown, total=total) if shown < total else ""


def bounded(lines: Iterable[str], total: int) -> tuple[str, ...]:
    """The first few of `total` lines, and a count of the rest."""
    shown = tuple(line for _, line in zip(range(MOST_LINES), lines, strict=False))
    return (*shown, tr("… and {count} more", count=total - len(shown))) if total > len(shown) else shown


def operand(value: float) -> str:
    """A number that follows an operator."""
    return f"({short_number(value)})" if value < 0 else short_number(value)


def chain(terms: Sequence[str], operator: str = "+") -> str:
    """Terms joined by an operator, with the middle of a long chain left out."""
    return f" {operator} ".join(terms if len(terms) <= MOST_TERMS else [*terms[: MOST_TERMS - 2], "…", terms[-1]])


def table_text(table: TableView) -> str:
    rows = ([column.full_text(row) for column in table.columns] for row in range(len(table)))
    return aligned([[column.heading for column in table.columns], *rows])


def row_value_text(row: Dataset, index: int) -> str:
    return cell_text(row.schema[index], row.column(index)[0])


def number_text(attribute: Attribute, value: float) -> str:
    """A worked-out value of an attribute, with enough figures to place it among offset or tiny values."""
    return cell_text(attribute, value) if attribute.kind is Kind.DATE else f"{value:.12g}"


def answer_step(target: Attribute, answer: float, text: str = "", formulas: tuple[str, ...] = ()) -> WorkingStep:
    shown = target.labels[int(answer)] if target.is_categorical else short_number(answer)
    return WorkingStep(tr("Answer: {name} = {answer}", name=target.name, answer=shown), text, formulas)


def share_formulas(labels: Sequence[str], amounts: Floats, shares: Floats) -> tuple[str, ...]:
    total = short_number(amounts.sum())
    lines = (
        f"P({label}) = {short_number(amount)} / {total} = {short_number(share)}"
        for label, amount, share in zip(labels, amounts, shares, strict=True)
    )
    return bounded(lines, len(labels))


def continued(inner: Working | None, heading: str, step: WorkingStep, title: str, answer: Floats) -> Working:
    """A member's working for a row, and then its wrapper's own `step`.

    The member's answer is no longer the last word, so it gets `heading`. If it has no working, `title` is used.
    """
    if inner is None:
        return Working(key="row", title=title, steps=(step,), answer=tuple(answer))
    *early, last = inner.steps
    return replace(inner, steps=(*early, replace(last, heading=heading), step), answer=tuple(answer))


def ranked_bars(key: str, title: str, measure: str, names: Sequence[str], sizes: Array, caption: str = "") -> PlotView:
    """A bar for each attribute, the longest first."""
    order = np.argsort(-np.abs(sizes), kind="stable")[:MOST_BARS]
    bars = Bars(centres=np.arange(len(order), dtype=float), heights=sizes[order][np.newaxis], horizontal=True)
    return PlotView(
        key=key,
        title=title,
        caption=sentences(caption, shown_part(len(order), len(names), tr("The top {shown} of {total} are shown."))),
        x=Axis(measure),
        y=Axis(tr("Attribute"), labels=tuple(names[position] for position in order), inverted=True),
        layers=(bars,),
    )
