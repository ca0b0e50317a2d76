"""OneR and its model."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.oner.rules import Rule, Rules
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model, labelled
from galaxy_gui.core.options import Option
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, Selection, TableView, View, Working, WorkingStep
from galaxy_gui.core.wording import sentences

# Sums of row weights that differ by less than this share are the same score.
_ROUNDING = 1e-12


@dataclass(frozen=True, kw_only=True)
class OneR(Learner):
    name = "oner"
    title = mark("OneR")
    summary = mark("One rule on the single attribute that predicts the class best.")
    keywords = ("1R", "one rule", "rules")
    group = LearnerGroup.RULES
    paper = (
        "R. C. Holte (1993). Very simple classification rules perform well on most commonly used datasets. "
        "Machine Learning 11, 63-91."
    )
    weka = (WekaName("weka.classifiers.rules.OneR", values={"-B": "min_bucket"}),)
    capabilities = Capabilities(infinite_inputs=True, needs_inputs=True)
    in_course = True
    rank = 15

    min_bucket: Annotated[
        int,
        Option(
            mark("Least rows in an interval"),
            mark("An interval of a numeric attribute grows until its largest class has this many rows."),
            minimum=1,
        ),
    ] = 6

    def _fit(self, data: Dataset) -> Model:
        rules = Rules(data, self.min_bucket)
        best = rules.of_input(int(np.argmax(rules.hits * (1 + _ROUNDING) >= rules.hits.max())))
        return OneRModel(schema=data.schema, rule=best, input_hits=rules.hits, min_bucket=self.min_bucket)


@stored("oner")
@dataclass(frozen=True, kw_only=True, eq=False)
class OneRModel(Model):
    """`input_hits` is the training weight that each input's rule gets right."""

    rule: Rule
    input_hits: Floats
    min_bucket: int

    def __post_init__(self) -> None:
        self.rule.check(self.schema)
        if self.input_hits.shape != (len(self.schema.inputs),):
            raise ValueError("not one score an input")

    @property
    def _name(self) -> str:
        return self.schema[self.rule.attribute].name

    def scores(self, data: Dataset) -> Floats:
        scores = np.zeros((len(data), len(self.schema.target.labels)))
        scores[np.arange(len(data)), self.rule.answers[self.rule.branches_of(data)]] = 1
        return scores

    def needs(self) -> frozenset[str]:
        return frozenset([self._name])

    def facts(self) -> dict[str, Any]:
        return {"attribute": self._name, "correct": float(self.rule.hits.sum())}

    def text(self) -> str:
        lines = (f"  {self._line(branch)}" for branch in self.rule.listed_branches())
        score = tr("Right on {score} training rows.", score=_fraction(self.rule.hits.sum(), self.rule.sizes.sum()))
        return "\n".join([tr("OneR rule on {name}", name=self._name), "", *lines, "", score])

    def _line(self, branch: int) -> str:
        return f"{self.rule.condition(self.schema, branch)} → {self.schema.target.labels[self.rule.answers[branch]]}"

    def views(self, data: Dataset) -> tuple[View, ...]:
        rule, listed = self.rule, self.rule.listed_branches()
        table = TableView(
            key="rules",
            title=tr("OneR rule on {name}", name=self._name),
            columns=(
                Column(tr("If"), listed, describe=lambda branch: rule.condition(self.schema, branch)),
                Column(tr("Then"), [self.schema.target.labels[code] for code in rule.answers[: len(listed)]]),
                Column(tr("Rows"), rule.sizes[: len(listed)]),
                Column(tr("Right"), rule.hits[: len(listed)]),
            ),
            select=lambda branch: Selection(self._line(branch), data.row_ids[rule.branches_of(data) == branch]),
        )
        names = [self.schema[index].name for index in self.schema.inputs]
        shares = 100 * self.input_hits / rule.sizes.sum()
        title, measure = tr("Each attribute's own rule"), tr("Training rows classified correctly (%)")
        return table, showing.ranked_bars("scores", title, measure, names, shares)

    def explain(self, data: Dataset) -> Working:
        known, total = labelled(data), self.rule.sizes.sum()
        order = np.argsort(-self.input_hits, kind="stable")[: showing.MOST_STEPS]
        rules = Rules(known, self.min_bucket)
        steps = [self._counts_step(rules.of_input(place), known) for place in sorted(order.tolist())]
        ranking = tuple(
            f"{self.schema[self.schema.inputs[position]].name}: {_fraction(self.input_hits[position], total)}"
            for position in order
        )
        text = tr("The attribute whose rule is right most often wins. Of equals, the earliest column does.")
        cut = tr("The best {shown} of {total} attributes are shown.")
        return Working(
            key="working",
            title=tr("How OneR chose its rule"),
            caption=showing.shown_part(len(order), len(self.input_hits), cut),
            steps=(*steps, WorkingStep(tr("{name} wins", name=self._name), text, ranking)),
            answer=(float(self.rule.hits.sum() / total),),
        )

    def _counts_step(self, rule: Rule, data: Dataset) -> WorkingStep:
        attribute, labels, listed = self.schema[rule.attribute], self.schema.target.labels, rule.listed_branches()
        shown = listed[: showing.MOST_LINES]
        branches = rule.branches_of(data)
        inside = branches < len(shown)
        cells = branches[inside] * len(labels) + data.target[inside]
        counts = np.bincount(cells, data.weights[inside], len(shown) * len(labels)).reshape(len(shown), -1)
        columns = (
            Column(tr("If"), [rule.condition(self.schema, branch) for branch in shown]),
            *map(Column, labels[: showing.MOST_LINES], counts.T),
            Column(tr("Then"), [labels[rule.answers[branch]] for branch in shown]),
            Column(tr("Right"), rule.hits[: len(shown)]),
        )
        intervals = tr(
            "Going up the sorted values, an interval grows until its largest class has {count} rows and the next "
            "value has another majority. Neighbours with the same answer are joined.",
            count=self.min_bucket,
        )
        text = sentences(
            tr("Each value answers with its most frequent class.") if attribute.is_coded else intervals,
            showing.shown_part(len(shown), len(listed), tr("The first {shown} of {total} branches are shown.")),
        )
        hits, total = rule.hits.sum(), rule.sizes.sum()
        summed = showing.chain([short_number(hit) for hit in rule.hits[: len(listed)]])
        formula = f"({summed}) / {short_number(total)} = {_fraction(hits, total)} = {hits / total:.1%}"
        return WorkingStep(attribute.name, text, (formula,), (TableView(key="counts", title="", columns=columns),))

    def explain_row(self, row: Dataset) -> Working:
        branch, scores = int(self.rule.branches_of(row)[0]), self.scores(row)[0]
        value = showing.row_value_text(row, self.rule.attribute)
        looked = WorkingStep(
            tr("Find the branch"),
            tr("Only {name} counts. Here it is {value}.", name=self._name, value=value),
            (self._line(branch),),
        )
        if self.rule.sizes[branch]:
            score = _fraction(self.rule.hits[branch], self.rule.sizes[branch])
            text = tr("That is the class of {score} training rows in this branch.", score=score)
        else:
            text = tr("No training row took this branch, so it answers with the first class.")
        steps = (looked, showing.answer_step(self.schema.target, float(scores.argmax()), text))
        return Working(key="row", title=tr("How OneR answers"), steps=steps, answer=tuple(scores))


def _fraction(part: float, whole: float) -> str:
    return f"{short_number(part)}/{short_number(whole)}"
