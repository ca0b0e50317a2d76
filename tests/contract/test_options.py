"""What every algorithm owes its users, whatever its family. The cases come from its declarations."""

import dataclasses
import math

import pytest

from galaxy_gui import registry
from galaxy_gui.core.errors import SpecError
from tests.contract.holder import Holder, holding, register

ALGORITHMS = pytest.mark.parametrize("cls", registry.algorithms(), ids=lambda cls: cls.name)


def bad_values(field):
    option, values = field.option, [object()]
    if not field.optional:
        values.append(None)
    if field.choices:
        values.append("no-such-choice")
    if field.item in (int, float):
        outside = [math.nan, math.inf, "1", True, option.above, option.below]
        outside += [bound + step for bound, step in ((option.minimum, -1), (option.maximum, 1)) if bound is not None]
        for value in outside:
            if value is not None:
                for _ in range(field.depth):
                    value = (value,)
                values.append(value)
    return values


def good_values(field):
    if field.depth == 0 and field.item is bool:
        return [True, False]
    if field.depth == 0 and field.choices:
        return list(field.choices)
    if field.item is str and not field.choices:
        awkward = ["two words", 'a"b', "O'Brien", "'<0'", "a,b;c=d", "none", "back\\slash", "żółć"]
        return [awkward, [tuple(awkward), ()], [(tuple(awkward), ("x",))]][field.depth]
    if field.holds_algorithms:
        members = [cls() for cls in registry.algorithms(field.item.family)]
        return [tuple(members), tuple(members[:1])] if field.depth else members
    return [field.default]


@ALGORITHMS
def test_it_describes_itself(cls):
    assert cls.title
    assert cls.summary.endswith(".")
    assert cls.__dataclass_params__.frozen
    for field in cls.options():
        assert field.option.label
        assert field.option.help.endswith(".")
        assert set(field.option.enabled_when) <= {other.name for other in cls.options()}


@ALGORITHMS
def test_its_name_alone_gives_the_defaults(cls):
    assert registry.parse(cls.name) == cls()
    assert cls().spec == cls.name


@ALGORITHMS
def test_its_spec_reads_back(cls):
    assert registry.parse(cls().full_spec) == cls()
    for field in cls.options():
        for value in good_values(field):
            try:
                algorithm = dataclasses.replace(cls(), **{field.name: value})
            except SpecError:
                continue  # The algorithm has rules of its own for this option.
            assert registry.parse(algorithm.spec) == algorithm


@ALGORITHMS
def test_it_reads_back_from_inside_other_algorithms(cls, monkeypatch):
    register(monkeypatch)
    for field in cls.options():
        for value in good_values(field):
            try:
                member = dataclasses.replace(cls(), **{field.name: value})
            except SpecError:
                continue
            nested = Holder(learner=holding(member))
            assert registry.parse(nested.spec) == nested
            assert registry.parse(nested.full_spec) == nested
            assert member.full_spec in nested.full_spec


@ALGORITHMS
def test_bad_values_are_refused_by_name(cls):
    for field in cls.options():
        for value in bad_values(field):
            with pytest.raises(SpecError, match=field.name):
                cls(**{field.name: value})
    with pytest.raises(SpecError, match="no_such_option"):
        registry.parse(f"{cls.name} no_such_option=1")


@pytest.mark.parametrize("cls", [cls for cls in registry.algorithms() if cls.weka], ids=lambda cls: cls.name)
def test_wekas_names_lead_to_it(cls):
    names = {field.name for field in cls.options()}
    for weka in cls.weka:
        start = " ".join([weka.path, *(f"{flag} {getattr(cls(), weka.values[flag])}" for flag in weka.absent_defaults)])
        assert registry.parse(start) == cls(**weka.defaults)
        assert {meaning for meaning in weka.values.values() if isinstance(meaning, str)} <= names
        for flag in weka.switches:
            assert isinstance(registry.parse(f"{start} {flag}"), cls)
