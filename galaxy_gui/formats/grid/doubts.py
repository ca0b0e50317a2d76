"""Doubts about values that were read without trouble, yet may mean something else."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.data.spelling import plain_number
from galaxy_gui.core.errors import Fix
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Kind
from galaxy_gui.core.specs.spec_text import value_text
from galaxy_gui.core.wording import excerpt, some_of
from galaxy_gui.formats import arrow
from galaxy_gui.formats.grid.cells import Grid
from galaxy_gui.formats.grid.columns import Column, names_of
from galaxy_gui.formats.grid.shapes import Sample
from galaxy_gui.formats.settings import Request

# Such as 99, 998, 7777, 999.9, -1, -9, -200 and the lowest 16-bit integer.
_CODE = re.compile(r"-?(9+[789]|77+|88+|9+\.9+)|-[1-9]0*|-32768")
_MOST_CODES = 4
_CODE_NAME = re.compile(
    r"(?i:zip|post|plz|code|kod|phone|tel|fips|isbn|sku|pesel|teryt|account|num|(^|[\W_])(id|n[or]|nip|ean|ref)($|[\W_]))"
    r"|[a-z]I[dD]$"
)
_PADDED = re.compile(r"0[0-9]{1,8}")
_VERSION_CELLS = 200_000


def doubt_missing_codes(columns: Sequence[Column], request: Request) -> None:
    """A number like -999 that stands apart from the rest of its column."""
    numeric = [column for column in columns if column.attribute.kind is Kind.NUMERIC and len(column.values)]
    given, found, is_sure = set(map(plain_number, request.missing_codes)), defaultdict(list), set()
    for column in numeric:
        for sign in (-1, 1) if column.is_guessed else ():
            counts = _outlying_codes(column.values, sign)
            for code in counts:
                found[code].append(column)
                if sum(counts.values()) > 1 or "99" in exact_number(code):
                    is_sure.add(code)
    if not (codes := [code for code in found if code not in given and (code in is_sure or len(found[code]) > 1)]):
        return
    texts = tuple(map(exact_number, codes))
    coded = {column.name: column for code in codes for column in found[code]}
    label = tr("Read as missing")
    fix = Fix(label, reading={"missing": (*request.missing_codes, *texts)})
    # The option holds for the whole file, so a step serves where the code is also an ordinary value.
    if any(np.isin(column.values, codes).any() for column in numeric if column.name not in coded):
        fix = Fix(label, f"set-missing attributes={value_text(tuple(coded))} codes={value_text(texts)}")
    text = tr(
        "In {names}, {codes} stands apart from the other numbers, and may be a code for a missing value.",
        names=names_of(list(coded.values())),
        codes=some_of(texts, str),
    )
    request.note(text, fix, doubt=True)


def _outlying_codes(values: Floats, sign: int) -> dict[float, int]:
    """The codes at the low or the high end of a column, each with its count."""
    extreme, counts = np.fmax.reduce if sign > 0 else np.fmin.reduce, dict[float, int]()
    end = float(extreme(values))
    while end * sign > 0 and len(counts) < _MOST_CODES and _CODE.fullmatch(exact_number(end)):
        counts[end] = int(np.count_nonzero(values == end))
        values = values[values * sign < end * sign]
        if not len(values):
            break
        code, end = end, float(extreme(values))
        gap, spread = abs(code - end), float(np.ptp(values))
        kinds = len(np.unique(values[:: len(values) // 1000 + 1]))
        is_far = gap > spread * (1 if sum(counts.values()) > 1 else 3) and (kinds > 2 or gap > 10 * spread)
        is_lone_negative = sign < 0 <= end and kinds > 5 and counts[code] > max(2 * int(np.sum(values == end)), 2)
        if (is_far and spread) or is_lone_negative:
            return counts
    return {}


def doubt_none(columns: Sequence[Column], request: Request) -> None:
    """Among counts, None may be a person's word for 0 as well as Python's for a missing value."""
    counts, others = list[Column](), list[Column]()
    for column in (column for column in columns if column.has_none and column.is_guessed):
        (others if np.any((column.values < 0) | (column.values > np.floor(column.values))) else counts).append(column)
    if others:
        request.note(tr("In {names}, {words} is read as missing.", names=names_of(others), words=excerpt("None")))
    if counts:
        text = tr("In {names}, “None” is read as missing, but may mean 0.", names=names_of(counts))
        request.note(text, request.retyping(tr("Read as labels"), Kind.NOMINAL, *(c.name for c in counts)), doubt=True)


def doubt_padding(columns: Sequence[Column], request: Request) -> None:
    """Leading zeros make labels, but old programs pad quantities with them too."""
    padded = [
        column
        for column in columns
        if column.holds_codes
        and not _CODE_NAME.search(column.name[:200])
        and any(map(_PADDED.fullmatch, column.attribute.labels[:1000]))
    ]
    if padded:
        text = tr("The numbers in {names} have leading zeros, so they are read as labels.", names=names_of(padded))
        request.note(text, request.retyping(tr("Read as numbers"), Kind.NUMERIC, *(c.name for c in padded)), doubt=True)


def doubt_versions(columns: Sequence[Column], grid: Grid, sample: Sample, request: Request) -> None:
    """1.1 and 1.10 are one number, but two versions or chapters."""
    has_one_place = sample.having(re.compile(r"[09]+\.[09]$").match)
    has_others = sample.having(re.compile(r"-9|-0|.*\.(0[09]|[09]{3})|[09]{3}").match)
    tried = [at for at in np.flatnonzero(has_one_place & ~has_others).tolist() if columns[at].mark]
    if not (tried := [at for at in tried if columns[at].is_guessed]):
        return
    top = grid.between(0, _VERSION_CELLS // len(tried) + 1).only(tried)
    is_short, is_long = np.zeros((2, top.width, len(top)), bool)
    for rows, slab in top.placed:
        for flags, pattern in ((is_short, r"\.[1-9]$"), (is_long, r"\.[1-9]0$")):
            flags[:, rows] = arrow.as_numpy(pc.match_substring_regex(slab.cells, pattern)).reshape(-1, slab.height)
    merged, example = [], ""
    for place in np.flatnonzero(is_long.any(axis=1)).tolist():
        values = (column := columns[tried[place]]).values[: len(top)]
        if len(both := np.intersect1d(values[is_short[place]], values[is_long[place]])):
            merged.append(column)
            example = example or exact_number(both[0])
    if merged:
        text = tr(
            "In {names}, spellings such as {short} and {long} are read as the same number.",
            names=names_of(merged),
            short=excerpt(example),
            long=excerpt(example + "0"),
        )
        request.note(text, request.retyping(tr("Read as labels"), Kind.NOMINAL, *(c.name for c in merged)), doubt=True)
