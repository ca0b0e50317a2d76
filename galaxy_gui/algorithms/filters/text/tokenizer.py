"""Cutting texts into terms, which are words or runs of words, and counting them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.fold_cache import FoldCache
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.core.stored import stored

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Split = Literal["letters-digits", "a-z", "delimiters"]
Stemmer = Literal["english", "polish", "porter"]
LONGEST_NGRAM = 5
_BLOCK_ROWS = 20_000
_BETWEEN_WORDS = {"letters-digits": r"[^\pL\pM\pN]+", "a-z": "[^a-zA-Z]+"}
_BYTES_PER_NGRAM = 100


class TermCounts(NamedTuple):
    """`counts` is by [row, term]. `terms` is an Arrow array of texts, and may have some that are in no row."""

    terms: Any
    counts: "csr_array"


@stored("tokenizer")
@dataclass(frozen=True, kw_only=True)
class Tokenizer:
    """Splits a text into words, drops the stop words, stems the rest, and joins neighbours into n-grams.

    It holds the stop words themselves, so that a saved model does not change with Galaxy's lists.
    """

    split: Split = "letters-digits"
    delimiters: str = ""
    lowercase: bool = True
    stop_words: tuple[str, ...] = ()
    stemmer: Stemmer | None = None
    shortest: int = 1
    longest: int = 1

    def __post_init__(self) -> None:
        is_known = self.split in get_args(Split) and self.stemmer in (None, *get_args(Stemmer))
        if not is_known or not 1 <= self.shortest <= self.longest <= LONGEST_NGRAM:
            raise ValueError("an unknown way to cut text")

    def count(self, data: Dataset, names: tuple[str, ...]) -> TermCounts:
        """The terms of these text columns together. A missing text has none."""
        fold = FoldCache.of(data)
        if 2 * len(data) < len(fold.whole):
            return _count(data, names, self)
        terms, counts = fold.get(_count, names, self)
        return TermCounts(terms, counts[fold.rows])

    def occurrences(self, texts: list[str]) -> tuple[Any, Array, Array]:
        """The terms, and for each occurrence its row and its position among them. A term may be listed twice."""
        import pyarrow as pa
        import pyarrow.compute as pc

        words, rows, codes = self._words(texts)
        space = pa.scalar(" ", pa.large_string())
        terms, found, listed = [], [], 0
        for length in range(self.shortest, self.longest + 1):
            jobs.checkpoint()
            if length == 1:
                own, own_rows, own_codes = words, rows, codes
            else:
                memory.require(_BYTES_PER_NGRAM * len(rows))
                starts = np.flatnonzero(rows[: 1 - length] == rows[length - 1 :])
                parts = (words.take(codes[starts + offset]) for offset in range(length))
                own, own_codes = _distinct(pc.binary_join_element_wise(*parts, space))
                own_rows = rows[starts]
            terms.append(own)
            found.append((own_rows, own_codes + listed))
            listed += len(own)
        all_rows, all_codes = map(np.concatenate, zip(*found, strict=True))
        return pa.concat_arrays(terms), all_rows, all_codes

    def _words(self, texts: list[str]) -> tuple[Any, Array, Array]:
        """As `occurrences`, for single words in the order of the text."""
        import pyarrow as pa
        import pyarrow.compute as pc

        whole = pa.array(texts, pa.large_string())
        # The pattern is slow, so it is run only on the distinct pieces that lie between spaces.
        splits_at_spaces = self.split != "delimiters" or " " in self.delimiters
        pieces_by_row = pc.split_pattern(whole, " ", max_splits=None if splits_at_spaces else 0)
        pieces = pieces_by_row.flatten().dictionary_encode()
        words_by_piece = pc.split_pattern_regex(pieces.dictionary, self._between_words)
        words, word_codes = _distinct(words_by_piece.flatten())
        by_piece = pa.ListArray.from_arrays(words_by_piece.offsets, word_codes).take(pieces.indices)
        rows = pc.list_parent_indices(pieces_by_row).take(pc.list_parent_indices(by_piece)).to_numpy()
        codes = by_piece.flatten().to_numpy()
        lower = pc.utf8_lower(words)
        is_dropped = pc.is_in(lower, pa.array(["", *self.stop_words], pa.large_string()))
        kept = ~is_dropped.to_numpy(zero_copy_only=False)[codes]
        return self._stems(lower if self.lowercase else words), rows[kept].astype(np.int32), codes[kept]

    @property
    def _between_words(self) -> str:
        if self.split != "delimiters":
            return _BETWEEN_WORDS[self.split]
        return "[" + "".join(rf"\x{{{ord(each):x}}}" for each in self.delimiters or " ") + "]+"

    def _stems(self, words: Any) -> Any:
        if self.stemmer is None:
            return words
        import pyarrow as pa
        import snowballstemmer

        # A stemmer may serve only one thread. It is PyStemmer's, in C, where that is installed.
        stemmer, listed = snowballstemmer.stemmer(self.stemmer), words.to_pylist()
        return pa.array([stemmer.stemWord(word) or word for word in listed], pa.large_string())


def _distinct(texts: Any) -> tuple[Any, Array]:
    encoded = texts.dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def _count(data: Dataset, names: tuple[str, ...], tokenizer: Tokenizer) -> TermCounts:
    import pyarrow as pa
    from scipy import sparse

    columns = [(data.schema[name].labels, data.column(name)) for name in names]

    def count_block(rows: slice) -> TermCounts:
        size = rows.stop - rows.start
        texts = [labels[code] if code >= 0 else "" for labels, column in columns for code in column[rows].tolist()]
        terms, places, codes = tokenizer.occurrences(texts)
        return TermCounts(terms, sparse.csr_array((np.ones(len(codes)), (places % size, codes)), (size, len(terms))))

    parts = parallel_map(count_block, blocks(len(data), _BLOCK_ROWS))
    terms, codes = _distinct(pa.concat_arrays([pa.array([], pa.large_string()), *(part.terms for part in parts)]))
    stacked, start = [sparse.csr_array((0, len(terms)))], 0
    for own_terms, own in parts:
        jobs.checkpoint()
        block = sparse.csr_array((own.data, codes[start + own.indices], own.indptr), (own.shape[0], len(terms)))
        block.sum_duplicates()
        stacked.append(block)
        start += len(own_terms)
    return TermCounts(terms, sparse.vstack(stacked, format="csr"))
