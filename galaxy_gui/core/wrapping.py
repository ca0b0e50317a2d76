"""The bases of learners that hold other learners, one or many, and of their models."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note, SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner, Member, Model
from galaxy_gui.core.options import check_depth
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.specs.option_paths import with_values
from galaxy_gui.core.views import View, Working


@dataclass(frozen=True, kw_only=True)
class Wrapper(Learner):
    """A learner whose options hold other learners, its members.

    The class's `capabilities` are the wrapper's own limits. An instance's are narrowed to what all its members accept.
    """

    capabilities = Capabilities(numeric_class=True, infinite_inputs=True)
    # Whether it draws its members' rows by weight, so that they see no weights.
    resamples: ClassVar[bool] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.member_learners:
            raise SpecError(tr("{algorithm} needs at least one learner.", algorithm=self.name))
        own = accepted = type(self).capabilities
        for learner in self.member_learners:
            accepted &= learner.capabilities
        if self.resamples:
            accepted = replace(accepted, row_weights=own.row_weights)
        object.__setattr__(self, "capabilities", accepted)

    @property
    def member_learners(self) -> tuple[Learner, ...]:
        return tuple(member for _, member in self.members() if isinstance(member, Learner))

    @property
    def uses_row_order(self) -> bool:
        return self.resamples or any(learner.uses_row_order for learner in self.member_learners)

    def check(self, data: Dataset) -> None:
        """A member's refusal is passed on as it is, with its name, reason and Fix."""
        if not type(self).capabilities.numeric_class:
            type(self).capabilities.check_class(tr(self.title), data)
        unweighted = self.resamples and data.is_weighted
        for learner in self.member_learners:
            learner.check(data.replace(weights=None) if unweighted else data)
        Learner.check(self, data)


def sample_source(data: Dataset) -> Dataset:
    """The rows to draw members' samples from: unweighted, and grouped so that inner folds keep copies together."""
    return data.replace(weights=None, groups=np.arange(len(data)) if data.groups is None else data.groups)


def reseeded(learner: Learner, random: JavaRandom) -> Learner:
    """The learner with a fresh seed if it uses one, so that its copies in an ensemble differ."""
    for field in learner.options():
        if field.name == "seed" and field.is_enabled(learner.values()):
            seed = random.next_signed()
            return with_values(learner, {"seed": seed if field.option.allows(seed) else ~seed})
    return learner


def merged_notes(models: Iterable[Model]) -> tuple[Note, ...]:
    """The models' notes, each text once."""
    return tuple({note.text: note for model in models for note in model.notes}.values())


@dataclass(frozen=True, kw_only=True, eq=False)
class CompositeModel(Model):
    """A model made of other models, which passes on what they know."""

    def __post_init__(self) -> None:
        if not self.parts or not all(isinstance(part, Model) for part in self.parts):
            raise ValueError("no inner model")
        # Steps add a level of their own.
        check_depth(self.depth - 1)
        self._check_attributes()

    def _check_attributes(self) -> None:
        if any(part.schema != self.schema for part in self.parts):
            raise ValueError("an inner model of other attributes")

    @property
    @abstractmethod
    def parts(self) -> tuple[Model, ...]:
        """The models directly inside it."""

    @cached_property
    def depth(self) -> int:
        return 1 + max((part.depth for part in self.parts if isinstance(part, CompositeModel)), default=0)

    def part_rows(self, position: int, data: Dataset) -> Dataset:
        """The rows that a part learned from, given this model's training rows."""
        return data

    def _members_of(self, position: int, prefix: str = "") -> Iterator[Member]:
        def passed_on(member: Member) -> Member:
            return Member(prefix + member.name, member.model, lambda data: member.rows(self.part_rows(position, data)))

        return map(passed_on, self.parts[position].members())

    def losses(self) -> Floats | None:
        """The loss matrix of the parts that have one, unless they disagree."""
        matrices = [matrix for part in self.parts if (matrix := part.losses()) is not None]
        return matrices[0] if matrices and all(np.array_equal(each, matrices[0]) for each in matrices) else None

    def needs(self) -> frozenset[str]:
        return frozenset().union(*(part.needs() for part in self.parts))


@dataclass(frozen=True, kw_only=True, eq=False)
class WrappingModel(CompositeModel):
    """A model of one part. It answers and shows itself as `inner` does, until a subclass says otherwise."""

    inner: Model

    @property
    def parts(self) -> tuple[Model, ...]:
        return (self.inner,)

    def part_rows(self, position: int, data: Dataset) -> Dataset:
        return self.prepared(data)

    def members(self) -> Iterator[Member]:
        return self._members_of(0)

    def prepared(self, data: Dataset) -> Dataset:
        """The rows as the inner model takes them."""
        return data

    def scores(self, data: Dataset) -> Floats:
        return self.inner.scores(self.prepared(data))

    def votes(self, data: Dataset) -> Floats:
        return self.inner.votes(self.prepared(data))

    def decide(self, scores: Floats) -> Array:
        return self.inner.decide(scores)

    def text(self) -> str:
        return self.inner.text()

    def facts(self) -> dict[str, Any]:
        return self.inner.facts()

    def views(self, data: Dataset) -> tuple[View, ...]:
        return self.inner.views(self.part_rows(0, data))

    def explain(self, data: Dataset) -> Working | None:
        return self.inner.explain(self.part_rows(0, data))

    def explain_row(self, row: Dataset) -> Working | None:
        return self.inner.explain_row(self.prepared(row))
