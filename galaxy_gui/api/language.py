"""The language of a script's messages."""

from galaxy_gui.core import i18n
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import LANGUAGES, tr


def set_language(code: str) -> None:
    """Choose the language of messages, reports and charts. Data, specs and JSON stay the same.

    Args:
        code: "en" or "pl".

    Example:
        >>> gx.set_language("en")
    """
    if code not in LANGUAGES:
        raise SpecError(
            tr("There is no language “{name}”. Use one of {choices}.", name=code, choices=", ".join(LANGUAGES))
        )
    i18n.set_language(code)
