"""Marks text for translation, and translates it. Templates are literals with {named} fields."""

import gettext
import io
import locale
import re
import string
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from typing import Any, TypeVar

from galaxy_gui.core.runtime.locations import RESOURCES

T = TypeVar("T")

ENGLISH = "en"
# Each is named in itself. All but English have a catalogue.
LANGUAGES = {ENGLISH: "English", "pl": "Polski"}
CATALOGUES = RESOURCES / "translations"

_chosen = ENGLISH
_borrowed: ContextVar[str | None] = ContextVar("language", default=None)


class _Translated(str):
    """Text that remembers what it was made from, so that it can be said again in another language."""

    source: Callable[[], str]

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


class _InContext(str):
    context: str


class _Formatter(string.Formatter):
    """Writes {count:,} as the language does."""

    def format_field(self, value: Any, format_spec: str) -> str:
        return _grouped(value) if format_spec == "," else format(value, format_spec)


_FORMATTER = _Formatter()


def language() -> str:
    return _borrowed.get() or _chosen


def set_language(code: str) -> None:
    """For the whole process. `code` is one of LANGUAGES."""
    global _chosen
    _chosen = code


def language_of(locale_name: str) -> str:
    """The language for a name such as pl_PL.UTF-8, pl-PL or Polish_Poland. It is English if there is no translation."""
    code = locale.normalize(re.split(r"[^A-Za-z]", locale_name)[0]).partition("_")[0]
    return code if code in LANGUAGES else ENGLISH


@contextmanager
def in_english() -> Iterator[None]:
    """For text that programs read. Other threads are not affected. It also serves as a decorator."""
    token = _borrowed.set(ENGLISH)
    try:
        yield
    finally:
        _borrowed.reset(token)


def mark(template: str) -> str:
    """Mark text that is written at import time. Pass it to `tr` where it is shown."""
    return template


def mark_as(context: str, template: str) -> str:
    """`mark` for English that has another meaning elsewhere. The context tells translators which one this is."""
    marked = _InContext(template)
    marked.context = context
    return marked


def tr(template: str, /, **fields: object) -> str:
    catalogue = _catalogue(language())
    if isinstance(template, _InContext):
        text = catalogue.pgettext(template.context, template)
    else:
        text = catalogue.gettext(template) if template else template
    return _filled(text, fields, lambda: tr(template, **fields))


def tr_n(singular: str, plural: str, n: int, /, **fields: object) -> str:
    """The form that suits the count, which the templates call {n}."""
    text = _catalogue(language()).ngettext(singular, plural, int(n))
    return _filled(text, {"n": _grouped(n), **fields}, lambda: tr_n(singular, plural, n, **fields))


def _grouped(count: int) -> str:
    """Long counts in threes. Outside English a comma would be read as a decimal mark."""
    return str(count) if count < 10_000 else f"{count:,}".replace(",", "," if language() == ENGLISH else "\u00a0")


def joined(separator: str, texts: Iterable[object]) -> str:
    """`str.join` for a note or other text that is kept, so that it can still be `retranslated`."""
    parts = tuple(texts)
    return _filled(separator.join(str(retranslated(part)) for part in parts), {}, lambda: joined(separator, parts))


def is_translated(text: object) -> bool:
    """Whether `tr` gave it."""
    return isinstance(text, _Translated)


def retranslated(text: T) -> T | str:
    """What `tr` gave earlier, in the present language. Anything else stays as it is."""
    return text.source() if isinstance(text, _Translated) else text


def cached_wording(method: Callable[[Any], T]) -> Callable[[Any], T]:
    """Goes under @property, in place of `cached_property`, for a value that holds translated text."""

    @wraps(method)
    def cached(owner: Any) -> T:
        key = f"{method.__name__} in {language()}"
        if key not in vars(owner):
            vars(owner)[key] = method(owner)
        return vars(owner)[key]

    return cached


def _filled(text: str, fields: dict[str, object], source: Callable[[], str]) -> str:
    values = {name: retranslated(value) for name, value in fields.items()}
    filled = _Translated(_FORMATTER.vformat(text, (), values) if fields else text)
    filled.source = source
    return filled


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == ENGLISH:
        return gettext.NullTranslations()
    import polib

    return gettext.GNUTranslations(io.BytesIO(polib.pofile(CATALOGUES / f"{code}.po", encoding="utf-8").to_binary()))
