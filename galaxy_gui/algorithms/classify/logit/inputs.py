"""Inputs as WEKA's logistic learners prepare them."""

from dataclasses import replace

import numpy as np

from galaxy_gui.algorithms.encoding import NUMBER, Encoding, label_totals
from galaxy_gui.algorithms.statistics.moments import column_moments
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset


def filled_with_modes(data: Dataset) -> tuple[Encoding, Floats, Floats]:
    """An unscaled encoding in which a missing label is the commonest; and its columns' means and deviations."""
    encoding, total = Encoding.of(data, "standard"), data.weights.sum()
    fills, means, deviations = encoding.means.copy(), encoding.means.copy(), encoding.scales.copy()
    for source, span in encoding.spans.items():
        if (codes := encoding.codes[span])[0] != NUMBER:
            totals = label_totals(data, np.array([source]), data.given_weights)
            mode = totals.argmax()
            totals[mode] += data.weights[data.missing(source)].sum()
            fills[span], means[span] = codes == mode, totals[codes] / totals.sum()
            deviations[span] = np.sqrt(means[span] * (1 - means[span]))
    numbers = encoding.codes == NUMBER
    known = column_moments(data, encoding.sources[numbers])
    # A gap, filled with the mean, adds nothing to the spread.
    deviations[numbers] *= np.where(known.low < known.high, np.sqrt(known.weight / total), 0)
    return replace(encoding.unscaled(), means=fills), means, deviations
