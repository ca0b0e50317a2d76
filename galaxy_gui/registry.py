"""Finds the algorithms, and turns one-line specs into them."""

import importlib
import pkgutil
import re
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from galaxy_gui import algorithms as built_in
from galaxy_gui.core.algorithm import Algorithm, Family, WekaName
from galaxy_gui.core.errors import SpecError, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.locations import PACKAGE
from galaxy_gui.core.options import OptionField
from galaxy_gui.core.spec_text import parse_value, quoted, unquoted, words

ENTRY_POINT_GROUP = "galaxy_gui.algorithms"
# Flags of every WEKA scheme that change no result, and whether each takes a value.
_IDLE_FLAGS = {"-batch-size": True, "-num-decimal-places": True, "-output-debug-info": False}
_DECLARED_NAME = re.compile(rb'\n    name = "([a-z0-9-]+)"')
Wanted = TypeVar("Wanted", bound=Algorithm)


@cache
def _by_name() -> dict[str, type[Algorithm]]:
    from importlib.metadata import entry_points

    modules = pkgutil.walk_packages(built_in.__path__, built_in.__name__ + ".")
    found = [member for module in modules for member in vars(importlib.import_module(module.name)).values()]
    named = {cls.name: cls for cls in found if _is_algorithm(cls)}
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        # Another package's fault must not take Galaxy down with it.
        try:
            added = entry.load()
            if not _is_algorithm(added) or named.setdefault(added.name, added) is not added:
                raise TypeError("it is not an algorithm with a name of its own")
        except Exception as error:
            message = tr("The add-on {name} is passed over: {reason}", name=entry.value, reason=error)
            warnings.warn(message, stacklevel=1)
    return {cls.name: cls for cls in sorted(named.values(), key=lambda cls: (cls.rank, cls.name))}


def _imported_alone(name: str) -> type[Algorithm] | None:
    """A command needs one or two algorithms, and importing them all would be a quarter of its time."""
    members = vars(importlib.import_module(_homes()[name])).values() if name in _homes() else ()
    return next((member for member in members if _is_algorithm(member) and member.name == name), None)


@cache
def _homes() -> dict[str, str]:
    """The module whose source declares each name."""
    return {
        name.decode(): ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        for path in Path(built_in.__file__).resolve().parent.rglob("*.py")
        for name in _DECLARED_NAME.findall(path.read_bytes())
    }


def _is_algorithm(member: object) -> bool:
    return isinstance(member, type) and issubclass(member, Algorithm) and "name" in vars(member)


def algorithms(family: Family | None = None) -> tuple[type[Algorithm], ...]:
    return tuple(cls for cls in _by_name().values() if family in (None, cls.family))


def find(name: str) -> tuple[type[Algorithm], WekaName | None]:
    """The algorithm that goes by this name, and WEKA's spelling if that is the one used."""
    if cls := _imported_alone(name):
        return cls, None
    own = _by_name()
    if name in own:
        return own[name], None
    spellings = {spelling: (cls, weka) for cls, weka in _weka_names() for spelling in (weka.path, weka.short)}
    if name in spellings:
        return spellings[name]
    if name.lower() in own:
        return own[name.lower()], None
    for spelling, meaning in spellings.items():
        if spelling.lower() == name.lower():
            return meaning
    known = [*own, *(weka.short for _, weka in _weka_names())]
    raise SpecError(tr("There is no algorithm named “{name}”.", name=name) + suggestion(name.rpartition(".")[2], known))


def _weka_names() -> Iterator[tuple[type[Algorithm], WekaName]]:
    return ((cls, weka) for cls in algorithms() for weka in cls.weka)


def parse(spec: str) -> Algorithm:
    """`c45 min_leaf=5`, or WEKA's `J48 -M 5`."""
    remaining = iter(_with_nested_flags(words(spec)))
    name = next(remaining, None)
    if name is None:
        raise SpecError(tr("The spec is empty. Give an algorithm's name, such as c45."))
    cls, weka = find(name)
    options = {option.name: option for option in cls.options()}
    values: dict[str, Any] = dict(weka.defaults) if weka else {}
    for word in remaining:
        if word.startswith("-") and cls.weka:
            values |= _flag_values(weka or cls.weka[0], word, remaining, options)
            continue
        key, equals, text = word.partition("=")
        key = key.replace("-", "_")
        if key not in options:
            message = tr("{algorithm} has no option “{option}”.", algorithm=cls.name, option=word.partition("=")[0])
            raise SpecError(message + (suggestion(key, options) or _offered(options)))
        if not equals:
            raise SpecError(tr("Give {option} a value, as in {option}=VALUE.", option=key))
        values[key] = parse_value(options[key], text, parse)
    return cls(**values)


def _with_nested_flags(listed: list[str]) -> list[str]:
    """In WEKA, whatever follows `--` belongs to the learner that -W names."""
    if "--" not in listed or "-W" not in listed[: listed.index("--") - 1]:
        return listed
    end, named = listed.index("--"), listed.index("-W") + 1
    return [*listed[:named], quoted(" ".join([listed[named], *listed[end + 1 :]])), *listed[named + 1 : end]]


def resolve(spec: str | Algorithm, wanted: type[Wanted]) -> Wanted:
    """The algorithm that a caller gave, as a spec or ready made, if it is of the wanted family."""
    algorithm = parse(spec) if isinstance(spec, str) else spec
    if not isinstance(algorithm, Algorithm):
        raise SpecError(tr("Give the algorithm as a spec, such as “c45 min_leaf=5”, not as {value}.", value=repr(spec)))
    if not isinstance(algorithm, wanted):
        message = tr(
            "{name} is of the wrong kind: {actual}, where the job takes: {wanted}.",
            name=algorithm.name,
            actual=tr(algorithm.family),
            wanted=tr(wanted.family),
        )
        raise SpecError(message + _offered({cls.name: cls for cls in algorithms(wanted.family)}))
    return algorithm


def _flag_values(
    weka: WekaName, flag: str, remaining: Iterator[str], options: Mapping[str, OptionField]
) -> Mapping[str, object]:
    if flag in weka.switches:
        return weka.switches[flag]
    if flag in _IDLE_FLAGS and flag not in weka.values:
        if _IDLE_FLAGS[flag]:
            next(remaining, None)
        return {}
    if flag not in weka.values:
        known = dict.fromkeys([*weka.values, *weka.switches])
        message = tr("Galaxy does not know the flag {flag} of {name}.", flag=flag, name=weka.short)
        near = suggestion(flag, known) if len(flag) > 2 or flag.swapcase() in known else ""
        raise SpecError(message + near + _offered(known))
    text, meaning = next(remaining, None), weka.values[flag]
    if text is None:
        raise SpecError(tr("The flag {flag} needs a value after it.", flag=flag))
    if isinstance(meaning, str):
        return {meaning: parse_value(options[meaning], text, parse)}
    try:
        return meaning(unquoted(text))
    except ValueError:
        raise SpecError(tr("The flag {flag} cannot take “{value}”.", flag=flag, value=unquoted(text))) from None


def _offered(names: Mapping[str, object]) -> str:
    return " " + tr("Choose from: {names}.", names=", ".join(names)) if names else ""
