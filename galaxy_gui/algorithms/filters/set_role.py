"""Saying what attributes are for."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter, NamedAttributes
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Role, Schema
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class SetRole(AttributeFilter):
    name = "set-role"
    title = mark("Set role")
    summary = mark("Makes attributes inputs, the class, identifiers, groups, or ignored.")
    keywords = ("class", "target", "identifier", "ignore", "subject")
    needs_choice = True
    positions_reach_class = True
    rank = 62
    effect = Effect.FIXED

    attributes: NamedAttributes = ()
    role: Annotated[
        Literal["input", "class", "identifier", "group", "ignored"],
        Option(
            mark("Role"),
            mark("Learners see only inputs. Tests keep groups whole. A new class turns the old one into an input."),
        ),
    ] = "input"

    def check(self, data: Dataset) -> None:
        super().check(data)
        if self.role == "class" and len(self.chosen(data.schema)) != 1:
            raise DataError(tr("Only one attribute can be the class."))

    def fit(self, data: Dataset) -> Transform:
        names, role = self.chosen(data.schema), Role(self.role)
        return RoleChange(names=names[:1] if role is Role.CLASS else names, role=role)


@stored("role-change")
@dataclass(frozen=True, kw_only=True, eq=False)
class RoleChange(Transform):
    names: tuple[str, ...]
    role: Role

    def apply(self, data: Dataset) -> Dataset:
        if self.role is Role.CLASS and self.names:
            return data.replace(data.schema.with_role(self.names[0], self.role))
        names = set(self.names)
        return data.replace(Schema(tuple(replace(a, role=self.role) if a.name in names else a for a in data.schema)))
