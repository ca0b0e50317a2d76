"""Naive Bayes at the board: counts, factors and their product."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.naive_bayes.estimates import Estimate, KernelCurves, LabelCounts, Product
from galaxy_gui.algorithms.classify.naive_bayes.kernels import LEAST_DENSITY
from galaxy_gui.algorithms.classify.naive_bayes.probabilities import Probabilities
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.views import Column, TableView, Working, WorkingStep
from galaxy_gui.core.wording import label_test, sentences

_MOST_CLASSES = 10
_LARGEST_DENOMINATOR = 10_000


def of_model(model: Probabilities) -> Working:
    labels, shown = model.schema.target.labels, model.by_input(showing.MOST_STEPS)
    priors = (f"P({label}) = {quotient(model.classes, code, 0)}" for code, label in enumerate(labels))
    text = tr("A class's prior is its share of the training rows.")
    if laplace := model.classes.laplace:
        smoothing = tr("Laplace smoothing adds {k} to every count, here and below.", k=short_number(laplace))
        text = sentences(text, smoothing)
    steps = [WorkingStep(tr("Priors"), text, showing.bounded(priors, len(labels)))]
    steps += [_estimate_step(model.schema[index], estimate, labels) for index, estimate in shown]
    return Working(
        key="working",
        title=tr("What naive Bayes counted"),
        caption=sentences(
            showing.shown_part(
                len(shown), len(model.estimates), tr("The first {shown} of {total} attributes are shown.")
            ),
            showing.shown_part(_MOST_CLASSES, len(labels), tr("The first {shown} of {total} classes are shown.")),
        ),
        steps=tuple(steps),
        answer=tuple(model.prior),
    )


def _estimate_step(attribute: Attribute, estimate: Estimate, classes: tuple[str, ...]) -> WorkingStep:
    classes = classes[:_MOST_CLASSES]
    if isinstance(estimate, LabelCounts):
        labels = attribute.labels[: showing.MOST_LINES]
        text = sentences(
            tr("The share of each label within each class. Rows where it is missing are not counted."),
            showing.shown_part(
                len(labels), len(attribute.labels), tr("The first {shown} of {total} labels are shown.")
            ),
        )
        cells = [[quotient(estimate, label, code) for label in range(len(labels))] for code in range(len(classes))]
        columns = (Column(attribute.name, labels), *map(Column, classes, cells))
    elif isinstance(estimate, KernelCurves):
        text = tr(
            "Values are rounded to steps of {step}, and a narrow normal curve, a kernel, stands at each. Its deviation "
            "is the class's range divided by the square root of its rows, and at least a sixth of a step.",
            step=short_number(estimate.step),
        )
        columns = (
            Column(tr("Class"), classes),
            Column(tr("Rows"), estimate.weights[: len(classes)]),
            Column(tr("Kernels"), np.diff(estimate.starts)[: len(classes)]),
            Column(tr("Deviation σ"), estimate.deviations[: len(classes)]),
        )
    else:
        text = tr(
            "A normal curve for each class. Values are first rounded to steps of {step}, the mean gap between "
            "distinct values, and a deviation is at least a sixth of a step.",
            step=short_number(estimate.step),
        )
        columns = (
            Column(tr("Class"), classes),
            Column(tr("Rows"), estimate.weights[: len(classes)]),
            Column(tr("Mean μ"), estimate.means[: len(classes)]),
            Column(tr("Deviation σ"), estimate.deviations[: len(classes)]),
        )
    return WorkingStep(attribute.name, text, views=(TableView(key="counts", title="", columns=columns),))


def quotient(counts: LabelCounts, label: int, code: int) -> str:
    count, total = counts.counts[label, code], counts.counts[:, code].sum()
    k, labels, result = (
        short_number(counts.laplace),
        len(counts.counts),
        short_number(counts.probabilities[label, code]),
    )
    if counts.laplace:
        return f"({short_number(count)} + {k}) / ({short_number(total)} + {labels} × {k}) = {result}"
    return f"{short_number(count)}/{short_number(total)} = {result}" if total else f"1/{labels} = {result}"


def of_row(model: Probabilities, row: Dataset) -> Working:
    labels, product = model.schema.target.labels, model.product(row.take([0]))
    scores = product.shares(model.prior)[0]
    known = [(index, estimate) for index, estimate in model.by_input() if not row.missing(index)[0]]
    codes = likeliest(scores)
    steps = [_class_step(model, row, known, code, product) for code in codes]
    steps.append(answer_step(model.schema.target, product, scores))
    has_numbers = any(not isinstance(estimate, LabelCounts) for _, estimate in known)
    density = tr(
        "A number's factor is a density: the area under the class's normal curve over the step that holds the "
        "value, divided by the step. Φ is the standard normal distribution function."
    )
    caption = sentences(
        tr("For each class, its prior is multiplied by a factor for each attribute."),
        tr("Missing values give no factor.") if len(known) < len(model.estimates) else "",
        density if has_numbers and model.estimates.kernels is None else "",
        showing.shown_part(len(codes), len(labels), tr("The likeliest {shown} of {total} classes are shown.")),
    )
    return Working(
        key="row", title=tr("How naive Bayes answers"), caption=caption, steps=tuple(steps), answer=tuple(scores)
    )


def likeliest(scores: Floats) -> list[int]:
    """The classes whose working is shown, in their own order."""
    return sorted(np.argsort(-scores, kind="stable")[:_MOST_CLASSES].tolist())


def answer_step(target: Attribute, product: Product, scores: Floats) -> WorkingStep:
    """From one row's products to its probabilities."""
    labels, codes = target.labels, likeliest(scores)
    if product.digits.any():
        products = [_exactly(product, code) for code in range(len(labels))]
        total = showing.chain([_product_text(value) for value in products])
        text = tr("Each product is divided by the sum of them all. The largest wins.")
        formulas = tuple(
            f"P({labels[code]}) = {_product_text(products[code])} / ({total}) = {_with_fraction(scores[code])}"
            for code in codes
        )
    else:
        text = tr("Every product is 0, so the priors decide. Laplace smoothing would prevent this.")
        formulas = tuple(f"P({labels[code]}) = {short_number(scores[code])}" for code in codes)
    return showing.answer_step(target, float(scores.argmax()), text, formulas)


def multiplication(factors: Sequence[str], product: Product, code: int) -> str:
    """The line that multiplies a class's factors."""
    result = _exactly(product, code)
    text = _with_fraction(float(result)) if 1e-6 < result < 1 else _product_text(result)
    return f"{showing.chain(factors, '×')} = {text}"


def _class_step(
    model: Probabilities, row: Dataset, known: list[tuple[int, Estimate]], code: int, product: Product
) -> WorkingStep:
    labels = model.schema.target.labels
    shown = [*known[: showing.MOST_LINES], *known[showing.MOST_LINES :][-1:]]
    values = [estimate.factors(row.column(index)[:1])[code, 0] for index, estimate in shown]
    lines = (
        f"P({label_test(row.schema[index].name, showing.row_value_text(row, index))} | {labels[code]}) = "
        + _factor_text(estimate, row.column(index)[0], code, value)
        for (index, estimate), value in zip(shown, values, strict=True)
    )
    formulas = (
        f"P({labels[code]}) = {quotient(model.classes, code, 0)}",
        *showing.bounded(lines, len(known)),
        multiplication([short_number(value) for value in (model.prior[code], *values)], product, code),
    )
    return WorkingStep(label_test(model.schema.target.name, labels[code]), formulas=formulas)


def _factor_text(estimate: Estimate, value: float, code: int, factor: float) -> str:
    if isinstance(estimate, LabelCounts):
        return quotient(estimate, int(value), code)
    if factor <= LEAST_DENSITY:
        return tr("{least}, the least allowed", least=short_number(factor))
    centre = np.rint(value / estimate.step) * estimate.step
    if isinstance(estimate, KernelCurves):
        return tr(
            "the mean of the kernels (σ = {deviation}) at {value} = {density}",
            deviation=short_number(estimate.deviations[code]),
            value=short_number(centre),
            density=short_number(factor),
        )
    high, low = (short_number(centre + side * estimate.step / 2) for side in (1, -1))
    standard = f"− {showing.operand(estimate.means[code])}) / {short_number(estimate.deviations[code])})"
    return f"[Φ(({high} {standard} − Φ(({low} {standard}] / {short_number(estimate.step)} = {short_number(factor)}"


def _exactly(product: Product, code: int) -> Decimal:
    """A product of many factors may be too small for a float."""
    return Decimal(product.digits[code, 0]) * Decimal(2) ** int(product.shifts[code, 0])


def _product_text(value: Decimal) -> str:
    return short_number(float(value)) if not value or 1e-300 < value < 1e300 else f"{value:.3e}"


def _with_fraction(value: float) -> str:
    """Also as a simple fraction, where it is one."""
    fraction = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    is_simple = fraction.denominator > 1 and math.isclose(fraction, value, rel_tol=1e-14)
    return f"{fraction} = {short_number(value)}" if is_simple else short_number(value)
