"""Finds the columns that name rows or subjects. They say nothing true of new rows, yet a learner can go by them."""

import re
from collections.abc import Sequence

import numpy as np

from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.groups import NEARLY_ALL
from galaxy_gui.core.dataset import is_missing
from galaxy_gui.core.schema import Kind, Role
from galaxy_gui.formats.grid.columns import Column
from galaxy_gui.formats.naming import FEW_ROWS, name_words

_SUBJECTS = (
    "subject|subj|patient|participant|person|individual|customer|cust|client|user|member|student|employee|"
    "respondent|household|speaker|player|animal|volunteer|proband|chick|pig|rat|mouse|"
    "pacjent|pacjenta|klient|klienta|osoba|osoby|uczestnik"
)
_THINGS = (
    "row|record|case|sample|serial|sr|sl|s|obs|order|invoice|receipt|transaction|account|passenger|item|product|ticket"
)
_NUMBER = "id|number|num|nbr|nr|no|code|code number|key|numer|#"
_SUBJECT = re.compile(rf"((unique|id|nr|numer) )?({_SUBJECTS}) ?({_NUMBER}|name)?")
_ID = re.compile(
    rf"(.* )?(id|uuid|guid|ident\w*)|id .*|nr|({_THINGS}) ?({_NUMBER})|unnamed 0|"
    # As in movieid, but not in the words that end so.
    r"\w{1,20}(?<!pa|ac|al|gr|lu|qu|ol|um|ip|ap|br|ov|vo)(?<!^[abklmr])id"
)
_COUNTER = re.compile(r"(.* )?(l ?p|nr|no|num|number|numer|row|rownames|index|idx|obs)( .*)?|#")
# With fewer different values than this, a column named like an id holds categories.
_MANY, _MANY_SUBJECTS, _MANY_WORDS = 10, 5, 20
# A running number goes up or down by one in this share of its rows.
_MOSTLY = 2 / 3
_ROWS_TO_TELL_A_SHUFFLE = 30
_FIRST_LOOK = 1000
_ROWS_OF_A_LIST = 100
_SMALLEST_CODE = 10_000


def guessed_roles(columns: Sequence[Column], class_name: str | None, has_header: bool) -> dict[str, Role]:
    """The identifiers and at most one group, by name. Several groups would link nearly all rows into one."""
    free = [each for each in columns if each.is_guessed and each.attribute.role is Role.INPUT]
    free = [each for each in free if each.name != class_name and len(each.values) > 1]
    if free and free[-1] is columns[-1] and len(free[-1].values) <= FEW_ROWS:
        free.pop()
    roles = {each.name: role for each in free if (role := _role_of(each, each is columns[0] and not has_header))}
    others = sum(each.attribute.role in (Role.INPUT, Role.CLASS) for each in columns) - len(roles)
    for each in free:
        # In a table of x and y, the x may well count up. It needs a name that says so to go.
        if each.name not in roles and _is_running_number(each, each is columns[0], needs_name=others <= 2):
            roles[each.name], others = Role.IDENTIFIER, others - 1
    groups = [name for name, role in roles.items() if role is Role.GROUP]
    groups.sort(key=lambda name: not _SUBJECT.fullmatch(name_words(name)))
    return roles | dict.fromkeys(groups[1:], Role.IDENTIFIER)


def _role_of(column: Column, is_bare_first: bool) -> Role | None:
    attribute, words = column.attribute, name_words(column.name)
    is_subject = bool(_SUBJECT.fullmatch(words))
    is_named = is_subject or bool(_ID.fullmatch(words))
    if is_bare_first and attribute.kind is Kind.NUMERIC and column.values[0] >= _SMALLEST_CODE:
        # With no name to go by, long whole numbers at the start of each line are codes if they hardly repeat.
        values = column.values[~is_missing(column.values)]
        is_code = _are_whole(values) and _nearly_all_differ(len(np.unique(values)), len(values), len(values), False)
        return Role.IDENTIFIER if is_code and len(values) >= _ROWS_OF_A_LIST else None
    if column.labels is not None:
        # Numbers that a stray word turned into labels are a fault to mend, and no identifier.
        if (len(column.strays) and not is_named) or column.labels.are_sentences:
            return None
        distinct, known = len(attribute.labels), int(np.count_nonzero(column.values >= 0))
    elif (
        is_named and attribute.kind is Kind.NUMERIC and _are_whole(values := column.values[~is_missing(column.values)])
    ):
        distinct, known = len(np.unique(values)), len(values)
    else:
        return None
    if _nearly_all_differ(distinct, known, len(column.values), is_named):
        return Role.IDENTIFIER
    # “Subject” with a dozen words is a school's, not a study's.
    is_words = column.labels is not None and not any(map(str.isdigit, "".join(attribute.labels[:_MANY_WORDS])))
    fewest = _MANY_WORDS if is_words else _MANY_SUBJECTS if is_subject else _MANY
    return Role.GROUP if is_named and distinct >= fewest else None


def _nearly_all_differ(distinct: int, known: int, rows: int, is_named: bool) -> bool:
    """A few blanks and repeats do not matter. In a handful of rows they do, unless the name speaks for it."""
    if distinct == rows:
        return True
    if is_named:
        return distinct > 2 and distinct >= min(NEARLY_ALL * known, known - 1)
    return rows >= _MANY and 2 * known > rows and distinct >= max(NEARLY_ALL * known, _MANY - 1)


def _is_running_number(column: Column, is_first: bool, needs_name: bool) -> bool:
    """Either way, with a few gaps; or shuffled, in the first column."""
    if column.attribute.kind is not Kind.NUMERIC or any(value % 1 > 0 for value in column.values[:3].tolist()):
        return False
    is_named = bool(_COUNTER.fullmatch(name_words(column.name)))
    values = column.values[~is_missing(column.values)]
    if not is_named and (needs_name or len(values) <= FEW_ROWS):
        return False
    may_be_shuffled = is_first and len(values) >= _ROWS_TO_TELL_A_SHUFFLE
    if len(values) < 2 or not (may_be_shuffled or _counts_by_one(values[:_FIRST_LOOK])) or not _are_whole(values):
        return False
    distinct = np.unique(values)
    # A few rows of ages or sizes may well be listed in order. Counts start at 0 or 1, or at a large number.
    if not is_named and 1 < distinct[0] < _SMALLEST_CODE / 10 and len(values) < _ROWS_OF_A_LIST:
        return False
    is_varied = _nearly_all_differ(len(distinct), len(values), len(column.values), is_named)
    return is_varied and (_counts_by_one(values) or (may_be_shuffled and _counts_by_one(distinct, NEARLY_ALL)))


def _counts_by_one(values: Array, share: float = _MOSTLY) -> bool:
    steps = np.diff(values)
    return bool(max(np.count_nonzero(steps == 1), np.count_nonzero(steps == -1)) >= share * len(steps))


def _are_whole(values: Array) -> bool:
    return not np.any(values > np.floor(values)) and not np.isinf(values).any()
