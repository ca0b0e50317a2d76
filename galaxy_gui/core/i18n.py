"""Marks text for translation, and translates it. Templates are literals with {named} fields."""

import gettext

_catalog: gettext.NullTranslations = gettext.NullTranslations()


def mark(template: str) -> str:
    """Mark text that is written at import time. Pass it to `tr` where it is shown."""
    return template


def tr(template: str, /, **fields: object) -> str:
    text = _catalog.gettext(template) if template else template
    return text.format(**fields) if fields else text


def tr_n(singular: str, plural: str, n: int, /, **fields: object) -> str:
    """The form that suits the count, which the templates call {n}."""
    return _catalog.ngettext(singular, plural, n).format(n=n, **fields)
