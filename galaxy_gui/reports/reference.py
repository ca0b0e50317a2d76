"""Algorithms described from their declarations."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

from galaxy_gui.core.algorithm import Algorithm, Family, WekaName
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup
from galaxy_gui.core.options import OptionField
from galaxy_gui.core.specs.spec_text import field_text, value_text
from galaxy_gui.core.wording import aligned
from galaxy_gui.reports.plain import sections

_COURSE = mark("The first course")
FAMILY_TITLES = {
    Family.LEARNER: mark("Learners"),
    Family.CLUSTERER: mark("Clusterers"),
    Family.RULE_MINER: mark("Rule miners"),
    Family.FILTER: mark("Filters"),
}


def grouped(algorithms: Sequence[type[Algorithm]]) -> list[tuple[str, list[type[Algorithm]]]]:
    """Algorithms of one kind under headings: the course's learners, then the others by family. The rest have none."""
    groups: dict[str, list[type[Algorithm]]] = {heading: [] for heading in (_COURSE, *LearnerGroup, "")}
    for cls in algorithms:
        groups[(_COURSE if cls.in_course else cls.group) if issubclass(cls, Learner) else ""].append(cls)
    return [(tr(heading), members) for heading, members in groups.items() if members]


def listing_text(algorithms: Sequence[type[Algorithm]]) -> str:
    def listing(family: Family) -> str:
        groups = grouped([cls for cls in algorithms if cls.family is family])
        tables = (
            (name, aligned([(cls.name, tr(cls.summary)) for cls in own], flush_left=(0, 1))) for name, own in groups
        )
        return "\n\n".join(f"{name}:\n{table}" if name else table for name, table in tables)

    return sections(*((tr(title), listing(family)) for family, title in FAMILY_TITLES.items()))


def algorithm_text(cls: type[Algorithm]) -> str:
    parts = [f"{cls.name}: {tr(cls.title)}\n{tr(cls.summary)}"]
    for field in cls.options():
        meaning = fill(option_help(field), 100, initial_indent="    ", subsequent_indent="    ")
        parts.append(f"{field.key}={field_text(field, field.default)}\n{meaning}")
    for weka in cls.weka:
        parts.append(tr("WEKA's spelling: {spec}", spec=_weka_usage(weka)))
    if cls.paper:
        parts.append(fill(tr("Source: {paper}", paper=cls.paper), 100))
    return "\n\n".join(parts)


def _weka_usage(weka: WekaName) -> str:
    values = (f"[{flag} {meaning if isinstance(meaning, str) else '…'}]" for flag, meaning in weka.values.items())
    return " ".join([weka.path, *values, *(f"[{flag}]" for flag in weka.switches)])


def reference_markdown(algorithms: Sequence[type[Algorithm]]) -> str:
    """The manual's page, in English."""
    blocks = [
        "# Algorithm reference",
        "<!-- Written by packaging/make_reference.py. Edit the declarations instead. -->",
    ]
    for family, title in FAMILY_TITLES.items():
        blocks.append(f"## {title}")
        for cls in (cls for cls in algorithms if cls.family is family):
            blocks += [f"### {cls.title}: `{cls.name}`", cls.summary, *[f"Source: {cls.paper}"] * bool(cls.paper)]
            rows = [
                (f"`{f.name}`", _code(field_text(f, f.default)), option_help(f).replace("|", r"\|"))
                for f in cls.options()
            ]
            if rows:
                lines = [("Option", "Default", "Meaning"), ("---",) * 3, *rows]
                blocks.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
            for weka in cls.weka:
                meaning = cls(**weka.defaults).spec
                blocks.append(
                    f"WEKA: `{_weka_usage(weka)}`" + (f", starting from `{meaning}`" if weka.defaults else "")
                )
    return "\n\n".join(blocks) + "\n"


def _code(text: str) -> str:
    return f"`{text}`" if text else ""


def option_help(field: OptionField) -> str:
    sentences = [tr(field.option.help), tr("Takes {expected}.", expected=field.expectation())]
    for other, values in field.option.enabled_when.items():
        listed = ", ".join(
            value if isinstance(value, str) else value_text(None if value == () else value) for value in values
        )
        sentences.append(tr("Applies only when {option} is: {values}.", option=other, values=listed))
    return " ".join(sentences)


def algorithm_dict(cls: type[Algorithm]) -> dict[str, Any]:
    options = [
        {
            "name": field.key,
            "default": field_text(field, field.default) if field.holds_algorithms else field.default,
            "help": field.option.help,
            "takes": field.expectation(),
        }
        for field in cls.options()
    ]
    described = {"name": cls.name, "kind": cls.family.value, "title": cls.title, "summary": cls.summary}
    return described | {"paper": cls.paper, "weka": [weka.path for weka in cls.weka], "options": options}
