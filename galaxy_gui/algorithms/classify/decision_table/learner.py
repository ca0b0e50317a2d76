"""The decision table learner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, cast

import numpy as np

from galaxy_gui.algorithms.classify.decision_table.merit import TableMerit
from galaxy_gui.algorithms.classify.decision_table.model import DecisionTableModel, Search, table_codes
from galaxy_gui.algorithms.filters.discretize import Discretize, Intervals
from galaxy_gui.algorithms.statistics.cuts import cut_table
from galaxy_gui.algorithms.statistics.entropy_cuts import entropy_cuts
from galaxy_gui.algorithms.subset_search import Direction, best_first
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.priors import class_prior
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.specs.weka_flags import idle, named, numbered, only


def _search_options(text: str) -> Mapping[str, object]:
    """From WEKA's search with its own flags, such as `weka.attributeSelection.BestFirst -D 1 -N 5`."""
    name, *words = text.split()
    readers = {
        "-D": numbered("direction", "backward", "forward", "both"),
        "-N": lambda value: {"patience": int(value)},
        "-S": idle(int),
    }
    if name.rpartition(".")[2] != "BestFirst" or not readers.keys() >= set(words[::2]):
        raise SpecError(tr("A decision table searches by BestFirst, with -D and -N."))
    pairs = zip(words[::2], words[1::2], strict=True)
    return {option: value for flag, word in pairs for option, value in readers[flag](word).items()}


@dataclass(frozen=True, kw_only=True)
class DecisionTable(Learner):
    name = "decision-table"
    title = mark("Decision table")
    summary = mark("Looks a row up in a table on the few attributes that predict best.")
    keywords = ("rules", "lookup", "best first")
    paper = "Ron Kohavi (1995). The Power of Decision Tables. 8th European Conference on Machine Learning, 174-189."
    group = LearnerGroup.RULES
    weka = (
        WekaName(
            "weka.classifiers.rules.DecisionTable",
            defaults={"skip_first": True},
            values={
                "-X": only(1),
                "-S": _search_options,
                "-E": named("measure", ACC="auto", RMSE="rmse", MAE="mae"),
            },
            switches={"-R": {}, "-I": {"unmatched": "nearest"}},
        ),
    )
    capabilities = Capabilities(numeric_class=True)
    rank = 112

    measure: Annotated[
        Literal["auto", "rmse", "mae"],
        Option(
            mark("Measure"),
            mark("What leave-one-out judges a table by. Auto is accuracy for classes and RMSE for numbers."),
        ),
    ] = "auto"
    direction: Annotated[
        Direction, Option(mark("Direction"), mark("Whether the search adds attributes, drops them, or does both."))
    ] = "forward"
    patience: Annotated[
        int,
        Option(mark("Patience"), mark("The search ends after this many rounds find no better table."), minimum=1),
    ] = 5
    unmatched: Annotated[
        Literal["overall", "nearest"],
        Option(mark("Rows with no entry"), mark("They get the answer of all rows, or that of the nearest entries.")),
    ] = "overall"
    skip_first: Annotated[
        bool,
        Option(
            mark("Count as WEKA does"),
            mark("Leave the first row of each entry out of its class counts."),
            advanced=True,
        ),
    ] = False

    @property
    def uses_row_order(self) -> bool:
        return self.skip_first

    def _fit(self, data: Dataset) -> Model:
        data = data.drop_zero_weight()
        schema, inputs, cuts = data.schema, np.array(data.schema.inputs, np.int64), _cuts(data)
        codes = table_codes(data, inputs, cuts)
        measure = self.measure if self.measure != "auto" else "accuracy" if schema.has_classes else "rmse"
        merit = TableMerit(data, codes, measure, self.skip_first)
        found = best_first(merit, range(len(inputs)), self.direction, self.patience)
        lines, (order, bounds) = sorted(found.best.subset), merit.cells(found.best.subset)
        firsts, entries = order[bounds[:-1]], np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
        if schema.has_classes:
            totals = np.zeros((len(firsts), len(schema.target.labels)))
            np.add.at(totals, (entries, data.target[order]), data.weights[order])
        else:
            totals = np.zeros((len(firsts), 1))
            np.add.at(totals[:, 0], entries, (data.weights * data.target)[order])
        search = Search(
            measure=measure,
            evaluated=found.evaluated,
            subsets=tuple(inputs[sorted(step.subset)] for step in found.path),
            merits=np.abs([step.merit for step in found.path]),
        )
        return DecisionTableModel(
            schema=schema,
            attributes=inputs[lines],
            cuts=cuts[lines],
            keys=codes[lines][:, firsts],
            weights=np.add.reduceat(data.weights[order], bounds[:-1]),
            totals=totals,
            skipped=data.target[firsts] if self.skip_first and schema.has_classes else None,
            overall=class_prior(data),
            by_nearest=self.unmatched == "nearest",
            search=search,
        )


def _cuts(data: Dataset) -> Floats:
    """A line for each input: by entropy for classes, or else into ten equal widths."""
    numbers = data.schema.numeric_inputs
    found: Sequence[Sequence[float]] = ()
    if data.schema.has_classes:
        found = entropy_cuts(data, numbers, by_distinct_values=True).listed()
    elif len(numbers):
        found = cast(Intervals, Discretize(method="equal-width", bins=10).fit(data)).cuts
    by_attribute = dict(zip(numbers.tolist(), found, strict=True))
    return cut_table([by_attribute.get(index, ()) for index in data.schema.inputs])
