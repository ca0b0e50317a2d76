"""Models whose trees answer together: forests and boosters."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.bags import Bags, out_of_bag_text
from galaxy_gui.algorithms.classify.class_scores import all_scores, check_classes, probabilities, scored_classes
from galaxy_gui.algorithms.classify.trees.outline import Outline
from galaxy_gui.algorithms.classify.trees.row_working import row_working
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.algorithms.classify.trees.wording import Wording, underlined
from galaxy_gui.algorithms.encoding import Encoding
from galaxy_gui.core.data.arrays import Floats, Rows, code_totals
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.learner import Member, Model, labelled
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView, View, Working, WorkingStep
from galaxy_gui.core.wording import sentences

_MOST_MEMBERS = 20


@dataclass(frozen=True, kw_only=True, eq=False)
class Ensemble(Model, ABC):
    """`gains` has what the tests of each attribute gained. `encoding` is what a library grew the trees from, if any."""

    title: str
    trees: Tree
    gains: Floats
    encoding: Encoding | None = None

    def __post_init__(self) -> None:
        self.trees.check(self.schema)
        if self.encoding is not None:
            self.encoding.check(self.schema)
        values = self.trees.values
        if self.gains.shape != (len(self.schema),) or (values is not None and values.shape[1] != 1):
            raise ValueError("parts that do not fit the trees")

    def facts(self) -> dict[str, Any]:
        return {"trees": len(self.trees.roots), "leaves": self.trees.sizes(self.schema)["leaves"]}

    def member(self, number: int) -> Outline:
        """One of the trees, counted from 0, as text, a diagram and rules."""
        return Outline(self._member_title(number), self.trees.member(number), self._wording, self._output_name(number))

    def text(self) -> str:
        facts, first = self.facts(), self.member(0)
        sizes = sentences(
            tr_n("{n} tree.", "{n} trees.", facts["trees"]), tr("Leaves in all: {leaves}.", leaves=facts["leaves"])
        )
        lines = showing.bounded(self._wording.lines(first.tree), len(first.tree) - 1)
        opening = [tr(self.title), f"{sizes}\n{self._rule()}", *self._figures()]
        return "\n\n".join([*opening, underlined(first.title), "\n".join(lines)])

    def _figures(self) -> list[str]:
        """Further paragraphs of the text."""
        return []

    def views(self, data: Dataset) -> tuple[View, ...]:
        return self._gains_view(), self.member(0).tree_view(data)

    def explain_row(self, row: Dataset) -> Working:
        count, answer = len(self.trees.roots), np.ravel(self.scores(row)[0])
        shown = range(min(count, _MOST_MEMBERS))
        places, answers = zip(*(self._member_answer(number, row) for number in shown), strict=True)
        columns = (
            Column(tr("Tree"), [number + 1 for number in shown]),
            Column(tr("Answer"), answers),
            Column(tr("Where the row ends"), places, wraps=True),
        )
        caption = showing.shown_part(len(shown), count, tr("The first {shown} of {total} trees are shown."))
        table = TableView(key="members", title=tr("Each tree's answer"), caption=caption, columns=columns)
        target = self.schema.target
        decided = int(answer.argmax()) if target.is_categorical else answer[0]
        steps = (
            WorkingStep(tr("The row goes through every tree"), views=(table,)),
            showing.answer_step(target, decided, self._rule(), self._formulas(row, answer)),
        )
        return Working(key="row", title=tr("How the trees answer"), steps=steps, answer=tuple(answer.tolist()))

    @abstractmethod
    def _rule(self) -> str:
        """A sentence on how the trees' answers are combined."""

    def _formulas(self, row: Dataset, answer: Floats) -> tuple[str, ...]:
        labels = self.schema.target.labels
        lines = (f"P({label}) = {short_number(share)}" for label, share in zip(labels, answer, strict=False))
        return showing.bounded(lines, len(labels))

    def _output_name(self, number: int) -> str:
        """What a tree's leaves hold."""
        return self.schema.target.name

    def _member_title(self, number: int) -> str:
        return tr("Tree {number} of {count}", number=number + 1, count=len(self.trees.roots))

    def _member_answer(self, number: int, row: Dataset) -> tuple[str, str]:
        """Where the greatest part of the row ends in one tree, and what the tree says there."""
        trail = self.trees.router.trail(row, number)
        end = int(trail.nodes[(trail.parts * trail.ends).argmax()] - self.trees.roots[number])
        tree = self.trees.member(number)
        answer = self._wording.leaf if tree.values is None else self._wording.answer
        return self._wording.rule(tree, end), f"{self._output_name(number)}: {answer(tree, end)}"

    @property
    def _wording(self) -> Wording:
        # Galaxy's own cuts lie halfway between two values, however close.
        tiny = tuple(self.schema.numeric_inputs.tolist()) if self.encoding is None else ()
        return Wording(self.schema, tiny, self.encoding)

    def _gains_view(self) -> View:
        names, gains = [self.schema[index].name for index in self.schema.inputs], self.gains[list(self.schema.inputs)]
        caption = tr("Measured on the training rows, so it favours attributes with many values.")
        title, measure = tr("What the trees' tests gain"), tr("Share of the total gain (%)")
        return showing.ranked_bars("gain", title, measure, names, 100 * gains / (gains.sum() or 1), caption)


@stored("forest")
@dataclass(frozen=True, kw_only=True, eq=False)
class Forest(Ensemble):
    """Trees whose answers are averaged. `decreases` is like `gains`, but a test counts the same in any node."""

    bags: Bags | None = None
    decreases: Floats | None = None
    out_of_bag_error: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.trees.values is None) != self.schema.target.is_categorical:
            raise ValueError("trees for another kind of class")
        if self.decreases is not None and self.decreases.shape != self.gains.shape:
            raise ValueError("parts that do not fit the trees")

    def members(self) -> Iterator[Member]:
        shared: dict[str, Any] = {"schema": self.schema, "encoding": self.encoding, "gains": np.zeros(len(self.schema))}
        for number in range(len(self.trees.roots)):
            model = OneTreeModel(title=mark("A tree of the forest"), trees=self.trees.member(number), **shared)
            yield Member(self._member_title(number), model, partial(self._bag, number))

    def _bag(self, number: int, data: Dataset) -> Dataset:
        data = labelled(data)
        return data if self.bags is None else self.bags.weighted(number, data)

    def facts(self) -> dict[str, Any]:
        return super().facts() | ({} if self.out_of_bag_error is None else {"out_of_bag_error": self.out_of_bag_error})

    def explain(self, data: Dataset) -> Working | None:
        return None if self.bags is None else self.bags.working(data, len(self.trees.roots))

    def _figures(self) -> list[str]:
        parts = [out_of_bag_text(self.out_of_bag_error)]
        if self.decreases is not None:
            tests = code_totals(self.trees.attributes, len(self.schema))
            means = self.decreases / np.maximum(tests, 1)
            used = [index for index in np.argsort(-means, kind="stable") if tests[index]]
            lines = (f"{short_number(means[at]):>10} ({tests[at]:>6})  {self.schema[at].name}" for at in used)
            heading = tr("Mean decrease in impurity (and number of tests) of each attribute:")
            parts.append("\n".join([heading, *showing.bounded(lines, len(used))]))
        return list(filter(None, parts))

    def scores(self, data: Dataset) -> Floats:
        scores = self.trees.scores(data)
        return scores if self.schema.target.is_categorical else scores[:, 0]

    def _rule(self) -> str:
        return tr("The forest answers with the mean of its trees' answers.")


@stored("number-tree")
@dataclass(frozen=True, kw_only=True, eq=False)
class OneTreeModel(Forest):
    """A forest of one tree, which is shown whole."""

    def facts(self) -> dict[str, Any]:
        return self.trees.sizes(self.schema)

    def text(self) -> str:
        return self.member(0).text()

    def views(self, data: Dataset) -> tuple[View, ...]:
        outline = self.member(0)
        return outline.tree_view(data), outline.rules_view(data), *([self._gains_view()] if self.gains.any() else [])

    def members(self) -> Iterator[Member]:
        return iter(())

    def explain_row(self, row: Dataset) -> Working:
        return row_working(self.trees, self._wording, 0.0, row)

    def _member_title(self, number: int) -> str:
        return tr(self.title)


@stored("boosted-trees")
@dataclass(frozen=True, kw_only=True, eq=False)
class BoostedTrees(Ensemble):
    """Trees whose answers are summed: to a number, or to a score for each of the `classes` that training had.

    Of two classes, only the second is scored. Of more, the trees take turns.
    """

    classes: Rows

    def __post_init__(self) -> None:
        super().__post_init__()
        check_classes(self.classes, self.schema)
        if self.trees.values is None:
            raise ValueError("trees without scores")

    def scores(self, data: Dataset) -> Floats:
        sums = self._sums(data)
        return probabilities(sums, self.classes, self.schema) if len(self.classes) else sums[:, 0]

    def _sums(self, data: Dataset) -> Floats:
        return self.trees.sums(data, len(scored_classes(self.classes)) or 1)

    def _rule(self) -> str:
        if not len(self.classes):
            return tr("The model answers with the sum of its trees' answers.")
        return tr("A class's score is the sum of its trees' answers. Its probability is in proportion to exp(score).")

    def _formulas(self, row: Dataset, answer: Floats) -> tuple[str, ...]:
        if not len(self.classes):
            return ()
        scores = all_scores(self._sums(row))[0]
        lines = (f"{self._score_name(code)} = {short_number(x)}" for code, x in zip(self.classes, scores, strict=True))
        return showing.bounded(lines, len(scores)) + super()._formulas(row, answer)

    def _output_name(self, number: int) -> str:
        scored = scored_classes(self.classes)
        return self._score_name(scored[number % len(scored)]) if len(scored) else self.schema.target.name

    def _score_name(self, code: int) -> str:
        return tr("score of {label}", label=self.schema.target.labels[code])
