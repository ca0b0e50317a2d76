"""A linear model as an equation."""

from collections.abc import Iterable

from galaxy_gui.core.data.cells import short_number


def equation(output: str, names: Iterable[str], coefficients: Iterable[float], intercept: float) -> list[str]:
    """The left side, and then a term a line."""
    terms = [*((value, f" × {name}") for name, value in zip(names, coefficients, strict=True)), (intercept, "")]
    (first, factor), *rest = terms
    signed = (f"{'−' if value < 0 else '+'} {short_number(abs(value))}{factor}" for value, factor in rest)
    return [f"{output} =", f"{'−' if first < 0 else ''}{short_number(abs(first))}{factor}", *signed]
