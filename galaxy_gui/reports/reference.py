"""Algorithms described from their declarations."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

from galaxy_gui.core.algorithm import Algorithm, Family
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import OptionField
from galaxy_gui.core.spec_text import field_text, value_text
from galaxy_gui.reports.plain import aligned, sections

FAMILY_TITLES = {
    Family.LEARNER: mark("Learners"),
    Family.CLUSTERER: mark("Clusterers"),
    Family.RULE_MINER: mark("Rule miners"),
    Family.FILTER: mark("Filters"),
}


def listing_text(algorithms: Sequence[type[Algorithm]]) -> str:
    def listing(family: Family) -> str:
        return aligned([(cls.name, tr(cls.summary)) for cls in algorithms if cls.family is family], flush_left=(0, 1))

    return sections(*((tr(title), listing(family)) for family, title in FAMILY_TITLES.items()))


def algorithm_text(cls: type[Algorithm]) -> str:
    parts = [f"{cls.name}: {tr(cls.title)}\n{tr(cls.summary)}"]
    for field in cls.options():
        meaning = fill(option_help(field), 100, initial_indent="    ", subsequent_indent="    ")
        parts.append(f"{field.name}={field_text(field, field.default)}\n{meaning}")
    for weka in cls.weka:
        flags = " ".join([*(f"[{flag} …]" for flag in weka.values), *(f"[{flag}]" for flag in weka.switches)])
        parts.append(tr("WEKA's spelling: {spec}", spec=f"{weka.path} {flags}".strip()))
    return "\n\n".join(parts)


def option_help(field: OptionField) -> str:
    sentences = [tr(field.option.help), tr("Takes {expected}.", expected=field.expectation())]
    for other, values in field.option.enabled_when.items():
        listed = ", ".join(value if isinstance(value, str) else value_text(value) for value in values)
        sentences.append(tr("Applies only when {option} is: {values}.", option=other, values=listed))
    return " ".join(sentences)


def algorithm_dict(cls: type[Algorithm]) -> dict[str, Any]:
    options = [
        {
            "name": field.name,
            "default": field.default.spec if isinstance(field.default, Algorithm) else field.default,
            "help": field.option.help,
            "takes": field.expectation(),
        }
        for field in cls.options()
    ]
    described = {"name": cls.name, "kind": cls.family.value, "title": cls.title, "summary": cls.summary}
    return described | {"weka": [weka.path for weka in cls.weka], "options": options}
