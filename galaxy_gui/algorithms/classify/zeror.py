"""ZeroR: the baseline that looks at no input."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import cell_text, short_number
from galaxy_gui.core.data.priors import class_prior, class_weights
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model, labelled
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, Bars, PlotView, Selection, View, Working, WorkingStep


@dataclass(frozen=True, kw_only=True)
class ZeroR(Learner):
    name = "zeror"
    title = mark("ZeroR")
    summary = mark("Always answers with the most frequent class, or the mean. The score to beat.")
    keywords = ("baseline", "majority", "mean")
    group = LearnerGroup.RULES
    weka = (WekaName("weka.classifiers.rules.ZeroR"),)
    capabilities = Capabilities(numeric_class=True, infinite_inputs=True)
    in_course = True
    rank = 10

    def _fit(self, data: Dataset) -> Model:
        jobs.checkpoint()
        return ZeroRModel(schema=data.schema, prior=class_prior(data))


@stored("zeror")
@dataclass(frozen=True, kw_only=True, eq=False)
class ZeroRModel(Model):
    prior: Floats

    def scores(self, data: Dataset) -> Floats:
        if self.schema.target.is_categorical:
            return np.tile(self.prior, (len(data), 1))
        return np.full(len(data), self.prior[0])

    def needs(self) -> frozenset[str]:
        return frozenset()

    def text(self) -> str:
        target = self.schema.target
        answer = self.prior.argmax() if target.is_categorical else self.prior[0]
        return tr("ZeroR always answers: {answer}", answer=cell_text(target, float(answer)))

    def views(self, data: Dataset) -> tuple[View, ...]:
        target = self.schema.target
        if not target.is_categorical:
            return ()
        codes = range(len(target.labels))
        bars = Bars(
            centres=np.array(codes, float),
            heights=np.diag(class_weights(data)),
            names=target.labels,
            colours=tuple(codes),
            select=lambda code: Selection(target.labels[code], data.row_ids[data.target == code]),
        )
        x, y = Axis(target.name, labels=target.labels), Axis(tr("Training rows"))
        return (PlotView(key="classes", title=self.text(), x=x, y=y, layers=(bars,)),)

    def explain(self, data: Dataset) -> Working:
        known, target = labelled(data), self.schema.target
        total = short_number(known.weights.sum())
        if target.is_categorical:
            text = tr("Each class is counted from 1, so that none has a probability of 0. The largest wins.")
            formulas = tuple(
                f"P({label}) = ({short_number(count)} + 1) / ({total} + {len(self.prior)}) = {short_number(share)}"
                for label, count, share in zip(target.labels, class_weights(known), self.prior, strict=True)
            )
        else:
            text = tr("The mean is the single answer with the least squared error.")
            formulas = (
                f"{short_number(np.dot(known.target, known.weights))} / {total} = {short_number(self.prior[0])}",
            )
        step = WorkingStep(self.text(), text, formulas)
        return Working(key="working", title=tr("How ZeroR answers"), steps=(step,), answer=tuple(self.prior))

    def explain_row(self, row: Dataset) -> Working:
        step = WorkingStep(self.text(), tr("ZeroR does not look at the row: every row gets this answer."))
        return Working(key="row", title=tr("How ZeroR answers"), steps=(step,), answer=tuple(self.prior))
