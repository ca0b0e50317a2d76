"""Rows as WEKA's kernel learners see them: means and modes in the gaps, 0/1 columns for labels, and all scaled."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.kernel_machines.function import KernelFunction, dense, squares
from galaxy_gui.algorithms.classify.kernel_machines.model import kept_rows
from galaxy_gui.algorithms.classify.kernel_machines.options import Scaling
from galaxy_gui.algorithms.classify.library.adapter import MOST_LABELS
from galaxy_gui.algorithms.classify.library.model import LARGEST_CELL, ConstantModel, input_matrix
from galaxy_gui.algorithms.encoding import NUMBER, Encoding, is_mostly_zero
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.data.sparse import values_in
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr

# Half of a smaller one could round to 0.
_LEAST_SCALE = 1e-300
_LARGEST_KERNEL = 1e200


@dataclass(frozen=True, eq=False)
class Inputs:
    """`rows` is the matrix of `data`, and may be sparse. A numeric class is `centre` + `scale` × `wanted`."""

    data: Dataset
    encoding: Encoding
    rows: Any
    classes: Rows
    centre: float = 0.0
    scale: float = 1.0

    @property
    def wanted(self) -> Floats:
        return (self.data.target - self.centre) / self.scale

    @property
    def compressed(self) -> Any:
        """The rows as `gram_of` takes them."""
        from scipy.sparse import csr_array

        return csr_array(self.rows).sorted_indices()

    def check_size(self, function: KernelFunction) -> float:
        """Refuse rows on which the kernel is so large that sums of it could overflow. Gives its largest value."""
        longest = self.rows[[int(squares(self.rows).argmax())]]
        if not (largest := float(function.values(longest, longest, squares(longest))[0, 0])) < _LARGEST_KERNEL:
            raise DataError(tr("The kernel's values are too large. Scale the inputs, or lower the degree or gamma."))
        return largest

    def model_fields(self, function: KernelFunction, chosen: Rows) -> dict[str, Any]:
        """Those of a `KernelModel` whose vectors are the chosen rows."""
        shared = {"schema": self.data.schema, "encoding": self.encoding, "classes": self.classes}
        return (
            shared
            | function._asdict()
            | {"vectors": kept_rows(self.rows[chosen]), "row_ids": self.data.row_ids[chosen]}
        )

    def constant_model(self, title: str) -> ConstantModel | None:
        """If the rows leave nothing to learn."""
        data = self.data
        if len(self.encoding) and data.target.min() < data.target.max():
            return None
        sums = class_weights(data) if len(self.classes) else np.array([data.weights @ data.target])
        return ConstantModel(schema=data.schema, title=title, answer=sums / data.weights.sum())


def prepared(data: Dataset, scaling: Scaling) -> Inputs:
    """Every row of `data` must have a class and some weight."""
    encoding = _filling(data)
    if scaling != "none" and len(encoding):
        centres, scales = _scalings(input_matrix(encoding, data, may_be_sparse=scaling == "normalize"), data, scaling)
        encoding = replace(encoding, centres=centres, scales=np.where(scales, scales, 1))
        if scaling == "normalize":
            # A column with no range is 0 in every row, new ones too.
            encoding = encoding.only(scales > 0)
    rows = input_matrix(encoding, data, may_be_sparse=is_mostly_zero(data) and bool(len(encoding)))
    if data.schema.target.is_categorical:
        return Inputs(data, encoding, rows, np.flatnonzero(class_weights(data)))
    centres, scales = _scalings(data.target[:, np.newaxis], data, scaling)
    return Inputs(data, encoding, rows, np.empty(0, np.int64), float(centres[0]), float(scales[0]) or 1.0)


def _filling(data: Dataset) -> Encoding:
    """An unscaled encoding that fills a gap with the mean, or with the most frequent label."""
    encoding = Encoding.of(data, "none", most_labels=MOST_LABELS)
    means = encoding.means.copy()
    for source, span in encoding.spans.items():
        shares = encoding.means[span]
        if encoding.codes[span.start] != NUMBER:
            # Shares that tie may differ in their last digit.
            is_mode = np.arange(len(shares)) == shares.round(12).argmax()
            means[span] = shares.round(12) > 0.5 if len(data.schema[source].labels) == 2 else is_mode
        elif np.isnan(values_in(data.held(source))).any() and (known := ~data.missing(source)).any():
            # The solver's path turns on last digits, so the sum runs row by row, as WEKA's does.
            values, weights = data.column(source)[known].clip(-LARGEST_CELL, LARGEST_CELL), data.weights[known]
            means[span] = np.cumsum(values * weights)[-1] / np.cumsum(weights)[-1]
    return replace(encoding, means=means)


def _scalings(rows: Any, data: Dataset, scaling: Scaling) -> tuple[Floats, Floats]:
    """Each column's centre and scale. The scale of a constant one is 0."""
    centres, scales = np.zeros(rows.shape[1]), np.zeros(rows.shape[1])
    if scaling == "standardize":
        _fill_moments(np.array(rows, order="C"), np.array(data.weights), centres, scales)
    elif scaling == "normalize":
        centres, highs = (dense(ends).ravel() for ends in (rows.min(axis=0), rows.max(axis=0)))
        scales = highs - centres
    return centres, np.where(scales > _LEAST_SCALE, scales, 0)


@kernel
def _fill_moments(rows: Floats, weights: Floats, means: Floats, deviations: Floats) -> None:
    """By Welford's updates, which give WEKA's last digits."""
    for column in range(rows.shape[1]):
        weight = total = mean = spread = 0.0
        for row in range(len(rows)):
            value, gap = rows[row, column], rows[row, column] - mean
            weight += weights[row]
            total += weights[row] * value
            mean += weights[row] * gap / weight
            spread += weights[row] * gap * (value - mean)
        means[column] = total / weight
        deviations[column] = np.sqrt(spread / (weight - 1)) if weight > 1 and spread > 0 else 0.0
