"""How WEKA sets a network up: its inputs, and the order in which it draws the starting weights."""

from dataclasses import replace

import numpy as np

from galaxy_gui.algorithms.classify.networks.network import Network
from galaxy_gui.algorithms.encoding import NUMBER, Encoding, label_counts
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.sampling.java_random import JavaRandom

_ENDLESS = 1e300


def weka_encoding(data: Dataset, normalize: bool) -> Encoding:
    """Every label is scaled like a number, so an input that never varies is 0. A missing value is 0 too."""
    encoding = Encoding.of(data, "range" if normalize else "none")
    if normalize:
        # A share that rounding has kept from 1 is 1 all the same.
        shares = encoding.means.round(12)
        constant = (encoding.codes != NUMBER) & ((shares == 0) | (shares == 1))
    else:
        shares, constant = np.ones(len(encoding)), data.schema.derived(label_counts)[encoding.sources] == 1
    centres = np.where(constant, shares, encoding.centres)
    scales = np.where(constant, 1.0, encoding.scales)
    for column in np.flatnonzero(normalize & (centres == 0) & (scales == 1)):
        # An attribute with no training value has no range, and stays at 0 whatever is asked.
        if data.missing(int(encoding.sources[column])).all():
            scales[column] = _ENDLESS
    return replace(encoding, means=centres, centres=centres, scales=scales)


def draw_weights(network: Network, random: JavaRandom) -> None:
    """Fill the network with weights between −0.05 and 0.05."""
    matrices = [network.matrix(layer) for layer in range(1, len(network.sizes))]
    ends = matrices if len(matrices) == 1 else [matrices[0], matrices[-1]]

    def drawn(part: Floats) -> Floats:
        return random.doubles(part.size).reshape(part.shape) * 0.1 - 0.05

    for matrix in reversed(ends):
        matrix[:, -1] = drawn(matrix[:, -1])
    # Between hidden layers it goes neuron by neuron, the bias first; at either end, source by source.
    for matrix in matrices[1:-1]:
        matrix[:] = np.roll(drawn(matrix), -1, axis=1)
    for matrix in ends:
        matrix[:, :-1] = drawn(matrix[:, :-1].T).T
