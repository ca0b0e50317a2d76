"""What all views have. Their text is plain text, never markup."""

from dataclasses import dataclass

from galaxy_gui.core.arrays import Rows


@dataclass(frozen=True, kw_only=True, eq=False)
class View:
    """`key` is the KIND of `--chart KIND=FILE`. `caption` says how to read the view or what it leaves out."""

    key: str
    title: str
    caption: str = ""


@dataclass(frozen=True, eq=False)
class Selection:
    """The rows behind the marks that the user picked, by their `Dataset.row_ids`."""

    title: str
    row_ids: Rows
