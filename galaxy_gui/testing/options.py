"""What every algorithm owes its users, whatever its family. The cases come from its declarations."""

import dataclasses
import math
from collections.abc import Iterator
from typing import Any

from galaxy_gui import registry
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.options import OptionField
from galaxy_gui.testing.case import Case, raises
from galaxy_gui.testing.data import mixed
from galaxy_gui.testing.holder import Holder, holding


def bad_values(field: OptionField) -> list[Any]:
    option = field.option
    values: list[Any] = [object()]
    if not field.optional:
        values.append(None)
    if field.choices:
        values.append("no-such-choice")
    if field.item in (int, float):
        outside: list[Any] = [math.nan, math.inf, "1", True, option.above, option.below]
        outside += [bound + step for bound, step in ((option.minimum, -1), (option.maximum, 1)) if bound is not None]
        for value in outside:
            if value is not None:
                for _ in range(field.depth):
                    value = (value,)
                values.append(value)
    return values


def good_values(field: OptionField) -> list[Any]:
    if field.depth == 0 and field.item is bool:
        return [True, False]
    if field.depth == 0 and field.choices:
        return list(field.choices)
    if field.item is str and not field.choices:
        awkward = ["two words", 'a"b', "O'Brien", "'<0'", "a,b;c=d", "none", "back\\slash", "żółć"]
        by_depth: list[list[Any]] = [awkward, [tuple(awkward), ()], [(tuple(awkward), ("x",))]]
        return by_depth[field.depth]
    if field.holds_algorithms:
        held: Any = field.item
        members = [cls() for cls in registry.algorithms(held.family) if cls is not Holder]
        return [tuple(members), tuple(members[:1])] if field.depth else members
    return [field.default]


def variants(algorithm: Algorithm) -> Iterator[Algorithm]:
    """The algorithm itself, and with one option at a time changed."""
    yield algorithm
    for field in algorithm.options():
        for value in good_values(field):
            try:
                yield dataclasses.replace(algorithm, **{field.name: value})
            except SpecError:
                continue  # The algorithm has rules of its own for this option.


def it_describes_itself(case: Case) -> None:
    cls = type(case.algorithm)
    assert cls.title, "it has no title"
    assert cls.summary.endswith("."), "its summary is not a sentence"
    for field in cls.options():
        assert field.option.label, f"{field.name} has no label"
        assert field.option.help.endswith("."), f"the help of {field.name} is not a sentence"
        assert set(field.option.enabled_when) <= {other.name for other in cls.options()}, field.name
    with raises(dataclasses.FrozenInstanceError):
        case.algorithm.extra = None


def its_name_alone_gives_the_defaults(case: Case) -> None:
    cls = type(case.algorithm)
    assert registry.parse(cls.name) == cls()
    assert cls().spec == cls.name, cls().spec


def its_spec_reads_back_alone_or_nested(case: Case) -> None:
    for variant in variants(case.algorithm):
        nested = Holder(learner=holding(variant))
        for algorithm in (variant, nested):
            assert registry.parse(algorithm.spec) == algorithm, algorithm.spec
            assert registry.parse(algorithm.full_spec) == algorithm, algorithm.full_spec
        assert variant.full_spec in nested.full_spec, nested.full_spec


def bad_values_are_refused_by_name(case: Case) -> None:
    cls = type(case.algorithm)
    for field in cls.options():
        for value in bad_values(field):
            with raises(SpecError, field.key):
                cls(**{field.name: value})
    with raises(SpecError, "no_such_option"):
        registry.parse(f"{cls.name} no_such_option=1")


def wekas_names_lead_to_it(case: Case) -> None:
    cls = type(case.algorithm)
    names = {field.name for field in cls.options()}
    for weka in cls.weka:
        start = " ".join([weka.path, *(f"{flag} {getattr(cls(), weka.values[flag])}" for flag in weka.absent_defaults)])
        assert registry.parse(start) == cls(**weka.defaults)
        assert {meaning for meaning in weka.values.values() if isinstance(meaning, str)} <= names
        for flag in weka.switches:
            assert isinstance(registry.parse(f"{start} {flag}"), cls)


def its_form_gives_it_back_alone_or_nested(case: Case) -> None:
    # Only this check needs Qt.
    from shiboken6 import delete

    from galaxy_gui.charts.application import application
    from galaxy_gui.gui.forms.options_form import OptionsForm

    application()
    form, default = OptionsForm(), type(case.algorithm)()
    try:
        form.set_schema(mixed().schema)
        for algorithm in (default, Holder(learner=holding(default))):
            form.set_algorithm(algorithm)
            assert form.algorithm() == algorithm, f"the form gave {form.algorithm()}"
    finally:
        delete(form)


CHECKS = (
    it_describes_itself,
    its_name_alone_gives_the_defaults,
    its_spec_reads_back_alone_or_nested,
    bad_values_are_refused_by_name,
    wekas_names_lead_to_it,
    its_form_gives_it_back_alone_or_nested,
)
