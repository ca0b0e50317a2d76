"""Free text as counts of words."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from heapq import nsmallest
from typing import Annotated, NamedTuple

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter
from galaxy_gui.algorithms.filters.common.columns import Expanding, check_growth, new_attributes
from galaxy_gui.algorithms.filters.common.labels import codes_among
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Codes
from galaxy_gui.core.data.sparse import Values, columns_of
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.core.stored import stored

_BLOCK_ROWS = 20_000
_BETWEEN_WORDS = r"[^\pL\pM\pN]+"


@dataclass(frozen=True, kw_only=True)
class WordCounts(AttributeFilter):
    name = "word-counts"
    title = mark("Text to word counts")
    summary = mark("Replaces free text with a column for each of its commonest words.")
    keywords = ("StringToWordVector", "bag of words", "vocabulary", "tokens")
    unsuitable = mark("{title} works on text other than the class, and “{name}” is not that.")
    rank = 45

    words: Annotated[
        int,
        Option(mark("Words"), mark("How many to keep: those that are in the most rows."), minimum=1, maximum=100_000),
    ] = 200
    min_rows: Annotated[int, Option(mark("Fewest rows"), mark("Rarer words are left out."), minimum=1)] = 1
    presence: Annotated[bool, Option(mark("Only 0 or 1"), mark("Whether the word is there, not how often."))] = False

    @property
    def effect(self) -> Effect:
        return Effect.LEARNED

    def suits(self, attribute: Attribute) -> bool:
        return attribute.is_coded and attribute.role is not Role.CLASS

    def _is_default(self, attribute: Attribute) -> bool:
        return attribute.kind is Kind.TEXT and attribute.role is Role.INPUT

    def fit(self, data: Dataset) -> Transform:
        names = self.chosen(data.schema)
        vocabularies = tuple(self._vocabulary(data.schema[name], data.column(name)) for name in names)
        check_growth(sum(map(len, vocabularies)), len(data), tr("Keep fewer words."), cells=0)
        groups = [[Attribute(f"{name}:{word}") for word in own] for name, own in zip(names, vocabularies, strict=True)]
        made = new_attributes(groups, data)
        return WordCounting(names=names, made=made, vocabularies=vocabularies, presence=self.presence)

    def _vocabulary(self, attribute: Attribute, column: Codes) -> tuple[str, ...]:
        def count_rows(rows: slice) -> dict[str, int]:
            found = _words(attribute, column[rows])
            pairs = np.sort(found.codes * _BLOCK_ROWS + found.rows)
            distinct = pairs[np.diff(pairs, prepend=-1) > 0]
            return dict(zip(found.words, np.bincount(distinct // _BLOCK_ROWS).tolist(), strict=True))

        counts: Counter[str] = Counter()
        for part in parallel_map(count_rows, blocks(len(column), _BLOCK_ROWS)):
            jobs.checkpoint()
            counts.update(part)
        common = ((-count, word) for word, count in counts.items() if word and count >= self.min_rows)
        return tuple(sorted(word for _, word in nsmallest(self.words, common)))


class _Words(NamedTuple):
    """Each occurrence has its row, and its position in `words`."""

    words: list[str]
    rows: Array
    codes: Array


def _words(attribute: Attribute, column: Codes) -> _Words:
    """Runs of letters and digits, in lower case."""
    import pyarrow as pa
    import pyarrow.compute as pc

    texts = pa.array([attribute.labels[code] if code >= 0 else "" for code in column.tolist()], pa.large_string())
    # The pattern is slow, so it is run only on the distinct pieces that lie between spaces.
    pieces_by_row = pc.ascii_split_whitespace(texts)
    pieces = pieces_by_row.flatten().dictionary_encode()
    words_by_piece = pc.split_pattern_regex(pc.utf8_lower(pieces.dictionary), _BETWEEN_WORDS)
    words = words_by_piece.flatten().dictionary_encode()
    codes = pa.ListArray.from_arrays(words_by_piece.offsets, words.indices).take(pieces.indices)
    rows = pc.list_parent_indices(pieces_by_row).take(pc.list_parent_indices(codes))
    return _Words(words.dictionary.to_pylist(), rows.to_numpy(), codes.flatten().to_numpy().astype(np.int64))


@stored("word-counting")
@dataclass(frozen=True, kw_only=True, eq=False)
class WordCounting(Expanding):
    """A missing text has none of the words."""

    vocabularies: tuple[tuple[str, ...], ...]
    presence: bool

    def expand(self, number: int, attribute: Attribute, column: Array) -> Iterable[Values]:
        from scipy import sparse

        vocabulary = self.vocabularies[number]

        def count(rows: slice) -> "sparse.csr_array":
            found = _words(attribute, column[rows])
            places = codes_among(found.words, vocabulary)[found.codes]
            cells = found.rows[places >= 0].astype(np.int32), places[places >= 0]
            counts = sparse.csr_array((np.ones(len(cells[0])), cells), (rows.stop - rows.start, len(vocabulary)))
            return counts.sign() if self.presence else counts

        parts = parallel_map(count, blocks(len(column), _BLOCK_ROWS))
        return columns_of(sparse.vstack([sparse.csr_array((0, len(vocabulary))), *parts], format="csr"))
