"""Gives each column of cells its type: numbers if they fit, or else dates, or else labels."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from galaxy_gui.core.jobs import checkpoint, stage
from galaxy_gui.core.parallel import column_blocks, parallel_map
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.formats.grid.cells import Grid
from galaxy_gui.formats.grid.columns import Column
from galaxy_gui.formats.grid.date_spellings import are_dates
from galaxy_gui.formats.grid.dates import read_dates
from galaxy_gui.formats.grid.labels import Labels, read_labels
from galaxy_gui.formats.grid.numbers import NO_NUMBER, is_number
from galaxy_gui.formats.grid.numeric import NO_ROWS, Parsed, likelier_mark, plain_marks, readings
from galaxy_gui.formats.grid.remarks import remark_on
from galaxy_gui.formats.grid.shapes import Sample
from galaxy_gui.formats.settings import Request

LEAST_SHARE = 0.95
_LABELS_TRIED = 32


def read_columns(grid: Grid, attributes: Sequence[Attribute | str], request: Request) -> list[Column]:
    """`attributes` has a name where the type is to be guessed, and an Attribute where the file declares it."""
    for at, given in enumerate(attributes):
        request.keep_original(given if isinstance(given, str) else given.name, partial(grid.only, [at]))
    sample = Sample(grid)
    columns = _Reader(grid, sample, attributes, request).columns()
    remark_on(columns, grid, sample, request)
    return columns


class _Reader:
    """Columns are known by their positions."""

    def __init__(self, grid: Grid, sample: Sample, attributes: Sequence[Attribute | str], request: Request) -> None:
        self._grid, self._sample, self._request = grid, sample, request
        self._names = [given if isinstance(given, str) else given.name for given in attributes]
        self._expected = [
            request.expected(given) if isinstance(given, str) else request.expected(given.name) or given
            for given in attributes
        ]
        self._known = sample.count(sample.where(lambda shape: shape not in NO_NUMBER))
        self._exact = bool(request.options.exact_labels)
        self._numbers: dict[int, dict[str, Parsed]] = {}

    def columns(self) -> list[Column]:
        with stage(0, 0.7):
            self._try_numbers()
            found = self._numeric(self._settled_numbers())
        with stage(0.7, 0.8):
            found |= self._dated([at for at in range(self._grid.width) if at not in found])
        with stage(0.8, 1):
            rest = [at for at in range(self._grid.width) if at not in found]
            labelled = parallel_map(self._labelled, column_blocks(rest, len(self._grid)))
            found.update(zip(rest, chain.from_iterable(labelled), strict=True))
        for at, expected in enumerate(self._expected):
            if expected is not None:
                found[at].attribute = replace(found[at].attribute, role=expected.role, scale=expected.scale)
                found[at].is_guessed = False
        return [found[at] for at in range(self._grid.width)]

    def _try_numbers(self) -> None:
        are_likely = (2 * self._sample.count(self._sample.where(is_number)) >= self._known).tolist()
        stored, given, by_mark = self._grid.decimals, self._request.options.decimal, defaultdict(list)
        for at, (expected, mark) in enumerate(zip(self._expected, plain_marks(self._sample), strict=True)):
            if are_likely[at] if expected is None else expected.kind is Kind.NUMERIC:
                by_mark[stored.get(at) or given or mark].append(at)
        # A wide table's slabs are short, and each is to give a batch enough cells to be worth the calls.
        rows = min(len(self._grid), 10 * max((slab.height for slab in self._grid.slabs), default=0))
        batches = [(some, mark) for mark, alike in by_mark.items() for some in column_blocks(alike, rows)]
        read = parallel_map(lambda batch: readings(self._grid.only(batch[0]), batch[1]), batches)
        for (some, _), found in zip(batches, read, strict=True):
            self._numbers.update(zip(some, found, strict=True))
        # Numbers that were stored as numbers say nothing of how the file's author types them.
        for at in stored.keys() & self._numbers.keys():
            self._numbers[at] = {"": self._numbers[at][stored[at]]}

    def _settled_numbers(self) -> list[int]:
        """The columns that are numeric, of those that were tried."""
        settled, blank, known = [], [], self._known.tolist()
        for at, by_mark in list(self._numbers.items()):
            best = next(iter(by_mark.values()))
            if self._expected[at] is not None:
                settled.append(at)
            elif best.share < LEAST_SHARE:
                continue
            elif not known[at] and not best.count:
                blank.append(at)
            elif best.holds_codes:
                del self._numbers[at]
            else:
                settled.append(at)
        # With no numbers beside them, None and "-" are labels.
        for some in column_blocks(sorted(blank), len(self._grid)):
            labels = read_labels(self._grid.only(some), self._exact)
            settled += [at for at, column in zip(some, labels, strict=True) if not column.labels]
        return settled

    def _numeric(self, positions: list[int]) -> dict[int, Column]:
        marks = [mark for at in positions if len(self._numbers[at]) == 1 for mark in self._numbers[at]]
        points, commas = marks.count("."), marks.count(",")
        file_mark = None if points == commas else "." if points > commas else ","
        found = {}
        for at in positions:
            by_mark = self._numbers[at]
            mark, is_doubtful = next(iter(by_mark)), len(by_mark) > 1 and file_mark is None
            if len(by_mark) > 1:
                checkpoint()
                separator = self._request.found.get("separator")
                mark = file_mark or likelier_mark(by_mark["."].values, by_mark[","].values, separator)
            parsed = by_mark[mark]
            found[at] = Column(
                Attribute(self._names[at]), parsed.values, parsed.strays, mark, is_doubtful, parsed.units
            )
        return found

    def _dated(self, positions: list[int]) -> dict[int, Column]:
        if not positions:
            return {}
        are_likely = 2 * self._sample.count(are_dates(self._sample)) > self._known
        kinds = {at: expected.kind for at, expected in enumerate(self._expected) if expected is not None}
        tried = [at for at in positions if (kinds[at] is Kind.DATE if at in kinds else are_likely[at])]
        return {at: column for at, column in zip(tried, parallel_map(self._dates, tried), strict=True) if column}

    def _dates(self, at: int) -> Column | None:
        expected, sample = self._expected[at], self._sample.texts(at)
        has_slashes = any("/" in text and text not in NO_NUMBER for text in sample)
        is_american = has_slashes and self._request.found.get("separator") == ","
        usual_order = not is_american if expected is None or expected.day_first is None else expected.day_first
        given_order = self._request.options.day_first
        dates = read_dates(self._grid.only([at]), given_order, usual_order, is_known=expected is not None)
        if expected is None and dates.parsed.share < LEAST_SHARE:
            return None
        order = dates.shown_order if dates.day_first is None else dates.day_first
        attribute = Attribute(self._names[at], Kind.DATE, day_first=order)
        return Column(attribute, dates.parsed.values, dates.parsed.strays, dates=dates)

    def _labelled(self, positions: list[int]) -> Iterable[Column]:
        known = [expected.labels if (expected := self._expected[at]) else () for at in positions]
        return list(map(self._labels, positions, read_labels(self._grid.only(positions), self._exact, known)))

    def _labels(self, at: int, labels: Labels) -> Column:
        expected = self._expected[at]
        kind = expected.kind if expected else Kind.TEXT if labels.are_text else Kind.NOMINAL
        if kind is not Kind.TEXT and expected is not None and expected.labels:
            labels.align(expected)
        elif kind is not Kind.TEXT:
            if not self._exact:
                labels.normalize()
                labels.merge_cases()
            if all(map(is_number, labels.labels[:_LABELS_TRIED])):
                labels.sort_numbers()
        numbers = next(iter(self._numbers[at].values())) if at in self._numbers else None
        strays = numbers.strays if numbers and numbers.share > 0.6 else NO_ROWS
        return Column(Attribute(self._names[at], kind, tuple(labels.labels)), labels.codes, strays, labels=labels)
