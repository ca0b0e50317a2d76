"""Linear regression on all inputs, which also classifies."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify.linear.model import LinearModel
from galaxy_gui.algorithms.classify.linear.solving import Selection, solve
from galaxy_gui.algorithms.encoding import Encoding, check_cells, too_wide, width_of
from galaxy_gui.algorithms.stoppable import in_process
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.weka_flags import idle, numbered
from galaxy_gui.core.wording import listed

MAX_RANK = 5000
# Past this many multiplications, one decomposition takes longer than Stop may.
_LONG_DECOMPOSITION = 5e7

Ridge = Annotated[
    float,
    Option(mark("Ridge"), mark("A penalty on the squares of the coefficients of standardised inputs."), minimum=0),
]


@dataclass(frozen=True, kw_only=True)
class LeastSquares(Learner):
    name = "linear"
    title = mark("Least squares")
    summary = mark("Linear regression on all inputs. Given classes, it fits 0 and 1 and is a linear classifier.")
    keywords = ("linear regression", "OLS", "multiple regression", "ridge", "linear classifier")
    weka = (
        WekaName(
            "weka.classifiers.functions.LinearRegression",
            defaults={"selection": "m5", "drop_collinear": True},
            values={"-S": numbered("selection", "m5", "none", "greedy"), "-R": "ridge", "-num-decimal-places": idle()},
            switches={"-C": {"drop_collinear": False}, "-additional-stats": {}, "-use-qr": {}, "-minimal": {}},
        ),
    )
    capabilities = Capabilities(numeric_class=True)
    in_course = True
    rank = 55

    ridge: Ridge = 0.0
    selection: Annotated[
        Selection,
        Option(
            mark("Attribute selection"),
            mark("Drop terms while Akaike's criterion falls: m5 tries the weakest term, and greedy tries each."),
        ),
    ] = "none"
    drop_collinear: Annotated[
        bool,
        Option(
            mark("Drop collinear terms"),
            mark("Drop terms whose standardised coefficient is above 1.5, the largest first."),
            advanced=True,
        ),
    ] = False

    def check(self, data: Dataset) -> None:
        super().check(data)
        width = width_of(data.schema)
        if min(width, len(data)) > MAX_RANK:
            raise too_wide(
                tr(
                    "{title} solves for at most {limit} columns, and the inputs make {width}.",
                    title=tr(self.title),
                    limit=MAX_RANK,
                    width=width,
                )
            )
        check_cells(min(len(data), 4 * width), width)

    def _fit(self, data: Dataset) -> Model:
        encoding = Encoding.of(data, "standard", pair_as_one=False)
        work = partial(solve, data, encoding, self.ridge, self.selection, self.drop_collinear)
        width = len(encoding) + len(data.schema.target.labels)
        solution = in_process(work) if min(width, len(data)) ** 2 * width > _LONG_DECOMPOSITION else work()
        entangled = [data.schema[source].name for source in np.unique(encoding.sources[solution.entangled])]
        text = tr(
            "Some inputs are collinear, so they share their effect and have no standard errors: {names}.",
            names=listed(entangled),
        )
        return LinearModel(
            schema=data.schema, notes=(Note(text),) if entangled else (), encoding=encoding, solution=solution
        )
