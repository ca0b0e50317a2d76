"""Gives each column of cells its type: numbers if they fit, or else times, dates or labels."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
import pyarrow.compute as pc

from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.data.notation import are_percentages, largest_of
from galaxy_gui.core.jobs import checkpoint, stage
from galaxy_gui.core.runtime.parallel import column_blocks, parallel_map
from galaxy_gui.core.schema import Attribute, Kind, Notation
from galaxy_gui.formats import arrow
from galaxy_gui.formats.grid.cells import Grid
from galaxy_gui.formats.grid.columns import Column
from galaxy_gui.formats.grid.date_spellings import are_dates
from galaxy_gui.formats.grid.dates import first_year_around, read_dates
from galaxy_gui.formats.grid.flags import flags_are_likely, has_flag, is_flagged, without_flags
from galaxy_gui.formats.grid.labels import Labels, read_labels
from galaxy_gui.formats.grid.numbers import NO_NUMBER, is_number
from galaxy_gui.formats.grid.numeric import NO_ROWS, Parsed, likelier_mark, plain_marks, readings
from galaxy_gui.formats.grid.remarks import remark_on
from galaxy_gui.formats.grid.shapes import Sample
from galaxy_gui.formats.grid.times import is_time, may_be_time, read_times
from galaxy_gui.formats.settings import Request

LEAST_SHARE = 0.95
_LABELS_TRIED = 32
_STRAYS_TRIED = 30


def read_columns(grid: Grid, attributes: Sequence[Attribute | str], request: Request) -> list[Column]:
    """`attributes` has a name where the type is to be guessed, and an Attribute where the file declares it."""
    for at, given in enumerate(attributes):
        request.keep_original(given if isinstance(given, str) else given.name, partial(grid.only, [at]))
    grid = _without(grid, request.missing_codes)
    sample = Sample(grid)
    columns = _Reader(grid, sample, attributes, request).columns()
    # Columns that a model does not know are handed back as typed, so how they were read is of no interest.
    known = [at for at, column in enumerate(columns) if request.like is None or request.counterpart(column.name)]
    if len(known) == len(columns):
        remark_on(columns, grid, sample, request)
    elif known:
        remark_on([columns[at] for at in known], some := grid.only(known), Sample(some), request)
    return columns


def _without(grid: Grid, codes: Sequence[str]) -> Grid:
    if not codes:
        return grid
    unwanted = arrow.from_texts(codes)
    cells = (arrow.without(slab.cells, arrow.as_numpy(pc.is_in(slab.cells, unwanted))) for slab in grid.slabs)
    return replace(grid, slabs=[replace(slab, cells=own) for slab, own in zip(grid.slabs, cells, strict=True)])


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
        self._notations = [(expected and expected.notation) or Notation() for expected in self._expected]
        self._numbers: dict[int, dict[str, Parsed]] = {}
        self._flagged, self._coded = set[int](), set[int]()

    def columns(self) -> list[Column]:
        with stage(0, 0.7):
            found = self._timed()
            self._try_numbers(found)
            found |= self._numeric(self._settled_numbers())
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

    def _timed(self) -> dict[int, Column]:
        is_sure = self._sample.having(is_time) | np.array([":" in notation.unit for notation in self._notations], bool)
        if not is_sure.any():
            return {}
        found = {}
        are_likely = 2 * self._sample.count(self._sample.where(may_be_time)) > self._known
        for at in np.flatnonzero(is_sure & are_likely).tolist():
            if (expected := self._expected[at]) is None or expected.kind is Kind.NUMERIC:
                checkpoint()
                parsed, unit = read_times(self._grid.only([at]), self._notations[at].unit)
                if expected is not None or parsed.share >= LEAST_SHARE:
                    attribute = Attribute(self._names[at], notation=Notation(unit=unit))
                    found[at] = Column(attribute, parsed.values, parsed.strays, time_unit=unit)
        return found

    def _try_numbers(self, settled: Container[int]) -> None:
        numbers = self._sample.where(lambda shape: is_number(shape) or is_flagged(shape))
        are_likely = (2 * self._sample.count(numbers) >= self._known).tolist()
        stored, given, by_mark = self._grid.decimals, self._request.options.decimal, defaultdict(list)
        for at, (expected, mark) in enumerate(zip(self._expected, plain_marks(self._sample), strict=True)):
            if at not in settled and (are_likely[at] if expected is None else expected.kind is Kind.NUMERIC):
                by_mark[stored.get(at) or given or mark].append(at)
        # A wide table's slabs are short, and each is to give a batch enough cells to be worth the calls.
        rows = min(len(self._grid), 10 * max((slab.height for slab in self._grid.slabs), default=0))
        batches = [(some, mark) for mark, alike in by_mark.items() for some in column_blocks(alike, rows)]
        read = parallel_map(lambda batch: readings(self._grid.only(batch[0]), batch[1]), batches)
        for (some, _), found in zip(batches, read, strict=True):
            self._numbers.update(zip(some, found, strict=True))
        self._try_strays()
        # Numbers that were stored as numbers say nothing of how the file's author types them.
        for at in stored.keys() & self._numbers.keys():
            self._numbers[at] = {"": self._numbers[at][stored[at]]}

    def _try_strays(self) -> None:
        """Strays may be numbers with flags, or may show that the sample gave the wrong decimal mark."""
        bare = {at: next(iter(by_mark.values())) for at, by_mark in self._numbers.items()}
        strays = {at: self._texts(at, parsed.strays) for at, parsed in bare.items() if len(parsed.strays)}
        flagged = {at: some for at, texts in strays.items() if (some := list(filter(is_flagged, texts)))}
        # Eurostat, whose tables have the most flags, writes a colon for a missing value.
        is_statistical = sum(bare[at].count > 0 for at in flagged) > 1 or any(
            shape[:2] in (":", ": ") for shape in self._sample.distinct
        )
        for at, texts in strays.items():
            column, mark = self._grid.only([at]), self._grid.decimals.get(at) or self._request.options.decimal
            if at in flagged and flags_are_likely(flagged[at], bare[at], is_statistical or bool(self._expected[at])):
                (self._numbers[at],) = readings(without_flags(column), mark)
                self._flagged.update([at] if any(map(has_flag, flagged[at])) else ())
            elif mark is None and any(map(is_number, texts)):
                (self._numbers[at],) = readings(column, None)

    def _texts(self, at: int, rows: Rows) -> list[str]:
        """The cells of some of these rows, from all along them."""
        checkpoint()
        return arrow.as_list(arrow.taken(self._grid.column(at), rows[:: len(rows) // _STRAYS_TRIED + 1]))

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
                self._coded.add(at)
            else:
                settled.append(at)
        # With no numbers beside them, None and "-" are labels.
        for some in column_blocks(sorted(blank), len(self._grid)):
            labels = read_labels(self._grid.only(some), self._exact)
            settled += [at for at, column in zip(some, labels, strict=True) if not column.labels]
        return settled

    def _numeric(self, positions: list[int]) -> dict[int, Column]:
        shown = {at: mark for at in positions if len(self._numbers[at]) == 1 for mark in self._numbers[at] if mark}
        points, commas = (list(shown.values()).count(mark) for mark in ".,")
        file_mark = None if points == commas else "." if points > commas else ","
        # The training file's marks hold, unless this one is evidently written another way.
        is_unlike = any(self._notations[at].decimal not in ("", mark) for at, mark in shown.items())
        found = {}
        for at in positions:
            by_mark, trained = self._numbers[at], "" if is_unlike else self._notations[at].decimal
            mark, is_doubtful = next(iter(by_mark)), False
            if len(by_mark) > 1:
                checkpoint()
                separator = self._request.found.get("separator")
                mark = trained or file_mark or likelier_mark(by_mark["."].values, by_mark[","].values, separator)
                is_doubtful = file_mark != mark if file_mark else not trained
            found[at] = self._number_column(at, by_mark[mark], mark, is_doubtful)
        used = {column.mark for column in found.values()} - {""}
        usual = file_mark or (used.pop() if len(used) == 1 else "")
        for column in found.values():
            unit = "%" if column.is_in_percent else ""
            notation = Notation(column.mark or usual, unit, largest_of(column.values))
            column.attribute = Attribute(column.name, notation=notation)
        return found

    def _number_column(self, at: int, parsed: Parsed, mark: str, is_doubtful: bool) -> Column:
        column = Column(Attribute(self._names[at]), parsed.values, parsed.strays, mark, is_doubtful, parsed.units)
        column.has_none, column.has_flags = parsed.has_none, at in self._flagged
        if "%" in parsed.units:
            has_sign = arrow.as_numpy(arrow.whole(pc.match_substring(self._grid.column(at), "%")))
            is_bare, trained = ~has_sign & ~np.isnan(parsed.values), self._notations[at]
            column.is_in_percent = trained.unit == "%" or bool(has_sign.sum() >= is_bare.sum())
            largest = max(largest_of(parsed.values[has_sign]), trained.largest if trained.unit == "%" else 0)
            if column.is_in_percent and are_percentages(parsed.values[is_bare], largest):
                column.values, column.lacks_signs = np.where(is_bare, parsed.values / 100, parsed.values), True
        return column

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
        first_year = self._request.options.first_year
        dates = read_dates(
            self._grid.only([at]),
            given_order,
            usual_order,
            bool(expected),
            first_year or self._notations[at].first_year,
        )
        if expected is None and dates.parsed.share < LEAST_SHARE:
            return None
        order = dates.shown_order if dates.day_first is None else dates.day_first
        notation = Notation(first_year=first_year or first_year_around(dates.parsed.values))
        attribute = Attribute(self._names[at], Kind.DATE, day_first=order, notation=notation)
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
        attribute = Attribute(self._names[at], kind, tuple(labels.labels))
        return Column(attribute, labels.codes, strays, holds_codes=at in self._coded, labels=labels)
