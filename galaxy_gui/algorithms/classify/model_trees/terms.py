"""The numeric terms that M5 makes of the inputs."""

from dataclasses import dataclass, replace

import numpy as np

from galaxy_gui.algorithms.classify.linear.label_order import order_by_mean
from galaxy_gui.algorithms.classify.rules.paths import Test
from galaxy_gui.algorithms.encoding import check_cells
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Rows, code_totals
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored
from galaxy_gui.core.wording import elided

_MOST_LABELS = 12


@stored("model-tree-terms")
@dataclass(frozen=True, kw_only=True, eq=False)
class Terms:
    """A term is a numeric input, or is 1 where an input has one of `labels[start:end]` and else 0.

    An input's labels are in order of their mean class, and each but the first starts a term. A missing value counts
    as the term's entry in `fills`, which comes from the input's mean or mode.
    """

    sources: Rows
    starts: Rows
    ends: Rows
    fills: Floats
    labels: Rows

    @classmethod
    def of(cls, data: Dataset) -> "Terms":
        entries: list[tuple[int, int, int, float]] = []
        labels: list[int] = []
        for index in data.schema.inputs:
            jobs.checkpoint()
            column, known, size = data.column(index), ~data.missing(index), len(data.schema[index].labels)
            if not known.any():
                continue
            if not data.schema.coded[index]:
                # WEKA adds the values up one by one, and the last digit decides some splits.
                entries.append((index, 0, 0, column[known].cumsum()[-1] / known.sum()))
                continue
            mode = int(code_totals(column, size).argmax())
            codes = np.where(known, column, mode)
            sums, counts = np.array([[code_totals(codes, size, each)] for each in (data.target, None)], np.float64)
            order, start = order_by_mean(sums, counts)[0].tolist(), len(labels)
            usual = order.index(mode)
            entries += [(index, start + place, start + size, place <= usual) for place in range(1, size)]
            labels += order
        table = np.array(entries, np.float64).reshape(-1, 4).T
        sources, starts, ends = table[:3].astype(np.int64)
        return cls(sources=sources, starts=starts, ends=ends, fills=table[3], labels=np.array(labels, np.int64))

    def __len__(self) -> int:
        return len(self.sources)

    def check(self, schema: Schema) -> None:
        """Raise ValueError unless they fit the schema."""
        is_alike = all(part.shape == (len(self),) for part in (self.sources, self.starts, self.ends, self.fills))
        if not (is_alike and np.isin(self.sources, schema.inputs).all()):
            raise ValueError("terms that do not fit the attributes")
        for term, source in enumerate(self.sources.tolist()):
            if not np.isin(self._labels(term), range(len(schema[source].labels))).all():
                raise ValueError("a label that its attribute does not have")

    def only(self, terms: Rows) -> "Terms":
        return replace(self, **{name: getattr(self, name)[terms] for name in ("sources", "starts", "ends", "fills")})

    def values(self, data: Dataset) -> Floats:
        """Indexed [term, row]."""
        check_cells(len(data), len(self))
        memory.require(8 * len(data) * len(self))
        values = np.empty((len(self), len(data)))
        for term, source in enumerate(self.sources.tolist()):
            jobs.checkpoint()
            column = data.column(source)
            if data.schema.coded[source]:
                by_code = np.zeros(len(data.schema[source].labels) + 1)
                by_code[self._labels(term)], by_code[-1] = 1, self.fills[term]
                values[term] = by_code[column]
            else:
                values[term] = np.where(np.isnan(column), self.fills[term], column)
        return values

    def name(self, schema: Schema, term: int) -> str:
        attribute, codes = schema[int(self.sources[term])], self._labels(term)
        labels = elided(",", (attribute.labels[code] for code in codes), _MOST_LABELS, len(codes))
        return f"[{attribute.name}={labels}]" if attribute.is_coded else attribute.name

    def test(self, term: int, threshold: float, branch: int = 0) -> Test:
        """Whether a term is above a threshold, as a test of its input."""
        labels, missing = tuple(self._labels(term).tolist()), int(self.fills[term] > threshold)
        return Test(int(self.sources[term]), np.nan if labels else threshold, branch, missing, labels)

    def _labels(self, term: int) -> Rows:
        return self.labels[self.starts[term] : self.ends[term]]
