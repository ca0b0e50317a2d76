"""Finds the algorithms, and turns one-line specs into them."""

import importlib
import pkgutil
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Any, TypeVar

from galaxy_gui import algorithms as built_in
from galaxy_gui.algorithms.absent import NEAREST
from galaxy_gui.core.algorithm import Algorithm, Family, WekaName
from galaxy_gui.core.errors import SpecError, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.options import OptionField, Picks, check_depth
from galaxy_gui.core.specs.spec_text import join_brackets, member_spec, parse_value, unquoted, words

ENTRY_POINT_GROUP = "galaxy_gui.algorithms"
# Flags of every WEKA scheme that change no result, and whether each takes a value.
_IDLE_FLAGS = {"-batch-size": True, "-num-decimal-places": True, "-output-debug-info": False}
# How alike a name must be to a known one to pass for a slip.
_SLIP = 0.65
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


def _is_algorithm(member: object) -> bool:
    return isinstance(member, type) and issubclass(member, Algorithm) and "name" in vars(member)


def algorithms(family: Family | None = None) -> tuple[type[Algorithm], ...]:
    return tuple(cls for cls in _by_name().values() if family in (None, cls.family))


def find(name: str) -> tuple[type[Algorithm], WekaName | None]:
    """The algorithm that goes by this name, and WEKA's spelling if that is the one used."""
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
    raise SpecError(_absence(name, [*own, *(weka.short for _, weka in _weka_names())]))


def _absence(name: str, known: list[str]) -> str:
    """A slip of the fingers gets the name that was meant. A method that is absent gets the nearest, called so."""
    short = name.rpartition(".")[2]
    nearest = {absent.lower(): own for absent, own in NEAREST.items()}.get(short.lower())
    nearest = nearest or next((cls.name for cls in algorithms() if short.lower() in map(str.lower, cls.keywords)), None)
    if nearest:
        return tr("Galaxy does not have “{name}”. The nearest method is “{nearest}”.", name=short, nearest=nearest)
    hint = suggestion(short, known, _SLIP) or " " + tr("“galaxy algorithms” lists them.")
    return tr("There is no algorithm named “{name}”.", name=name) + hint


def stood_in_for(cls: type[Algorithm]) -> list[str]:
    """WEKA's methods that Galaxy does not have, and to which this one is nearest."""
    return [absent for absent, nearest in NEAREST.items() if nearest == cls.name]


def _weka_names() -> Iterator[tuple[type[Algorithm], WekaName]]:
    return ((cls, weka) for cls in algorithms() for weka in cls.weka)


def parse(spec: str) -> Algorithm:
    """The algorithm that a spec describes: `c45 min_leaf=5`, `tune learner=(knn k=3)`, or WEKA's `J48 -M 5`."""
    return _parse(spec, depth=0)


def _parse(spec: str, depth: int) -> Algorithm:
    return _from_words(words(spec), depth)


def _from_words(listed: list[str], depth: int) -> Algorithm:
    check_depth(depth)
    if not listed:
        raise SpecError(tr("The spec is empty. Give an algorithm's name, such as c45."))
    cls, weka = find(listed[0])
    options = {option.name: option for option in cls.options()}
    nesting = {name for name, option in options.items() if option.holds_algorithms}
    flags = weka or next(iter(cls.weka), None)
    given = flags.rewrite(listed[1:]) if flags else listed[1:]
    remaining = join_brackets(given, " ", lambda word: _option_name(word) in nesting)
    parse_member = partial(_parse, depth=depth + 1)
    values: dict[str, Any] = {}
    # In WEKA, whatever follows `--` belongs to the member that -W names.
    main = flags.values.get("-W") if flags else None
    main_words: list[str] | None = None
    for word in remaining:
        if word == "--" and main in nesting:
            if main_words is None:
                raise SpecError(tr("The flags after -- are for the algorithm that -W names. Give -W before them."))
            main_words += remaining
        elif word == "-W" and main in nesting:
            main_words = words(member_spec(_flag_text(word, remaining)))
        elif word.startswith("-") and flags:
            values |= _flag_values(flags, word, remaining, options, values, parse_member)
        else:
            option = _named_option(cls, word, options)
            values[option.name] = parse_value(option, word.partition("=")[2], parse_member)
            main_words = None if option.name == main else main_words
    if main_words is not None:
        values[str(main)] = _from_words(main_words, depth + 1)
    if weka:
        _require_members(weka, values)
    return cls(**{**(weka.defaults if weka else {}), **values})


def _option_name(word: str) -> str:
    return word.partition("=")[0].replace("-", "_")


def _named_option(cls: type[Algorithm], word: str, options: Mapping[str, OptionField]) -> OptionField:
    name, options = _option_name(word), {option.key: option for option in options.values()}
    if name not in options:
        message = tr("{algorithm} has no option “{option}”.", algorithm=cls.name, option=word.partition("=")[0])
        raise SpecError(message + (suggestion(name, options) or _offered(options)))
    if "=" not in word:
        raise SpecError(tr("Give {option} a value, as in {option}=VALUE.", option=name))
    return options[name]


def _require_members(weka: WekaName, values: Mapping[str, object]) -> None:
    for flag, absent in weka.absent_defaults.items():
        if weka.values[flag] not in values:
            message = tr(
                "{name} needs {flag} to name a learner, as in {name} {flag} J48. Galaxy does not have {absent}, "
                "which WEKA uses otherwise.",
                name=weka.short,
                flag=flag,
                absent=absent,
            )
            raise SpecError(message)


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
    weka: WekaName,
    flag: str,
    remaining: Iterator[str],
    options: Mapping[str, OptionField],
    so_far: Mapping[str, Any],
    parse_member: Callable[[str], Algorithm],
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
    text, meaning = _flag_text(flag, remaining), weka.values[flag]
    if isinstance(meaning, str):
        if options[meaning].holds_algorithms and options[meaning].depth:
            return {meaning: (*(so_far.get(meaning) or ()), parse_member(member_spec(text)))}
        return {meaning: parse_value(options[meaning], text, parse_member)}
    try:
        read = meaning(unquoted(text))
    except ValueError:
        raise SpecError(tr("The flag {flag} cannot take “{value}”.", flag=flag, value=unquoted(text))) from None
    # Each of a search's flags adds an option to it.
    searches = [name for name in read if name in so_far and options[name].option.picks is Picks.MEMBER_OPTIONS]
    return {**read, **{name: f"{so_far[name]} {read[name]}" for name in searches}}


def _flag_text(flag: str, remaining: Iterator[str]) -> str:
    text = next(remaining, None)
    if text is None:
        raise SpecError(tr("The flag {flag} needs a value after it.", flag=flag))
    return text


def _offered(names: Mapping[str, object]) -> str:
    return " " + tr("Choose from: {names}.", names=", ".join(names)) if names else ""
