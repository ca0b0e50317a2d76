"""Linear regression on all inputs, which also classifies."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, TypeVar

import numpy as np

from galaxy_gui.algorithms.classify.linear.model import LinearModel
from galaxy_gui.algorithms.classify.linear.shrinkage import RARE_ROWS, needs_shrinkage, solve_shrunk
from galaxy_gui.algorithms.classify.linear.solving import Selection, left_out_outputs, solve
from galaxy_gui.algorithms.classify.outputs import as_scores
from galaxy_gui.algorithms.encoding import Encoding, check_cells, too_wide, width_of
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.stoppable import in_process, in_thread
from galaxy_gui.core.specs.weka_flags import idle, numbered
from galaxy_gui.core.wording import listed

T = TypeVar("T")

MAX_RANK = 5000
# No limit is near, so `check` need not count the labels.
_FEW_COLUMNS = 1000
# Past this many multiplications, one decomposition takes longer than Stop may; and then too long to leave running.
_LONG_DECOMPOSITION, _VERY_LONG_DECOMPOSITION = 5e7, 1e9


@dataclass(frozen=True, kw_only=True)
class LeastSquares(Learner):
    name = "linear"
    title = mark("Least squares")
    summary = mark("Linear regression on all inputs. Given classes, it fits 0 and 1 and is a linear classifier.")
    keywords = ("linear regression", "OLS", "multiple regression", "ridge", "linear classifier")
    group = LearnerGroup.FUNCTIONS
    weka = (
        WekaName(
            "weka.classifiers.functions.LinearRegression",
            defaults={"ridge": 1e-8, "selection": "m5", "drop_collinear": True},
            values={"-S": numbered("selection", "m5", "none", "greedy"), "-R": "ridge", "-num-decimal-places": idle()},
            switches={"-C": {"drop_collinear": False}, "-additional-stats": {}, "-use-qr": {}, "-minimal": {}},
        ),
    )
    capabilities = Capabilities(numeric_class=True)
    in_course = True
    rank = 55

    ridge: Annotated[
        float | None,
        Option(
            mark("Ridge"),
            mark(
                "A penalty on the squares of the coefficients of standardised inputs. Left automatic, it is 0 unless "
                "labels are missing or many are rare."
            ),
            minimum=0,
            automatic=True,
        ),
    ] = None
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
        if width > _FEW_COLUMNS and self._shrinks(data):
            return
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

    def _shrinks(self, data: Dataset, rare_rows: int = RARE_ROWS) -> bool:
        is_automatic = self.ridge is None and self.selection == "none" and not self.drop_collinear
        return is_automatic and needs_shrinkage(data, rare_rows)

    def left_out_scores(self, data: Dataset) -> tuple[Rows, Floats] | None:
        """Unless leaving a row out would also change the terms, the penalty, or the means that fill gaps."""
        places = np.flatnonzero(~data.missing(data.schema.target.name))
        known = data.take(places)
        has_gaps = any(known.missing(index).any() for index in known.schema.inputs)
        if (
            has_gaps
            or self.ridge
            or self.selection != "none"
            or self.drop_collinear
            or self._shrinks(known, RARE_ROWS + 1)
        ):
            return None
        outputs = _stoppably(left_out_outputs, known, Encoding.of(known, "standard", pair_as_one=False))
        is_sure = np.isfinite(outputs).all(axis=1)
        return places[is_sure], as_scores(data.schema.target, outputs[is_sure])

    def _fit(self, data: Dataset) -> Model:
        if self._shrinks(data):
            encoding, solution = solve_shrunk(data)
            return LinearModel(schema=data.schema, encoding=encoding, solution=solution)
        encoding = Encoding.of(data, "standard", pair_as_one=False)
        solution = _stoppably(solve, data, encoding, self.ridge or 0.0, self.selection, self.drop_collinear)
        entangled = [data.schema.names[source] for source in np.unique(encoding.sources[solution.entangled]).tolist()]
        text = tr(
            "Some inputs are collinear, so they share their effect and have no standard errors: {names}.",
            names=listed(entangled),
        )
        notes = [Note(text)] if entangled else []
        if solution.has_twins:
            text = tr("Of two identical terms, one was dropped. WEKA may drop the other, as rounding decides which.")
            notes.append(Note(text))
        return LinearModel(schema=data.schema, notes=tuple(notes), encoding=encoding, solution=solution)


def _stoppably(solver: Callable[..., T], data: Dataset, encoding: Encoding, *options: Any) -> T:
    work, width = partial(solver, data, encoding, *options), len(encoding) + len(data.schema.target.labels)
    size = min(width, len(data)) ** 2 * width
    if size <= _LONG_DECOMPOSITION:
        return work()
    return in_thread(work) if size <= _VERY_LONG_DECOMPOSITION else in_process(work)
