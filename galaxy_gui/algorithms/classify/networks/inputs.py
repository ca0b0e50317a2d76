"""Rows as a network's inputs.

Scaled onto -1..1, hundreds of labels would all be -1 at once and drown the rest. So an attribute with many labels keeps
0/1 inputs. These come last, and a row lists only those that are 1, which costs nothing for the others.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.encoding import NUMBER, Encoding, label_counts
from galaxy_gui.core.data.arrays import Codes, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Schema

MOST_SCALED_LABELS = 32
_NONE = -1


class Inputs(NamedTuple):
    """`rows` has the first inputs. If there are more, `lit` lists those that are 1, with the bias. A gap is -1."""

    rows: Floats
    lit: Codes

    @classmethod
    def in_full(cls, rows: Floats) -> "Inputs":
        return cls(rows, np.empty((len(rows), 0), np.int32))


def network_encoding(data: Dataset, normalize: bool) -> Encoding:
    encoding = Encoding.of(data, "range" if normalize else "none")
    plain = data.schema.derived(label_counts)[encoding.sources] > MOST_SCALED_LABELS
    means, centres = np.where(plain, 0.0, [encoding.means, encoding.centres])
    encoding = replace(encoding, means=means, centres=centres, scales=np.where(plain, 1.0, encoding.scales))
    return encoding.only(plain.argsort(kind="stable"))


class InputEncoder:
    """Makes the `Inputs` of an encoding. `first` is the part that is given in full: with `in_full`, all of it."""

    def __init__(self, encoding: Encoding, schema: Schema, in_full: bool = False) -> None:
        sizes = schema.derived(label_counts)
        plain = (encoding.codes != NUMBER) & (encoding.means == 0) & (encoding.centres == 0) & (encoding.scales == 1)
        given = in_full | ~plain | (sizes[encoding.sources] <= MOST_SCALED_LABELS)
        count = int(np.flatnonzero(given).max(initial=-1)) + 1
        self.first, self._bias, self._places = encoding.only(slice(count)), len(encoding), {}
        for source, span in encoding.only(slice(count, None)).spans.items():
            # The extra last place is where the missing code, -1, lands.
            self._places[source] = np.full(sizes[source] + 1, _NONE, np.int32)
            self._places[source][encoding.codes[count:][span]] = count + np.arange(span.start, span.stop)

    @property
    def width(self) -> int:
        """How many inputs count for one row."""
        return len(self.first) + len(self._places)

    def of(self, data: Dataset) -> Inputs:
        if not self._places:
            return Inputs.in_full(self.first.matrix(data))
        lit = [places[data.column(source)] for source, places in self._places.items()]
        return Inputs(self.first.matrix(data), np.column_stack([*lit, np.full(len(data), self._bias, np.int32)]))
