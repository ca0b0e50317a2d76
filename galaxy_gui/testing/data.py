"""Small data sets for the checks."""

from typing import Any

import numpy as np

from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.sparse import sparse_form
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind, Role


def table(target: str | None = "last", weights: Any = None, **columns: Any) -> Dataset:
    """Columns of numbers are numeric, and columns of texts nominal, in order of appearance. None is missing."""
    class_name = list(columns)[-1] if target == "last" else target
    pairs: list[tuple[Attribute, Any]] = []
    for name, values in columns.items():
        role = Role.CLASS if name == class_name else Role.INPUT
        if any(isinstance(value, str) for value in values):
            codes = {label: code for code, label in enumerate(dict.fromkeys(v for v in values if v is not None))}
            labels = tuple(str(label) for label in codes)
            pairs.append((Attribute(name, Kind.NOMINAL, labels, role), [codes.get(value, -1) for value in values]))
        else:
            pairs.append((Attribute(name, role=role), np.array(values, float)))
    return Dataset.of(pairs, name="table", weights=weights)


def mixed(
    rows: int = 60, numeric: int = 3, nominal: int = 2, classes: int = 3, missing: float = 0.0, seed: int = 0
) -> Dataset:
    """Inputs that say something of the class, which is numeric if `classes` is 0."""
    random = np.random.default_rng(seed)
    hidden = random.normal(size=rows)
    pairs: list[tuple[Attribute, Any]] = []
    for number in range(numeric):
        values = np.round(hidden * (number + 1) + random.normal(size=rows), 3)
        pairs.append((Attribute(f"x{number}"), np.where(random.random(rows) < missing, np.nan, values)))
    for number in range(nominal):
        codes = np.digitize(hidden + random.normal(size=rows), [-0.6, 0.6])
        attribute = Attribute(f"c{number}", Kind.NOMINAL, ("low", "mid", "high"))
        pairs.append((attribute, np.where(random.random(rows) < missing, -1, codes)))
    if classes:
        labels = tuple(f"class{code}" for code in range(classes))
        pairs.append(
            (Attribute("y", Kind.NOMINAL, labels, Role.CLASS), hidden.argsort().argsort() * classes // max(rows, 1))
        )
    else:
        pairs.append((Attribute("y", role=Role.CLASS), 3 * hidden + 1))
    return Dataset.of(pairs, name="mixed")


def awkward_data(numeric_class: bool = False, nominal_only: bool = False, classes: int = 3) -> dict[str, Dataset]:
    """Data at the edges, by name."""
    y: list[Any] = [1.0, 2.0, 4.0] * 4 if numeric_class else ["a", "b", "c"][:classes] * (12 // classes)
    x = np.arange(12.0)
    plain = mixed(12, numeric=0 if nominal_only else 2, classes=0 if numeric_class else classes)
    return {
        "no rows": plain.take([]),
        "one row": plain.take([0]),
        "two rows": plain.take([0, 1]),
        "one class": table(x=["p", "q"] * 6 if nominal_only else x, y=[y[0]] * 12),
        "only a class": table(y=y),
        "constant": table(x=["p" if nominal_only else 5.0] * 12, z=["k"] * 12, y=y),
        "all missing": table(x=[None] * 12, z=["k", *[None] * 11], y=y),
        "classes missing": table(x=["p", "q"] * 6 if nominal_only else x, y=[*y[:6], *[None] * 6]),
        "infinite": table(x=[np.inf, -np.inf, *x[2:]], y=y),
        "tiny": table(x=x * 1e-12, y=y),
        "huge": table(x=x * 1e12, y=y),
        "offset": table(x=x / 10 + 1e9, y=y),
        "duplicates": plain.take([0, 1] * 6),
        "weighted": plain.replace(weights=np.array([0, 0.5, 3] * 4)),
        "markup": table("last", None, **{"<b>a&b</b> {x}": ["<0", "=1+1", "ż" * 300] * 4, "目标 {0}": y}),
    }


def mixed_for(accepts: Capabilities, rows: int = 60, classes: int = 3) -> Dataset:
    """With every kind of input that the capabilities allow."""
    data = mixed(
        rows, 3 * accepts.numeric_inputs, 2 * accepts.categorical_inputs, classes, 0.1 * accepts.missing_inputs
    )
    numbers = () if accepts.negative_inputs else data.schema.numeric_inputs.tolist()
    return data.with_values((index, abs(data.column(index))) for index in numbers)


def awkward_data_for(accepts: Capabilities, numeric_class: bool = False, classes: int = 3) -> dict[str, Dataset]:
    """A method for numbers alone would refuse many of the sets for their categories, so only one keeps those."""
    sets = awkward_data(numeric_class, not accepts.numeric_inputs, classes)
    if accepts.categorical_inputs:
        return sets
    return {
        name: data
        if name == "markup"
        else data.with_columns(pair for pair in data.items() if pair[0].role is Role.CLASS or not pair[0].is_coded)
        for name, data in sets.items()
    }


def allows(accepts: Capabilities, data: Dataset) -> bool:
    """Whether the capabilities allow these inputs. Worked out apart from their own checks, which are under test."""
    inputs = [(data.schema[index].is_coded, data.column(index)) for index in data.schema.inputs]
    labels, numbers = ([column for coded, column in inputs if coded == wanted] for wanted in (True, False))
    has_gaps = any((column < 0).any() for column in labels) or any(np.isnan(column).any() for column in numbers)
    demands = [
        (not inputs, not accepts.needs_inputs),
        (labels, accepts.categorical_inputs),
        (numbers, accepts.numeric_inputs),
        (has_gaps, accepts.missing_inputs),
        (any(np.isinf(column).any() for column in numbers), accepts.infinite_inputs),
        (any((column < 0).any() for column in numbers), accepts.negative_inputs),
        (data.is_weighted, accepts.row_weights),
    ]
    return len(data) > 0 and all(allowed for present, allowed in demands if present)


def identifiers(rows: int) -> tuple[Attribute, Any]:
    return Attribute("id", Kind.TEXT, tuple(f"r{row}" for row in range(rows)), Role.IDENTIFIER), np.arange(rows)


def sparse_and_plain(data: Dataset) -> tuple[Dataset, Dataset]:
    """The data with most values of its inputs set to 0, held in each way."""
    pairs = [
        (
            attribute,
            np.where((np.arange(len(data)) + place) % 5 == 0, column, 0) if attribute.role is Role.INPUT else column,
        )
        for place, (attribute, column) in enumerate(data.items())
    ]
    sparse = data.with_columns((a, sparse_form(c) if a.role is Role.INPUT else c) for a, c in pairs)
    assert sparse.is_sparse.any(), "the data has no input to hold sparse"
    return sparse, data.with_columns(pairs)


def a_fold(data: Dataset) -> Dataset:
    """Every other row, and some repeats."""
    return data.take([*range(0, len(data), 2), 4, 4, 1])
