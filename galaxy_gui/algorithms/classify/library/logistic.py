"""Logistic regression."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.classify.library.adapter import Examples, LibraryLearner, Problem
from galaxy_gui.algorithms.classify.library.logistic_model import LogisticModel
from galaxy_gui.algorithms.classify.library.model import Coding
from galaxy_gui.algorithms.classify.logit.likelihood import fit_against_last
from galaxy_gui.algorithms.classify.logit.quasi_newton import RESTART
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.duplicates import first_duplicates, row_hashes
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Fix, LimitError, Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime import blas
from galaxy_gui.core.sampling.subsets import some_rows

_ITERATIONS, _MOST_ITERATIONS = 1000, 10**9
# If half of this many rows are copies, merging all the copies saves more than it costs.
_PROBED_ROWS = 2048
MAX_INTERVALS, _QUICK_PRODUCTS = 1000, 10**8


@dataclass(frozen=True, kw_only=True)
class Logistic(LibraryLearner):
    name = "logistic"
    title = mark("Logistic regression")
    summary = mark("A linear classifier whose answers are well-founded probabilities.")
    keywords = ("logit", "odds", "softmax", "maximum entropy")
    paper = (
        "S. le Cessie and J. C. van Houwelingen (1992). Ridge estimators in logistic regression. "
        "Applied Statistics 41(1), 191-201."
    )
    group = LearnerGroup.FUNCTIONS
    weka = (
        WekaName(
            "weka.classifiers.functions.Logistic",
            defaults={"ridge": 1e-8, "max_iterations": None, "form": "last-class", "intervals": False},
            values={"-R": "ridge", "-M": lambda text: {"max_iterations": None if int(text) < 0 else int(text)}},
            switches={"-S": {"standardise": False}},
        ),
    )
    capabilities = Capabilities()
    takes_sparse = True
    rank = 70

    ridge: Annotated[
        float,
        Option(mark("Ridge"), mark("A penalty on the squares of the coefficients of standardised inputs."), minimum=0),
    ] = 0.5
    max_iterations: Annotated[
        int | None,
        Option(
            mark("Most iterations"),
            mark("The search gives up after this many, or with none goes on until it settles."),
            minimum=1,
            maximum=_MOST_ITERATIONS,
            advanced=True,
        ),
    ] = _ITERATIONS

    form: Annotated[
        Literal["symmetric", "last-class"],
        Option(
            mark("Form"),
            mark(
                "With symmetric, the ridge treats all classes alike. With last-class, as in WEKA, each class is fitted "
                "against the last, 0/1 columns are standardised too, and a missing label counts as the commonest."
            ),
            advanced=True,
        ),
    ] = "symmetric"
    standardise: Annotated[
        bool,
        Option(
            mark("Standardise"),
            mark("Without this, the ridge acts on the coefficients in the inputs' own units."),
            advanced=True,
            enabled_when={"form": ("last-class",)},
        ),
    ] = True

    intervals: Annotated[
        bool | None,
        Option(
            mark("Intervals"),
            mark(
                "Work out 95% intervals of the coefficients and odds ratios. Left automatic, it is done if it is quick."
            ),
            automatic=True,
            advanced=True,
        ),
    ] = None

    def _fit(self, data: Dataset) -> Model:
        model = self._plain_fit(data)
        if self.intervals is False or jobs.is_unseen() or not (isinstance(model, LogisticModel)):
            return model
        count = model.coefficient_count
        if self.intervals and count > MAX_INTERVALS:
            message = tr(
                "Intervals take at most {limit} coefficients, and there are {count}.", limit=MAX_INTERVALS, count=count
            )
            raise LimitError(message, Fix(tr("Do without them"), options={"intervals": False}))
        is_quick = (len(data) + 10 * count) * (count**2 + 500) <= _QUICK_PRODUCTS
        with blas.one_thread():
            return model.with_inference(data.drop_zero_weight()) if self.intervals or is_quick else model

    def _plain_fit(self, data: Dataset) -> Model:
        if self.form == "symmetric" or len(data.schema.target.labels) < 2:
            return super()._fit(_copies_merged(data))
        model, search = fit_against_last(data.drop_zero_weight(), self.ridge, self.max_iterations, self.standardise)
        notes = [] if search.is_settled else [self._unsettled()]
        if search.iterations > RESTART:
            text = tr(
                "The figures may differ from WEKA's. Some classes can be told apart without error, so the search is "
                "long and rounding settles where it ends. A larger ridge gives a steady answer."
            )
            notes.append(Note(text))
        return replace(model, notes=tuple(notes))

    def _unsettled(self) -> Note:
        text = tr(
            "Logistic regression had not settled after {count} iterations. Raise the ridge.", count=self.max_iterations
        )
        return Note(text, doubt=True)

    def _model(self, problem: Problem, examples: Examples, coding: Coding) -> Model:
        weights, intercepts, iterations = self._stoppably(
            problem, examples, partial(self._solve, examples, problem.threads)
        )
        return LogisticModel(
            schema=coding.schema,
            notes=(self._unsettled(),) if iterations >= (self.max_iterations or _MOST_ITERATIONS) else (),
            encoding=coding.encoding,
            classes=coding.classes,
            weights=weights,
            intercepts=intercepts,
        )

    def _solve(self, examples: Examples, threads: int) -> tuple[Floats, Floats, int]:
        from sklearn.linear_model import LogisticRegression

        fitted = LogisticRegression(
            C=0.5 / self.ridge if self.ridge else np.inf,
            max_iter=self.max_iterations or _MOST_ITERATIONS,
            # With no ridge, the figures are compared with those of statistics packages.
            tol=1e-4 if self.ridge else 1e-8,
        )
        with blas.one_thread() if threads == 1 else nullcontext():
            fitted.fit(examples.rows, examples.wanted, sample_weight=examples.weights)
        return fitted.coef_.T.copy(), fitted.intercept_, int(fitted.n_iter_.max())

    def _seconds(self, problem: Problem) -> float:
        return 3e-8 * problem.rows * (problem.width + 20) * (problem.classes - 1)

    def _bytes(self, problem: Problem) -> float:
        """Scores and gradients, and the search's memory of its last steps."""
        return 8 * problem.classes * (2 * problem.rows + 30 * problem.width)


def _copies_merged(data: Dataset) -> Dataset:
    """Equal rows become one row with their summed weight, which leaves the likelihood as it was."""
    if len(data) <= _PROBED_ROWS:
        return data
    names = (*(data.schema.names[index] for index in data.schema.inputs), data.schema.target.name)
    probed = row_hashes(data.take(some_rows(len(data), _PROBED_ROWS)), names)
    if 2 * len(np.unique(probed)) > _PROBED_ROWS:
        return data
    firsts, which = np.unique(first_duplicates(data, names), return_inverse=True)
    return data.take(firsts).replace(weights=np.bincount(which, data.weights))
