"""The bases of learners that hold other learners, one or many, and of their models."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import and_
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Fix, Note, SpecError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Member, Model
from galaxy_gui.core.options import Option, check_depth
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.schema import Attribute, Role, Schema
from galaxy_gui.core.specs.option_paths import Changed, with_values
from galaxy_gui.core.specs.spec_text import field_text
from galaxy_gui.core.views import View, Working
from galaxy_gui.core.wording import sentences

# WEKA's learners that cannot use row weights there, and those whose seed its wrappers leave alone.
_UNWEIGHTED_IN_WEKA = frozenset(
    {"OneR", "Id3", "Prism", "M5P", "M5Rules", "KStar", "VotedPerceptron", "Stacking", "CVParameterSelection"}
)
_OWN_SEED_IN_WEKA = frozenset({"J48", "PART", "JRip", "SMO", "SMOreg", "VotedPerceptron"})

Resample = Annotated[
    Literal["if-needed", "as-weka", "always"],
    Option(
        mark("Draw rows by weight"),
        mark(
            "When the learner gets a random sample in place of weighted rows: if it cannot use weights, if WEKA's "
            "version of it cannot, or always."
        ),
        advanced=True,
    ),
]


@dataclass(frozen=True, kw_only=True)
class Wrapper(Learner):
    """A learner whose options hold other learners, its members.

    The class's `capabilities` are the wrapper's own limits. An instance's are narrowed to what all its members accept.
    """

    capabilities = Capabilities(numeric_class=True, infinite_inputs=True)
    group = LearnerGroup.WRAPPERS
    # Learners to offer in place of a member that cannot predict the class, the best first.
    spare_members: ClassVar[tuple[Learner, ...]] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.member_learners:
            raise SpecError(tr("{algorithm} needs at least one learner.", algorithm=self.name))
        accepted = reduce(and_, (learner.capabilities for learner in self.member_learners))
        if self.resamples:
            accepted = replace(accepted, row_weights=True)
        object.__setattr__(self, "capabilities", type(self).capabilities & self._passed_on(accepted))

    def _passed_on(self, accepted: Capabilities) -> Capabilities:
        """The members' limits, less those that it lifts by changing the data."""
        return accepted

    @property
    def resamples(self) -> bool:
        """Whether it draws its members' rows by weight, so that they see no weights."""
        return False

    @property
    def member_learners(self) -> tuple[Learner, ...]:
        return tuple(member for _, member in self.members() if isinstance(member, Learner))

    @property
    def uses_row_order(self) -> bool:
        return self.resamples or any(learner.uses_row_order for learner in self.member_learners)

    def check(self, data: Dataset) -> None:
        """A member's refusal is passed on with its name, reason and Fix, unless a spare member would do."""
        type(self).capabilities.check_class(tr(self.title), data)
        given = self._member_data(data)
        self._check_member_classes(given)
        self._check_members(given.replace(weights=None) if self.resamples and data.is_weighted else given)
        Learner.check(self, data)

    def _member_data(self, data: Dataset) -> Dataset:
        """The rows with the kind of class that its members are to predict."""
        return data

    def _check_members(self, data: Dataset) -> None:
        for learner in self.member_learners:
            learner.check(data)

    def _check_member_classes(self, data: Dataset) -> None:
        def suits(learner: Learner) -> bool:
            accepts = learner.capabilities
            return accepts.categorical_class if data.schema.target.is_categorical else accepts.numeric_class

        unfit = [(slot, each) for slot, each in self.members() if isinstance(each, Learner) and not suits(each)]
        if not unfit:
            return
        try:
            unfit[0][1].check(data)
        except DataError as error:
            if not (spares := tuple(filter(suits, self.spare_members))):
                raise
            options: dict[str, object] = {}
            for slot, _ in unfit:
                held = getattr(self, slot.field.name)
                options[slot.field.name] = (
                    tuple(dict.fromkeys([*filter(suits, held), *spares])) if slot.number else spares[0]
                )
            change = " ".join(f"{name}={text}" for name, text in self._texts(options))
            message = sentences(error.message, tr("Another member would work: {options}.", options=change))
            raise DataError(message, Fix(tr("Change the member"), options=options)) from None

    def _texts(self, values: Mapping[str, object]) -> list[tuple[str, str]]:
        return [(each.name, field_text(each, values[each.name])) for each in self.options() if each.name in values]


def needs_sample(learner: Learner, resample: str) -> bool:
    """Whether it is to get rows drawn by weight, by the value of a `Resample` option."""
    as_weka = resample == "as-weka" and any(weka.short in _UNWEIGHTED_IN_WEKA for weka in learner.weka)
    return as_weka or resample == "always" or not learner.capabilities.row_weights


def with_class(data: Dataset, values: Array, schema: Schema | None = None) -> Dataset:
    """The same rows with other values of the class."""
    return data.with_values([(data.schema.index(data.schema.target.name), values)], schema).sharing_inputs(data)


def with_numeric_class(data: Dataset, values: Array) -> Dataset:
    """The same rows with these numbers in place of the class's labels. A row without a class still has none."""
    return with_class(data, np.where(data.target < 0, np.nan, values), data.schema.derived(numeric_class_schema))


def numeric_class_schema(schema: Schema) -> Schema:
    return schema.with_attributes([schema.index(schema.target.name)], [Attribute(schema.target.name, role=Role.CLASS)])


def sample_source(data: Dataset) -> Dataset:
    """The rows to draw members' samples from: unweighted, and grouped so that inner folds keep copies together."""
    return data.replace(weights=None, groups=np.arange(len(data)) if data.groups is None else data.groups)


def drawn_by_weight(data: Dataset, random: JavaRandom) -> Dataset:
    """As many rows as the data has, drawn with replacement, and unweighted."""
    return sample_source(data).take(random.drawn(data.weights, len(data)))


def unweighted(data: Dataset, random: JavaRandom) -> Dataset:
    """The rows for a learner that takes no weights: a sample, unless all weigh the same."""
    if not data.is_weighted:
        return data
    return drawn_by_weight(data, random) if np.ptp(data.weights) else data.replace(weights=None)


def takes_seed(algorithm: Algorithm) -> bool:
    """Whether a wrapper gives it a seed of its own."""
    is_seeded = any(field.name == "seed" and field.is_enabled(algorithm.values()) for field in algorithm.options())
    return is_seeded and not any(weka.short in _OWN_SEED_IN_WEKA for weka in algorithm.weka)


def reseeded(algorithm: Changed, random: JavaRandom) -> Changed:
    """The algorithm with a fresh seed if it takes one, so that its copies in an ensemble differ."""
    if not takes_seed(algorithm):
        return algorithm
    seed, field = random.next_signed(), next(field for field in algorithm.options() if field.name == "seed")
    return with_values(algorithm, {"seed": seed if field.option.allows(seed) else ~seed})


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
