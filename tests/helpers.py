"""Small builders that many tests share."""

import json

import numpy as np

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind, Role


def table(target="last", weights=None, **columns):
    """Columns of numbers are numeric, and columns of texts nominal, in order of appearance. None is missing."""
    class_name = list(columns)[-1] if target == "last" else target
    pairs = []
    for name, values in columns.items():
        role = Role.CLASS if name == class_name else Role.INPUT
        if any(isinstance(value, str) for value in values):
            codes = {label: code for code, label in enumerate(dict.fromkeys(v for v in values if v is not None))}
            labels = tuple(str(label) for label in codes)
            pairs.append((Attribute(name, Kind.NOMINAL, labels, role), [codes.get(value, -1) for value in values]))
        else:
            pairs.append((Attribute(name, role=role), np.array(values, float)))
    return Dataset.of(pairs, name="table", weights=weights)


def mixed(rows=60, numeric=3, nominal=2, classes=3, missing=0.0, seed=0):
    """Inputs that say something of the class, which is numeric if `classes` is 0."""
    random = np.random.default_rng(seed)
    hidden = random.normal(size=rows)
    pairs = []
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


def weka_reference(shared):
    """WEKA's results, by file name."""
    lines = (shared / "reference" / "weka.jsonl").read_text(encoding="utf-8").splitlines()
    return {entry["file"]: entry for entry in map(json.loads, lines)}
