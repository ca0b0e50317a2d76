"""WEKA's evaluators (-E) and searches (-S), as options of the `select` step."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from galaxy_gui.core.errors import SpecError, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.specs.spec_text import quoted, unquoted, words

_ALL = 2**31 - 1
# WEKA writes the lowest double for no threshold.
_NO_THRESHOLD = "-1.7976931348623157E308"


class _Part(NamedTuple):
    """`values` maps a flag to the option that takes its value, or to None if it changes no result.

    `special` has the settings for a bare flag, or for a flag with one particular value.
    """

    settings: str
    values: Mapping[str, str | None] = {}
    special: Mapping[str, str] = {}


_RANKINGS = {
    "InfoGainAttributeEval": _Part("measure=gain"),
    "GainRatioAttributeEval": _Part("measure=gain-ratio"),
    "ChiSquaredAttributeEval": _Part("measure=chi-square"),
    "SymmetricalUncertAttributeEval": _Part("measure=symmetrical-uncertainty"),
    "CorrelationAttributeEval": _Part("measure=correlation"),
    "ReliefFAttributeEval": _Part(
        "measure=relief sample=none", {"-M": "sample", "-D": "seed", "-K": "neighbours"}, {"-M -1": ""}
    ),
    "OneRAttributeEval": _Part("measure=oner", {"-S": "seed", "-F": "folds", "-B": "min_bucket"}, {"-F 10": ""}),
}
_SUBSETS = {
    "CfsSubsetEval": _Part("measure=cfs by_spread=true", {"-P": None, "-E": None}, {"-L": "local=false", "-Z": ""}),
    "WrapperSubsetEval": _Part(
        "measure=wrapper learner=zeror",
        {"-B": "learner", "-F": "folds", "-T": "tolerance", "-R": "seed"},
        {"-F 5": "", "-E DEFAULT": "", "-E ACC": ""},
    ),
}
_SEARCHES = {
    "BestFirst": _Part(
        "",
        {"-N": "patience", "-S": None},
        {"-D 0": "direction=backward", "-D 1": "direction=forward", "-D 2": "direction=both"},
    ),
    "GreedyStepwise": _Part(
        "search=greedy", {"-T": None, "-N": None, "-num-slots": None}, {"-B": "direction=backward"}
    ),
    "Ranker": _Part(
        f"top={_ALL} ties=as-weka", {"-N": "top", "-T": "threshold"}, {"-N -1": "", f"-T {_NO_THRESHOLD}": ""}
    ),
}


def as_options(given: list[str]) -> list[str]:
    """The words of AttributeSelection's spec, with -E and -S turned into options."""
    found, others = _split(given)
    if not found:
        return given
    evaluator, *evaluator_flags = found.get("-E") or ["CfsSubsetEval"]
    options = ["by_spread=false", *_options(evaluator, evaluator_flags, _RANKINGS | _SUBSETS)]
    if "-S" in found:
        search, *search_flags = found["-S"]
        options += _options(search, search_flags, _SEARCHES)
        if (_short(search) == "Ranker") != (_short(evaluator) in _RANKINGS):
            message = tr(
                "{search} does not go with {evaluator}. Ranker takes a measure of one attribute, and the other "
                "searches take one of subsets.",
                search=_short(search),
                evaluator=_short(evaluator),
            )
            raise SpecError(message)
    return options + others


def as_step(given: list[str]) -> list[str]:
    """The words of AttributeSelectedClassifier's spec, with -E and -S turned into a step."""
    found, others = _split(given)
    flags = (f"{flag} {quoted(' '.join(spec))}" for flag, spec in found.items())
    return [f"steps=(AttributeSelection {' '.join(flags)})", *others]


def _split(given: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    """The words inside -E and -S, and all the others."""
    found, others, remaining = {}, [], iter(given)
    depth = 0
    for word in remaining:
        if word in ("-E", "-S") and not depth:
            if not (spec := words(unquoted(next(remaining, "")))):
                raise SpecError(tr("The flag {flag} needs a value after it.", flag=word))
            found[word] = spec
        else:
            others += [word, *remaining] if word == "--" and not depth else [word]
            depth += word.count("(") - word.count(")")
    return found, others


def _short(name: str) -> str:
    return name.removeprefix("weka.attributeSelection.")


def _options(name: str, flags: list[str], known: Mapping[str, _Part]) -> Iterator[str]:
    if (part := known.get(name := _short(name))) is None:
        hint = suggestion(name, known) or " " + tr("Choose from: {names}.", names=", ".join(known))
        raise SpecError(tr("There is no algorithm named “{name}”.", name=name) + hint)
    yield from part.settings.split()
    end = flags.index("--") if "--" in flags else len(flags)
    remaining = iter(flags[:end])
    for flag in remaining:
        value = "" if flag in part.special else next(remaining, "")
        if (written := f"{flag} {value}".strip()) in part.special:
            yield from part.special[written].split()
        elif flag not in part.values:
            raise SpecError(tr("Galaxy does not know the flag {flag} of {name}.", flag=written, name=name))
        elif not value:
            raise SpecError(tr("The flag {flag} needs a value after it.", flag=flag))
        elif part.values[flag] == "learner":
            yield f"learner=({' '.join([unquoted(value), *flags[end + 1 :]])})"
        elif part.values[flag]:
            yield f"{part.values[flag]}={value}"
