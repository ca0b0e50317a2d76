"""Shapley values as pictures: a waterfall for one row, and a summary of many."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.shapley.exact import Scale
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.data.cells import readable_number, short_cell_text
from galaxy_gui.core.dataset import Dataset, is_missing
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.core.views import Axis, Column, Guide, PlotView, Points, TableView, View, Waterfall
from galaxy_gui.core.wording import label_test, sentences

_MOST_BARS, _MOST_LANES, _MOST_LABELS = 8, 12, 15
_LONGEST_VALUE = 40
_SWARM_BINS, _MOST_SHADED_LABELS = 80, 6


@dataclass(frozen=True, eq=False)
class Reasons:
    """For each of `rows`, `base` plus its `shares` of the attributes `names` is its answer on the `scale`.

    For a class of labels, they are the reasons for the label `code`. `method` says how they were found.
    """

    rows: Dataset
    names: tuple[str, ...]
    base: float
    shares: Floats
    target: Attribute
    code: int
    scale: Scale
    method: str

    @property
    def measure(self) -> str:
        """What they add up to."""
        if self.scale is Scale.OUTPUT:
            return tr("Output for {label}", label=self._label)
        if self.scale is not Scale.LOG_ODDS:
            return answer_title(self.target, self.code)
        if len(self.target.labels) == 2:
            return tr("Log-odds of {label}", label=self._label)
        return tr("Log-odds of {label} against the other classes, on average", label=self._label)

    @property
    def _label(self) -> str:
        return label_test(self.target.name, self.target.labels[self.code])

    def ranked(self) -> tuple[Rows, Floats]:
        """The attributes that play a part, the greatest first, and the mean size of each one's shares."""
        sizes = np.abs(self.shares).mean(axis=0)
        order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 1e-12 * sizes.max(initial=0))]
        return order, sizes[order]


def answer_title(target: Attribute, code: int) -> str:
    if not target.is_categorical:
        return tr("Predicted {name}", name=target.name)
    return tr("Probability of {label}", label=label_test(target.name, target.labels[code]))


def answer_text(attribute: Attribute, value: float) -> str:
    is_number = attribute.kind is Kind.NUMERIC and not attribute.is_time and not np.isnan(value)
    return readable_number(value) if is_number else short_cell_text(attribute, value)


def _rounded_text(value: float, size: float, sign: str = "") -> str:
    """With the decimals that give three figures of a number of this size."""
    if not 1e-6 < size < 1e12:
        return f"{value:{sign}.3g}"
    return f"{value:{sign}z.{max(2 - int(np.floor(np.log10(size))), 0)}f}"


def _value_name(attribute: Attribute, value: float) -> str:
    text = answer_text(attribute, value)
    return label_test(attribute.name, text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 1] + "…")


def row_views(reasons: Reasons, title: str, remark: str) -> tuple[View, ...]:
    """The waterfall of the first row, and its table."""
    from scipy.special import expit

    order, row = reasons.ranked()[0], reasons.rows
    names = [_value_name(row.schema[name], row.column(name)[0]) for name in map(reasons.names.__getitem__, order)]
    shares, answer = reasons.shares[0, order], reasons.base + reasons.shares[0].sum()
    changes, labels = shares, names
    if len(shares) > _MOST_BARS + 1:
        changes = np.append(shares[:_MOST_BARS], shares[_MOST_BARS:].sum())
        labels = [*names[:_MOST_BARS], tr_n("{n} other", "{n} others", len(shares) - _MOST_BARS)]
    size = float(np.abs(changes).max(initial=0)) or abs(answer)

    def total(value: float) -> str:
        has_odds = reasons.scale is Scale.LOG_ODDS and len(reasons.target.labels) == 2
        return _rounded_text(value, size) + (f"  (p = {expit(value):.3f})" if has_odds else "")

    texts = (total(reasons.base), *(_rounded_text(change, size, "+") for change in changes), total(answer))
    caption, first, last = sentences(remark, reasons.method), tr("Average row"), tr("This row")
    plot = PlotView(
        key="waterfall",
        title=title,
        caption=caption,
        x=Axis(reasons.measure),
        y=Axis("", labels=(first, *labels, last), inverted=True),
        layers=(Waterfall(start=reasons.base, changes=changes, texts=texts, names=_directions(reasons)),),
    )
    columns = (
        Column(tr("Reason"), [first, *names, last], is_text=True),
        Column(reasons.measure, np.r_[reasons.base, shares, answer]),
    )
    table = TableView(
        key="waterfall-table", title=tr("As a table"), caption=caption, columns=columns, emphasised=(len(names) + 1,)
    )
    return plot, table


def _directions(reasons: Reasons) -> tuple[str, str]:
    """What a rise and a fall speak for. Of two classes, the axis may be of the one that was not answered."""
    if len(labels := reasons.target.labels) != 2:
        return "", ""
    return tr("for {label}", label=labels[reasons.code]), tr("for {label}", label=labels[1 - reasons.code])


def summary_views(reasons: Reasons, remark: str) -> tuple[View, ...]:
    """A dot for each row and attribute; the attributes' mean effects as bars; and those as a table."""
    order, sizes = reasons.ranked()
    names, measure = [reasons.names[at] for at in order], tr("Mean size of the effect")
    caption = sentences(remark, reasons.method)
    columns = (
        Column(tr("Attribute"), names, is_text=True),
        Column(measure, sizes),
        Column(tr("Greatest fall"), reasons.shares[:, order].min(axis=0).clip(max=0)),
        Column(tr("Greatest rise"), reasons.shares[:, order].max(axis=0).clip(min=0)),
    )
    return (
        _swarm(reasons, order, caption),
        showing.ranked_bars("reason-sizes", measure, reasons.measure, names, sizes, caption),
        TableView(key="reasons-table", title=tr("As a table"), caption=caption, columns=columns),
    )


def _swarm(reasons: Reasons, order: Rows, caption: str) -> PlotView:
    rows, shown = reasons.rows, [reasons.names[at] for at in order[:_MOST_LANES]]
    shares = reasons.shares[:, order[:_MOST_LANES]].T
    lanes = [_shaded(rows.schema[name], rows.column(name), own) for name, own in zip(shown, shares, strict=True)]

    def describe(point: int) -> str:
        name = shown[point // len(rows)]
        return _value_name(rows.schema[name], rows.column(name)[point % len(rows)])

    points = Points(
        x=shares.ravel(),
        y=_spread_out(shares).ravel(),
        shades=np.ravel([shades for _, shades in lanes]),
        shade_title=tr("Low or no (0) to high or yes (1)"),
        row_ids=np.tile(rows.row_ids, len(shown)),
        describe=describe,
    )
    cut = showing.shown_part(len(shown), len(order), tr("The top {shown} of {total} are shown."))
    return PlotView(
        key="reasons",
        title=tr("Each row's reasons"),
        caption=sentences(cut, caption),
        x=_effect_axis(reasons),
        y=Axis("", labels=tuple(name for name, _ in lanes), inverted=True),
        layers=(Guide(x=0), points),
    )


def _effect_axis(reasons: Reasons) -> Axis:
    return Axis(tr("Effect on: {measure}", measure=reasons.measure))


def _shaded(attribute: Attribute, values: Array, shares: Floats) -> tuple[str, Floats]:
    """A lane's name and shades: a value's rank from 0 to 1, or whether the row has the label of most effect."""
    known = ~is_missing(values)
    has_many = attribute.kind is Kind.NOMINAL and len(attribute.labels) > _MOST_SHADED_LABELS
    if has_many or attribute.kind is Kind.TEXT or not known.any():
        return attribute.name, np.full(len(values), np.nan)
    if attribute.kind is Kind.NOMINAL:
        totals = np.bincount(values[known], shares[known])
        code = int((totals if len(attribute.labels) == 2 else abs(totals)).argmax())
        return _value_name(attribute, code), np.where(known, values == code, np.nan)
    ordered = np.sort(values[known])
    ranks = np.where(known, ordered.searchsorted(values) + ordered.searchsorted(values, "right"), np.nan)
    return attribute.name, (ranks - np.nanmin(ranks)) / (np.nanmax(ranks) - np.nanmin(ranks) or 1)


def _spread_out(lanes: Sequence[Floats] | Floats) -> Floats:
    """A place across its lane for each dot, so that a lane is thickest where its dots are densest."""
    edges = np.histogram_bin_edges(np.concatenate([np.empty(0), *lanes]), _SWARM_BINS)
    random, places = np.random.default_rng(0), [np.empty(0)]
    for lane, values in enumerate(lanes):
        bins = np.digitize(values, edges)
        crowds = np.bincount(bins)[bins]
        places.append(lane + random.uniform(-0.36, 0.36, len(values)) * np.sqrt(crowds / crowds.max()))
    return np.concatenate(places)


def attribute_view(reasons: Reasons, name: str, remark: str) -> View:
    """An attribute's share in each row against its value."""
    rows, shares, caption = (
        reasons.rows,
        reasons.shares[:, reasons.names.index(name)],
        sentences(remark, reasons.method),
    )
    attribute, values = rows.schema[name], rows.column(name)
    x, y = Axis.of(attribute), _effect_axis(reasons)
    points = Points(x=values.astype(float), y=shares, colour=0, row_ids=rows.row_ids)
    if attribute.is_coded:
        codes, cut = commonest_labels(values)
        groups = [np.flatnonzero(values == code) for code in codes]
        kept = np.concatenate([np.empty(0, np.int64), *groups])
        points = Points(
            x=shares[kept], y=_spread_out([shares[each] for each in groups]), colour=0, row_ids=rows.row_ids[kept]
        )
        x, y = y, Axis(name, labels=tuple(attribute.labels[code] for code in codes), inverted=True)
        caption = sentences(cut, caption)
    zero = Guide(x=0) if attribute.is_coded else Guide(y=0)
    title = tr("Effect in each row: {name}", name=name)
    return PlotView(key="effects", title=title, caption=caption, x=x, y=y, layers=(zero, points))


def commonest_labels(codes: Array) -> tuple[Rows, str]:
    """The few that a picture has room for, in their own order, and a sentence if there are others."""
    seen, counts = np.unique(codes[codes >= 0], return_counts=True)
    kept = np.sort(seen[np.argsort(-counts, kind="stable")[:_MOST_LABELS]])
    return kept, showing.shown_part(len(kept), len(seen), tr("The commonest {shown} of {total} labels are shown."))
