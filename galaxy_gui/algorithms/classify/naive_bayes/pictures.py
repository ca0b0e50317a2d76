"""A naive Bayes model as text, as a table and as charts."""

from collections.abc import Iterator

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.naive_bayes.estimates import Estimate, KernelCurves, LabelCounts, NormalCurves
from galaxy_gui.algorithms.classify.naive_bayes.probabilities import Probabilities
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.i18n import mark_as, tr
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.views import Axis, Bars, Column, Line, PlotGrid, PlotView, TableView, View
from galaxy_gui.core.wording import aligned, sentences

_MOST_PLOTS = 24
_MOST_CLASSES = 20
_MOST_TEXT_CELLS = 50_000
_KERNEL_POINTS = 601
_CURVE = np.linspace(-4, 4, 81)


def text(model: Probabilities) -> str:
    labels = model.schema.target.labels
    rows = [["", *labels], [tr("Prior"), *map(short_number, model.prior)]]
    remark = tr("Counts include the Laplace smoothing of {laplace}.", laplace=short_number(model.classes.laplace))
    for name, heading, values in _lines(model, as_counts=True):
        if len(rows) * len(labels) > _MOST_TEXT_CELLS:
            remark = sentences(remark, tr("The rest of the model is in its table."))
            break
        rows.append([f"{name}: {heading}", *map(short_number, values)])
    return "\n\n".join([tr("Naive Bayes"), aligned(rows), *_kernel_lists(model), remark])


def _kernel_lists(model: Probabilities) -> Iterator[str]:
    labels = model.schema.target.labels[:_MOST_CLASSES]
    for index, curves in model.by_input(_MOST_PLOTS):
        if isinstance(curves, KernelCurves):
            lines = [tr("Kernels of {name}, as centre (weight):", name=model.schema.names[index])]
            for label, own in zip(labels, map(slice, curves.starts[:-1], curves.starts[1:]), strict=False):
                pairs = zip(curves.centres[own] * curves.step, curves.centre_weights[own], strict=True)
                texts = (f"{short_number(centre)} ({short_number(weight)})" for centre, weight in pairs)
                lines.append(f"  {label}: " + ", ".join(showing.bounded(texts, own.stop - own.start)))
            yield "\n".join(lines)


def _lines(model: Probabilities, as_counts: bool) -> Iterator[tuple[str, str, Floats]]:
    for index, estimate in model.by_input():
        attribute = model.schema[index]
        if isinstance(estimate, LabelCounts):
            table = estimate.counts + estimate.laplace if as_counts else estimate.probabilities
            yield from ((attribute.name, label, row) for label, row in zip(attribute.labels, table, strict=True))
            if as_counts:
                yield attribute.name, tr("[total]"), table.sum(axis=0)
        else:
            if isinstance(estimate, KernelCurves):
                yield attribute.name, tr("kernels"), np.diff(estimate.starts).astype(float)
                yield attribute.name, tr("kernel deviation"), estimate.deviations
            else:
                yield attribute.name, tr("mean"), estimate.means
                yield attribute.name, tr("deviation"), estimate.deviations
            if as_counts:
                yield attribute.name, tr("rows"), estimate.weights
                yield attribute.name, tr(mark_as("rounding", "step")), np.full(len(estimate.means), estimate.step)


def views(model: Probabilities) -> tuple[View, ...]:
    target = model.schema.target
    names, headings, values = zip((target.name, tr("prior"), model.prior), *_lines(model, as_counts=False), strict=True)
    table = TableView(
        key="probabilities",
        title=tr("Probabilities in each class"),
        caption=tr("A label's probability within each class; a number's mean and deviation.")
        if model.estimates.kernels is None
        else tr("A label's probability within each class; how many kernels a number has, and their deviation."),
        columns=(
            Column(tr("Attribute"), names),
            Column(tr("Value"), headings),
            *map(Column, target.labels, np.array(values).T),
        ),
    )
    if not model.estimates:
        return (table,)
    plots = tuple(_plot(model.schema[index], estimate, target) for index, estimate in model.by_input(_MOST_PLOTS))
    caption = sentences(
        tr("The less the classes overlap, the more an attribute says."),
        showing.shown_part(len(plots), len(model.estimates), tr("The first {shown} of {total} attributes are shown.")),
        showing.shown_part(_MOST_CLASSES, len(target.labels), tr("The first {shown} of {total} classes are shown.")),
    )
    return PlotGrid(key="densities", title=tr("Each attribute in each class"), caption=caption, plots=plots), table


def _plot(attribute: Attribute, estimate: Estimate, target: Attribute) -> PlotView:
    classes = target.labels[:_MOST_CLASSES]
    if isinstance(estimate, NormalCurves):
        lines = tuple(_curve(estimate, code, label) for code, label in enumerate(classes) if estimate.weights[code])
        x = Axis.of(attribute)
        return PlotView(key="density", title=attribute.name, x=x, y=Axis(tr("Density")), layers=lines)
    shown = np.sort(np.argsort(-estimate.counts.sum(axis=1), kind="stable")[: showing.MOST_TERMS])
    width = 0.8 / len(classes)
    bars = tuple(
        Bars(
            centres=np.arange(len(shown)) - 0.4 + width * (code + 0.5),
            heights=estimate.probabilities[shown, code][np.newaxis],
            width=width,
            names=(label,),
            colours=(code,),
        )
        for code, label in enumerate(classes)
    )
    part = showing.shown_part(len(shown), len(attribute.labels), tr("The commonest {shown} of {total} labels"))
    x = Axis(part or attribute.name, labels=tuple(attribute.labels[code] for code in shown))
    return PlotView(key="density", title=attribute.name, x=x, y=Axis(tr("Probability")), layers=bars)


def _curve(curves: NormalCurves, code: int, label: str) -> Line:
    """Drawn as if the step were tiny, so that it is smooth."""
    if isinstance(curves, KernelCurves):
        return _kernel_curve(curves, code, label)
    one = slice(code, code + 1)
    fine = NormalCurves(curves.deviations[code] / 1e6, curves.means[one], curves.deviations[one], curves.weights[one])
    x = curves.means[code] + curves.deviations[code] * _CURVE
    return Line(x=x, y=fine.factors(x)[0], name=label, colour=code)


def _kernel_curve(curves: KernelCurves, code: int, label: str) -> Line:
    own, deviation = slice(*curves.starts[code : code + 2]), curves.deviations[code]
    centres, shares = curves.centres[own] * curves.step, curves.centre_weights[own] / curves.weights[code]
    x = np.linspace(centres[0] - 4 * deviation, centres[-1] + 4 * deviation, _KERNEL_POINTS)
    # Each kernel moves to the nearest point, so that the cost does not grow with their number.
    spacing = x[1] - x[0]
    binned = np.histogram(centres, np.append(x, x[-1] + spacing) - spacing / 2, weights=shares)[0]
    bell = np.exp(-(((x - x[len(x) // 2]) / deviation) ** 2) / 2)
    return Line(x=x, y=np.convolve(binned, bell / bell.sum() / spacing, "same"), name=label, colour=code)
