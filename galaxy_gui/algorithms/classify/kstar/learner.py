"""K* keeps the training rows, and weighs each by the probability that the new row turns into it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np

from galaxy_gui.algorithms.classify.instances import InstanceModel, kept_rows, neighbourhood_plot
from galaxy_gui.algorithms.classify.kstar.transforms import Transforms
from galaxy_gui.algorithms.classify.kstar.working import row_working
from galaxy_gui.algorithms.distances.space import Space
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup
from galaxy_gui.core.options import Option
from galaxy_gui.core.specs.weka_flags import named
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import View, Working

# Each line of the picture costs a pass over all the cells for each step of the search.
_LINKED_CELLS, _LEAST_LINKS, _MOST_LINKS = 50_000_000, 20, 1000


@dataclass(frozen=True, kw_only=True)
class KStar(Learner):
    name = "kstar"
    title = mark("K*")
    summary = mark("Every training row votes, by the probability that random changes turn the new row into it.")
    paper = (
        "J. G. Cleary, L. E. Trigg (1995). K*: An instance-based learner using an entropic distance measure. "
        "12th International Conference on Machine Learning, 108–114."
    )
    group = LearnerGroup.NEIGHBOURS
    keywords = ("k-star", "lazy", "instance", "entropic distance")
    weka = (
        WekaName(
            "weka.classifiers.lazy.KStar",
            defaults={"procedure": "weka"},
            values={"-B": "blend", "-M": named("missing", A="average", D="impossible", M="farthest", N="certain")},
        ),
    )
    capabilities = Capabilities(numeric_class=True, needs_inputs=True, row_weights=False)
    rank = 90

    blend: Annotated[
        float,
        Option(
            mark("Blend (%)"),
            mark("How many rows count for each attribute: at 0 only the nearest, and at 100 all alike."),
            minimum=0,
            maximum=100,
        ),
    ] = 20.0
    missing: Annotated[
        Literal["average", "farthest", "certain", "impossible"],
        Option(
            mark("Missing values"),
            mark("The probability of turning into a missing value: the known values' average, their least, 1 or 0."),
            advanced=True,
        ),
    ] = "average"
    procedure: Annotated[
        Literal["galaxy", "weka"],
        Option(
            mark("Procedure"),
            mark(
                "WEKA's gives WEKA's figures. They depend on the attributes' units and order, and a row that is far "
                "from all others gets equal probabilities, or the number 0."
            ),
            advanced=True,
        ),
    ] = "galaxy"

    @property
    def uses_row_order(self) -> bool:
        return self.procedure == "weka"

    def _fit(self, data: Dataset) -> "KStarModel":
        return KStarModel(schema=data.schema, settings=self, rows=kept_rows(data))


@stored("kstar")
@dataclass(frozen=True, kw_only=True, eq=False)
class KStarModel(InstanceModel):
    """The training rows. All the work comes when a row is asked about."""

    settings: KStar

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.settings, KStar):
            raise ValueError("K* needs its options")

    @cached_property
    def _transforms(self) -> Transforms:
        as_weka, names = self.settings.procedure == "weka", self.input_names
        space, points = Space.fitted(self.rows, names, "manhattan", scaled=not as_weka)
        return Transforms(
            space=space,
            columns=np.ascontiguousarray(points.columns(np.arange(len(names)))),
            label_counts=tuple(len(self.rows.schema[name].labels) for name in names),
            blend=self.settings.blend / 100,
            missing=self.settings.missing,
            as_weka=as_weka,
        )

    def scores(self, data: Dataset) -> Floats:
        transforms, classes, actual = self._transforms, len(self.schema.target.labels), self.rows.target

        def answers(_: slice, logs: Floats) -> Floats:
            shares = transforms.shares(logs)
            if not classes:
                return np.asarray((shares * actual).sum(axis=1))
            votes = np.array([np.bincount(actual, line, classes) for line in shares]).reshape(-1, classes)
            votes[~votes.any(axis=1)] = 1
            return np.asarray(votes / votes.sum(axis=1, keepdims=True))

        return transforms.each_block(data, answers)

    def text(self) -> str:
        missing = {
            "average": tr("A missing training value is as likely as the average known one."),
            "farthest": tr("A missing training value is as likely as the farthest known one."),
            "certain": tr("A missing training value has a probability of 1."),
            "impossible": tr("A missing training value has a probability of 0."),
        }
        blend = short_number(self.settings.blend)
        first = tr("K* with a blend of {blend}%. Training rows: {rows}.", blend=blend, rows=len(self.rows))
        return "\n".join([first, tr(KStar.summary), missing[self.settings.missing]])

    def facts(self) -> dict[str, Any]:
        return {"blend": self.settings.blend, "rows": len(self.rows)}

    def views(self, data: Dataset) -> tuple[View, ...]:
        def nearest_others(starts: Rows) -> Rows:
            def likeliest(part: slice, logs: Floats) -> Rows:
                logs = np.nan_to_num(logs, nan=np.finfo(float).min)
                logs[np.arange(len(logs)), starts[part]] = -np.inf
                return logs.argmax(axis=1)

            return self._transforms.each_block(self.rows.take(starts), likeliest)

        links = min(max(_LINKED_CELLS // self._transforms.columns.size, _LEAST_LINKS), _MOST_LINKS)
        return (neighbourhood_plot(self.rows, True, nearest_others, links),)

    def explain_row(self, row: Dataset) -> Working:
        return row_working(self._transforms, self.rows, row, np.ravel(self.scores(row)))
