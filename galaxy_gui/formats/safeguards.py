"""What a written file gains or loses, so that opening it again sets no trap for a test."""

import numpy as np

from galaxy_gui.core.data.groups import first_of_group
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import tr_n
from galaxy_gui.core.schema import Attribute, Role
from galaxy_gui.core.steps.lineage import sharing_sources_with_class
from galaxy_gui.core.wording import listed
from galaxy_gui.formats.naming import GROUP_COLUMN, answer_names


def safe_to_reopen(data: Dataset, keeps_roles: bool) -> tuple[Dataset, tuple[Note, ...]]:
    """The data to write to a format that does or does not keep roles, and notes on what was left out."""
    data, answers = _with_group_column(data), answer_names(data.schema.names)
    made = [each for each in sharing_sources_with_class(data.schema) if each.sources and not keeps_roles]
    names = [each.name for each in made if each.role is Role.IGNORED and each.name not in answers]
    if not names:
        return data, ()
    text = tr_n(
        "{names} was made from the class, and is left out. Only ARFF and Parquet can mark it as ignored.",
        "{names} were made from the class, and are left out. Only ARFF and Parquet can mark them as ignored.",
        len(names),
        names=listed(names),
    )
    return data.only(np.delete(np.arange(len(data.schema)), data.schema.positions(names))), (Note(text),)


def _with_group_column(data: Dataset) -> Dataset:
    """It goes first, so that the class stays last."""
    if data.groups is None or GROUP_COLUMN in data.schema:
        return data
    leaders, numbers = np.unique(first_of_group(data.groups), return_inverse=True)
    if len(leaders) == len(data):
        return data
    return data.with_columns([(Attribute(GROUP_COLUMN, role=Role.GROUP), numbers + 1), *data.held_items()])
