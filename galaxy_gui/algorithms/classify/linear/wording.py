"""A linear model as an equation."""

from collections.abc import Iterable, Sequence

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number


def equation(output: str, names: Iterable[str], coefficients: Iterable[float], intercept: float) -> list[str]:
    """The left side, and then a term a line."""
    terms = [*((value, f" × {name}") for name, value in zip(names, coefficients, strict=True)), (intercept, "")]
    (first, factor), *rest = terms
    signed = (f"{'−' if value < 0 else '+'} {short_number(abs(value))}{factor}" for value, factor in rest)
    return [f"{output} =", f"{'−' if first < 0 else ''}{short_number(abs(first))}{factor}", *signed]


def sum_lines(
    names: Sequence[str], coefficients: Floats, values: Floats, intercept: float, answer: float
) -> tuple[str, ...]:
    """The equation worked out for one row: each product that is not 0, and then their sum."""
    products, active = coefficients * values, np.flatnonzero(values)
    lines = (
        f"{names[term]}: {short_number(coefficients[term])} × {showing.operand(values[term])} = "
        f"{short_number(products[term])}"
        for term in active.tolist()
    )
    summed = showing.chain([showing.operand(value) for value in (*products[active], intercept)])
    return (*showing.bounded(lines, len(active)), f"{summed} = {short_number(answer)}")
