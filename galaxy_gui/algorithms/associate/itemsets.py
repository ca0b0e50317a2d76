"""Frequent itemsets, level by level: join, prune by subsets, then count on bitsets."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from galaxy_gui.algorithms.associate.budget import Budget, Overflow
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import count_bits, kernel
from galaxy_gui.core.data.arrays import Array, Codes, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.rule_miner import Items, Itemsets
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import parallel_map

_MAX_BITSET_BYTES = 2**31
_LINKS_PER_SET = 12
_WORDS_PER_BLOCK = 20_000_000
_JOINS_PER_BLOCK = 50_000
# Joining and pruning a candidate takes about as long as intersecting this many words.
_WORDS_PER_JOIN = 100
_BLOCKS_TO_FORECAST = 24
# A word that is picked out by its position costs about this many that are read in a run.
_SPARSE_COST = 4
_WORDS_WORTH_COMPACTING = 256


@dataclass(frozen=True, eq=False)
class Candidates:
    """Sets of one size. `subsets[i, j]` is set i without its j-th item, so the last of them is its parent.

    A count of -1 - j marks a candidate that was pruned, uncounted, because that subset is not frequent.
    """

    lasts: Codes
    counts: Codes
    subsets: Codes


class Lattice:
    """The frequent sets found so far, numbered as in Itemsets. Its arrays have room to spare at their ends.

    The sets that extend set i run from `children[i]` to `children[i + 1]`. `links` holds every level's
    `Candidates.subsets`, from `link_starts[size]` on, so that a rule's condition is found without a search.
    """

    def __init__(self, data: Dataset, items: Items, min_count: int, budget: Budget) -> None:
        self.items, self.min_count, self._budget, self._words_spent = items, min_count, budget, 0
        frequent = np.flatnonzero(items.counts >= min_count)
        self._bits = _bitsets(data, items, frequent)
        self._bits_of = np.zeros(len(items), np.int32)
        self._bits_of[frequent] = np.arange(len(frequent))
        self.parents, self.lasts, self.counts, self.children, self.links = (np.empty(2, np.int32) for _ in range(5))
        self.parents[0], self.lasts[0], self.counts[0], self.children[:2] = -1, -1, len(data), 1
        self.starts, self.link_starts = [0, 1], [0, 0]
        counts, empty_sets = items.counts[frequent].astype(np.int32), np.zeros((len(frequent), 1), np.int32)
        self._add([Candidates(frequent.astype(np.int32), counts, empty_sets)])

    @property
    def size(self) -> int:
        """The number of items in the largest sets."""
        return len(self.starts) - 2

    def grow(self, max_size: int | None, before_level: Callable[["Lattice"], None] | None = None) -> "Lattice":
        while self.size and (max_size is None or self.size < max_size):
            if before_level is not None:
                before_level(self)
            with jobs.stage(1 - 0.8 ** (self.size - 1), 1 - 0.8**self.size):
                if not self._add(self._next_level()):
                    break
        return self

    def itemsets(self) -> Itemsets:
        parents, lasts, counts = (each[: self.starts[-1]].copy() for each in (self.parents, self.lasts, self.counts))
        return Itemsets(items=self.items, parents=parents, lasts=lasts, counts=counts, starts=tuple(self.starts))

    def first_candidates(self, most: int) -> tuple[Candidates, int]:
        """Some of the next level's candidates, the pruned and the rare too, and how many joins it has in all."""
        joins = self._joins_before()
        end = min(int(np.searchsorted(joins, most)), len(joins) - 1)
        return self._joined(0, end, int(joins[end]), keep_all=True)[0], int(joins[-1])

    def _joins_before(self) -> Rows:
        """Each of the largest sets is joined with the later ones that differ from it only in the last item."""
        start, end = self.starts[-2:]
        later = self.children[1:][self.parents[start:end]] - np.arange(start + 1, end + 1)
        return np.concatenate([[0], np.cumsum(later)])

    def _next_level(self) -> list[Candidates]:
        joins = self._joins_before()
        step = max(1, min(_JOINS_PER_BLOCK, _WORDS_PER_BLOCK // self._bits.shape[1]))
        cuts = np.unique(np.searchsorted(joins, [*range(0, joins[-1], step), joins[-1]]))
        blocks, done = list(pairwise(cuts.tolist())), {}
        tallies: list[tuple[int, int]] = []

        def run(number: int) -> None:
            begin, end = blocks[number]
            done[number], words = self._joined(begin, end, int(joins[end] - joins[begin]), keep_all=False)
            tallies.append((len(done[number].lasts), words))
            if len(tallies) % _BLOCKS_TO_FORECAST == 0:
                # Half the forecast, to refuse only what is surely too much.
                scale = max(1.0, len(blocks) / len(tallies) / 2)
                self._check(*(np.sum(tallies[:], axis=0) * scale))

        # In random order, the first blocks are a fair sample of the level.
        parallel_map(run, np.random.default_rng(0).permutation(len(blocks)).tolist())
        spent = sum(words for _, words in tallies)
        self._check(0, spent)
        self._words_spent += spent
        return [done[number] for number in range(len(blocks))]

    def _joined(self, begin: int, end: int, room: int, keep_all: bool) -> tuple[Candidates, int]:
        size, start = self.size, self.starts[-2]
        lasts, counts, subsets = (
            np.empty(room, np.int32),
            np.empty(room, np.int32),
            np.empty((room, size + 1), np.int32),
        )
        links = self.links[self.link_starts[-2] : self.link_starts[-1]].reshape(-1, size)[begin:end]
        trie = (self.parents, self.lasts, self.counts, self.children)
        columns = (self._bits, self._bits_of, self.items.attributes)
        found, words = _join(*trie, *columns, links, start + begin, self.min_count, keep_all, lasts, counts, subsets)
        kept = Candidates(lasts[:found].copy(), counts[:found].copy(), subsets[:found].copy())
        return kept, words + room * _WORDS_PER_JOIN

    def _check(self, more_sets: float, more_words: float) -> None:
        links = self.link_starts[-1] + more_sets * (self.size + 1)
        if self.starts[-1] - 1 + more_sets > self._budget.itemsets or links > self._budget.itemsets * _LINKS_PER_SET:
            raise Overflow(tr("too many itemsets are frequent (the limit is {limit:,})", limit=self._budget.itemsets))
        if self._words_spent + more_words > self._budget.words:
            raise Overflow(tr("there are too many candidates to count"))

    def _add(self, parts: list[Candidates]) -> bool:
        """Append a level, unless it is empty."""
        total = sum(len(part.lasts) for part in parts)
        self._check(total, 0)
        previous, start = self.starts[-2:]
        end, link_end = start, self.link_starts[-1]
        self.links = _with_room(self.links, link_end, total * (self.size + 1))
        self.parents, self.lasts, self.counts, self.children = (
            _with_room(each, start + 1, total) for each in (self.parents, self.lasts, self.counts, self.children)
        )
        for part in parts:
            span = slice(end, end := end + len(part.lasts))
            self.parents[span], self.lasts[span], self.counts[span] = part.subsets[:, -1], part.lasts, part.counts
            self.links[link_end : (link_end := link_end + part.subsets.size)] = part.subsets.ravel()
        families = np.bincount(self.parents[start:end] - previous, minlength=start - previous)
        self.children[previous + 1 : start + 1] = start + np.cumsum(families)
        if total:
            self.starts.append(end)
            self.link_starts.append(link_end)
        return total > 0


def _with_room(array: Codes, used: int, more: int) -> Codes:
    if used + more <= len(array):
        return array
    memory.require(array.itemsize * (size := used + 2 * more))
    larger = np.empty(size, np.int32)
    larger[:used] = array[:used]
    return larger


def like_rows_together(data: Dataset, items: Items) -> Dataset:
    """Sorted by the first attributes. An itemset's rows then fill few words, and the other words are skipped."""
    key, room = np.zeros(len(data), np.int64), 2**62
    for index in np.unique(items.attributes).tolist():
        jobs.checkpoint()
        radix = len(data.schema[index].labels) + 2
        if (room := room // radix) == 0:
            break
        key *= radix
        key += data.column(index) if data.schema[index].is_coded else data.column(index) == 1
    return data.take(np.argsort(key))


def _bitsets(data: Dataset, items: Items, chosen: Rows) -> Array:
    words = -(-len(data) // 64)
    if len(chosen) * words * 8 > _MAX_BITSET_BYTES:
        raise Overflow(tr("too many items are frequent for this many rows"))
    memory.require(len(chosen) * words * 8)
    bits = np.zeros((len(chosen), words * 8), np.uint8)
    for line, item in zip(bits, chosen, strict=True):
        jobs.checkpoint()
        packed = np.packbits(items.presence(data, item))
        line[: len(packed)] = packed
    return bits.view(np.int64)


@kernel
def _join(
    parents: Codes,
    lasts: Codes,
    counts: Codes,
    children: Codes,
    bits: Array,
    bits_of: Codes,
    attributes: Codes,
    links: Codes,
    first: int,
    min_count: int,
    keep_all: bool,
    new_lasts: Codes,
    new_counts: Codes,
    new_subsets: Codes,
) -> tuple[int, int]:
    """Extend the sets from `first` on, whose subsets are `links`. Gives the number of new sets, and the words read."""
    size, width = links.shape[1], bits.shape[1]
    prefixes, places = np.empty((size, width), np.int64), np.empty((size, width), np.uint32)
    path, held, lengths = np.empty(size, np.int64), np.zeros(size, np.int64), np.empty(size, np.int64)
    cursors, ends = np.empty(size, np.int64), np.empty(size, np.int64)
    found = words = 0
    for left in range(first, first + len(links)):
        for position in range(size - 1):
            subset = links[left - first, position]
            cursors[position], ends[position] = children[subset], children[subset + 1]
        for right in range(left + 1, children[parents[left] + 1]):
            item = lasts[right]
            if attributes[item] == attributes[lasts[left]]:
                continue
            count = 0
            for position in range(size - 1):
                # Items rise from one candidate to the next, so each subset's search goes on from where it was.
                cursor = cursors[position]
                while cursor < ends[position] and lasts[cursor] < item:
                    cursor += 1
                cursors[position] = cursor
                if cursor == ends[position] or lasts[cursor] != item:
                    count = -1 - position
                    break
            if count == 0:
                if held[size - 1] != left:
                    words += _intersect(left, parents, lasts, bits, bits_of, path, held, prefixes, places, lengths)
                line, length = bits_of[item], lengths[size - 1]
                if length < width:
                    for word in range(length):
                        count += count_bits(prefixes[size - 1, word] & bits[line, places[size - 1, word]])
                    words += length * _SPARSE_COST
                else:
                    for word in range(width):
                        count += count_bits(prefixes[size - 1, word] & bits[line, word])
                    words += width
            if keep_all or count >= min_count:
                new_lasts[found], new_counts[found] = item, count
                for position in range(size - 1):
                    new_subsets[found, position] = cursors[position]
                new_subsets[found, size - 1], new_subsets[found, size] = right, left
                found += 1
    return found, words


@kernel
def _intersect(
    itemset: int,
    parents: Codes,
    lasts: Codes,
    bits: Array,
    bits_of: Codes,
    path: Rows,
    held: Rows,
    prefixes: Array,
    places: Array,
    lengths: Rows,
) -> int:
    """Leave the rows of the set's first d + 1 items in `prefixes[d]`, keeping those that the set before shared.

    If few of its words have a row, only those `lengths[d]` words are kept, with their positions in `places[d]`.
    """
    for depth in range(len(path) - 1, -1, -1):
        path[depth] = itemset
        itemset = parents[itemset]
    words, width = 0, bits.shape[1]
    for depth in range(len(path)):
        if held[depth] == path[depth]:
            continue
        held[depth], line, length = path[depth], bits_of[lasts[path[depth]]], 0
        if depth and lengths[depth - 1] < width:
            for word in range(lengths[depth - 1]):
                place = places[depth - 1, word]
                both = prefixes[depth - 1, word] & bits[line, place]
                prefixes[depth, length], places[depth, length] = both, place
                length += both != 0
            words, lengths[depth] = words + lengths[depth - 1] * _SPARSE_COST, length
            continue
        own, target = bits[line], prefixes[depth]
        above = prefixes[depth - 1] if depth else own
        for word in range(width):
            target[word] = above[word] & own[word]
        words += width
        lengths[depth] = _compact(target, places[depth]) if width > _WORDS_WORTH_COMPACTING else width
    return words


@kernel
def _compact(words: Array, places: Array) -> int:
    """Drop the empty words, if they are most. Gives the number left."""
    length = 0
    for word in range(len(words)):
        length += words[word] != 0
    if length * _SPARSE_COST >= len(words):
        return len(words)
    length = 0
    for word in range(len(words)):
        places[length], words[length] = word, words[word]
        length += words[length] != 0
    return length
