"""Columns of labels and of free text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress, pairwise

import numpy as np
import pyarrow.compute as pc

from galaxy_gui.core.data.arrays import Array, code_totals
from galaxy_gui.core.data.spelling import label_positions, plain_text
from galaxy_gui.core.schema import Attribute
from galaxy_gui.formats import arrow
from galaxy_gui.formats.grid.cells import Grid, encoded, one_column
from galaxy_gui.formats.grid.numeric import read_numbers

_NO_LABEL = ("?", "NA", "nan", "NaN", "<NA>", "#N/A", "N/A", "n/a", "NaT", "NULL", "Null", "null", "(null)", "\\N")
# Past this many, labels that mostly occur once are text, and no category.
MOST_CATEGORIES = 100


@dataclass
class Labels:
    """`dropped` are the words that were taken as missing. `merged` are pairs of a spelling and the one it joined."""

    labels: list[str]
    codes: Array
    dropped: list[str] = field(default_factory=list)
    merged: list[tuple[str, str]] = field(default_factory=list)

    @property
    def are_sentences(self) -> bool:
        some = self.labels[:200]
        joined = "".join(some)
        return (joined.count(" ") >= 5 * len(some) or len(joined) >= 80 * len(some)) and self._mostly_occur_once

    @property
    def are_text(self) -> bool:
        return self._mostly_occur_once if len(self.labels) > MOST_CATEGORIES else self.are_sentences

    @property
    def _mostly_occur_once(self) -> bool:
        return 2 * len(self.labels) > max(int(np.count_nonzero(self.codes >= 0)), 2)

    def drop(self, codes: list[int]) -> None:
        """These labels become missing."""
        is_kept = np.ones(len(self.labels), bool)
        is_kept[codes] = False
        self.dropped += [self.labels[code] for code in codes if self.labels[code] != "?"]
        self._recode(list(compress(self.labels, is_kept.tolist())), np.where(is_kept, np.cumsum(is_kept) - 1, -1))

    def normalize(self) -> None:
        """Labels that look the same become the same."""
        if not all(map(str.isascii, self.labels)):
            self.rename([plain_text(label) for label in self.labels], ())

    def merge_cases(self) -> None:
        """Yes and yes become the commoner of the two. A column of codes, such as AA, Aa or AaBb, is left alone."""
        if len({label.lower() for label in self.labels}) == len(self.labels):
            return
        spellings = defaultdict(list)
        for code, label in enumerate(self.labels):
            spellings[label.lower()].append(code)
        groups = [codes for folded, codes in spellings.items() if len(codes) > 1 and _is_word(folded)]
        if not groups or not all(_is_usually_cased(self.labels[code]) for codes in groups for code in codes):
            return
        counts, labels = code_totals(self.codes, len(self.labels)), list(self.labels)
        for codes in groups:
            commonest = self.labels[max(codes, key=lambda code: counts[code])]
            self.merged += [(labels[code], commonest) for code in codes if labels[code] != commonest]
            for code in codes:
                labels[code] = commonest
        self.rename(labels, ())

    def sort_numbers(self) -> None:
        """Labels that are all numbers go in the numbers' order."""
        for mark in ".,":
            (parsed,) = read_numbers(one_column(arrow.from_texts(self.labels)), mark)
            if not len(parsed.strays):
                order = np.argsort(parsed.values, kind="stable")
                self._recode([self.labels[code] for code in order], np.argsort(order))
                return

    def align(self, expected: Attribute) -> None:
        """Take the expected labels, in their order and spelling. New labels follow them."""
        positions = label_positions(self.labels, expected.labels)
        renamed = [own if at < 0 else expected.labels[at] for own, at in zip(self.labels, positions, strict=True)]
        self.rename(renamed, expected.labels)

    def rename(self, renamed: list[str], leading: tuple[str, ...]) -> None:
        positions = {label: code for code, label in enumerate(leading)}
        table = [positions.setdefault(label, len(positions)) for label in renamed]
        self._recode(list(positions), np.array(table, np.int32))

    def _recode(self, labels: list[str], table: Array) -> None:
        self.labels, self.codes = labels, np.append(table, -1).astype(np.int32)[self.codes]


def read_labels(grid: Grid, exact: bool, known: Sequence[Sequence[str]] = ()) -> list[Labels]:
    """Each column's labels, in order of appearance. Those that are `known` in a column are never taken for missing."""
    texts, codes = encoded(grid)
    firsts = np.array([0, len(texts)])
    if grid.width > 1:
        # Numbered again as pairs of a column and a text, each column's labels follow those of the one before.
        size = max(len(texts), 1)
        pairs = arrow.from_numpy(codes + size * np.arange(grid.width)[:, np.newaxis], codes >= 0).dictionary_encode()
        owners, places = np.divmod(arrow.as_numpy(pairs.dictionary), size)
        texts, firsts = arrow.taken(texts, places), np.searchsorted(owners, np.arange(grid.width + 1)).astype(np.int32)
        codes = np.maximum(arrow.as_numpy(pairs.indices, -1).reshape(codes.shape) - firsts[:-1, np.newaxis], -1)
    labels, spans = arrow.as_list(texts), list(pairwise(firsts.tolist()))
    columns = [Labels(labels[first:end], own) for (first, end), own in zip(spans, codes, strict=True)]
    words, unwanted = arrow.from_texts(_NO_LABEL[:1] if exact else _NO_LABEL), defaultdict(list)
    gaps = np.flatnonzero(arrow.as_numpy(pc.is_in(texts, words)))
    for place, at in zip(gaps.tolist(), (np.searchsorted(firsts, gaps, "right") - 1).tolist(), strict=True):
        if not known or labels[place] not in known[at]:
            unwanted[at].append(place - spans[at][0])
    for at, dropped in unwanted.items():
        columns[at].drop(dropped)
    return columns


def _is_word(folded: str) -> bool:
    letters = folded.replace(" ", "").replace("-", "").replace("_", "")
    return folded in ("no", "ok") or (letters.isalpha() and len(letters) > 2 and len(set(letters)) > 1)


def _is_usually_cased(label: str) -> bool:
    return label in (label.lower(), label.upper(), label.title(), label.capitalize())
