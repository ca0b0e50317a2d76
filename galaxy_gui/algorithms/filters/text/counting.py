"""The fitted `word-counts` step: counts of a vocabulary's terms, and their weighting."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from galaxy_gui.algorithms.filters.text.tokenizer import TermCounts, Tokenizer
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.sparse import Values, columns_of
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.stored import stored

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def sources(names: tuple[str, ...], pooled: bool) -> list[tuple[str, ...]]:
    """For each vocabulary, the text columns that it covers."""
    return [names] if pooled and names else [(name,) for name in names]


def row_lengths(values: "csr_array") -> Floats:
    lengths: Floats = np.sqrt(values.power(2).sum(axis=1))
    return lengths


@stored("word-counting")
@dataclass(frozen=True, kw_only=True, eq=False)
class WordCounting(Transform):
    """Each text in `names` gives way to its own columns. If `pooled`, they share one set, which goes last.

    `made` and `vocabularies` have an entry for each set of columns. So do `idf`, the terms' weights, and `lengths`, to
    which rows are scaled, unless they are empty.
    """

    names: tuple[str, ...]
    made: tuple[tuple[Attribute, ...], ...]
    vocabularies: tuple[tuple[str, ...], ...]
    presence: bool
    tokenizer: Tokenizer = field(default_factory=Tokenizer)
    pooled: bool = False
    log_counts: bool = False
    idf: tuple[Floats, ...] = ()
    lengths: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        sizes = [len(own) for own in self.vocabularies]
        fits = [len(own) for own in self.made] == sizes and len(sizes) == len(sources(self.names, self.pooled))
        if not fits or [len(own) for own in self.idf] not in ([], sizes) or len(self.lengths) not in (0, len(sizes)):
            raise ValueError("columns or weights that do not fit the words")

    def apply(self, data: Dataset) -> Dataset:
        made: list[list[tuple[Attribute, Values]]] = []
        for number, names in enumerate(sources(self.names, self.pooled)):
            values = self.values(number, self.tokenizer.count(data, names))
            made.append(list(zip(self.made[number], columns_of(values), strict=True)))
        if not made:
            return data
        in_place = dict(zip(self.names, [[]] * len(self.names) if self.pooled else made, strict=True))
        pairs = [pair for own in data.held_items() for pair in in_place.get(own[0].name, [own])]
        return data.with_columns(pairs + made[0] if self.pooled else pairs)

    def values(self, number: int, found: TermCounts) -> "csr_array":
        """The cells of one set of columns, by [row, term of its vocabulary]."""
        import pyarrow as pa
        import pyarrow.compute as pc
        from scipy.sparse import csr_array

        vocabulary = pa.array(self.vocabularies[number], pa.large_string())
        places = pc.index_in(found.terms, vocabulary).fill_null(-1).to_numpy()
        known = np.flatnonzero(places >= 0)
        chosen = found.counts[:, known]
        cells = np.sign(chosen.data) if self.presence else chosen.data
        cells = np.log(cells + 1) if self.log_counts else cells
        values = csr_array((cells, places[known][chosen.indices], chosen.indptr), (chosen.shape[0], len(vocabulary)))
        if self.idf:
            values.data *= self.idf[number][values.indices]
            values.eliminate_zeros()
        if self.lengths:
            # In the vocabulary's order, a row's length is the same to the last bit whatever rows come with it.
            values.sort_indices()
            values.data = values.data * self.lengths[number] / row_lengths(values).repeat(np.diff(values.indptr))
        return values

    @cached_property
    def _sources(self) -> dict[str, tuple[str, ...]]:
        groups = zip(sources(self.names, self.pooled), self.made, strict=True)
        return {new.name: names for names, group in groups for new in group}

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        return frozenset(name for output in outputs for name in self._sources.get(output, (output,)))
