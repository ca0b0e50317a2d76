"""Training and testing a learner."""

from dataclasses import replace
from pathlib import PurePath

import numpy as np

from galaxy_gui.api.caveats import caveats, on_learner
from galaxy_gui.api.data import Source, Steps, as_steps, load
from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.api.explaining.explainer import with_background
from galaxy_gui.api.explaining.run import rows_before_steps
from galaxy_gui.api.first_run import share_compiling
from galaxy_gui.api.goals import Costs, checked_goal, with_goal
from galaxy_gui.api.grouping import checked_groups
from galaxy_gui.api.target import class_fillings, prepare_with_class
from galaxy_gui.api.trained import TrainedModel, read_like
from galaxy_gui.core import jobs
from galaxy_gui.core.data.matching import matched, missing_column
from galaxy_gui.core.data.priors import class_prior
from galaxy_gui.core.dataset import MISSING_CODE, Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.runtime.time_share import counted_from_now
from galaxy_gui.core.schema import Kind, Schema
from galaxy_gui.core.steps.pipeline import with_steps
from galaxy_gui.core.steps.preparation import REPLAYED, Preparation, needed_by, replayed
from galaxy_gui.core.wording import listed
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.scores import score
from galaxy_gui.evaluation.splits import GroupChoice, TestPlan, method_of
from galaxy_gui.evaluation.testing import ask, run_folds
from galaxy_gui.registry import resolve


@counted_from_now()
@jobs.keeping_the_best()
def train(
    data: Source,
    learner: str | Learner,
    *,
    filters: Steps = (),
    groups: str | bool | None = None,
    order: str | None = None,
    measure: str | None = None,
    label: str | int | None = None,
    costs: "Costs" = None,
) -> TrainedModel:
    """Fit steps and a learner on all rows.

    Args:
        data: A data set, a path or a DataFrame.
        learner: A spec, such as "c45 min_leaf=5".
        filters: Steps to run first, as specs, in order.
        groups: As `evaluate` takes it, for a learner that holds rows back, as `tune` does.
        order: Likewise.
        measure: Likewise.
        label: Likewise.
        costs: Likewise.

    Returns:
        A `TrainedModel`, which takes raw rows.

    Example:
        >>> gx.train(gx.sample("iris"), "c45").to_dict()["leaves"]
        5
    """
    plan = TestPlan("train", groups=checked_groups(groups), order=order or "")
    algorithm, source, preparation = _checked(data, learner, filters, False, plan, (measure, label, costs))
    with jobs.stage(0.05, 1, tr("Training")):
        trained = TrainedModel.of(algorithm, preparation, _fit_on_all(algorithm, preparation))
    return with_background(trained, source, preparation)


@counted_from_now()
@jobs.keeping_the_best()
def evaluate(
    data: Source,
    learner: str | Learner,
    *,
    test: Source = "cv:10",
    seed: int = 1,
    filters: Steps = (),
    fit_once: bool = False,
    groups: str | bool | None = None,
    order: str | None = None,
    measure: str | None = None,
    label: str | int | None = None,
    costs: "Costs" = None,
) -> Evaluation:
    """Test a learner, and fit it on all rows.

    Args:
        data: A data set, a path or a DataFrame.
        learner: A spec, such as "c45 min_leaf=5".
        test: "cv:10", "loo", "split:66", "time:5", "train", or another data set to test on.
        seed: Settles how the rows are split.
        filters: Steps, as specs. Those that learn from data are refitted inside each fold.
        fit_once: Fit the steps on all rows first, as WEKA's Preprocess tab does. They then see the test rows.
        groups: The column whose rows stay together on one side of a test, such as a patient's number. By default it is
            the column with the role of a group. False does without.
        order: The column that orders the rows in time, or "rows" for the order in which they stand. With it, "time:5"
            and "split:66" train on earlier rows and test on later ones.
        measure: What leads the headline and guides tuning and studies, such as "f1", "recall", "roc_area" or "mae".
            By default it is accuracy, or RMSE for a numeric class, or the mean cost if there are costs.
        label: The class that matters, which "f1", "precision", "recall", "mcc" and the areas are then about.
        costs: A cost matrix, with a row for each actual class and a column for each answer: a table, a text such as
            "0,1;5,0", or the path of a .cost file.

    Returns:
        An `Evaluation`.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "c45", test="cv:10")
        >>> round(result.to_dict()["accuracy"], 2)
        0.96
    """
    plan = _plan(test, seed, checked_groups(groups), order)
    algorithm, source, preparation = _checked(data, learner, filters, fit_once, plan, (measure, label, costs))
    tested, test_rows, training, of_folds = preparation.shown, None, source, tuple[Note, ...]()
    with jobs.stage(0.05, 0.95, tr("Training and testing")):
        if plan.method == "file":
            trained, source, test_rows, tested, predictions = _test_on_file(algorithm, preparation, test)
        else:
            model, predictions, of_folds = _test_on_own_rows(algorithm, preparation, plan)
            trained = TrainedModel.of(algorithm, preparation, model)
    with jobs.stage(0.95, 1, tr("Scoring")):
        scores = score(predictions)
        remarks = tuple(caveats(preparation, plan, predictions, trained.model.needs(), test_rows))
    notes = (*preparation.shown.notes, *tested.notes, *on_learner(algorithm), *trained.model.notes, *of_folds, *remarks)
    if jobs.is_finishing():
        text = tr("Stop cut the search short. Any fold that had not yet searched used plain boosting.")
        notes = (Note(text, doubt=True), *notes)
    return Evaluation(
        algorithm=algorithm,
        preparation=preparation,
        notes=tuple({note.text: note for note in notes}.values()),
        plan=plan,
        model=with_background(trained, training, preparation),
        # The columns that the groups come from are among the rows' own.
        tested=tested.replace(groups=None) if preparation.grouped_by else tested,
        texts=_replaced_texts(trained, source, tested),
        source_rows=rows_before_steps(trained, source, tested),
        predictions=predictions,
        scores=scores,
        # Without refitted steps, these are the tested rows.
        test_rows=test_rows if preparation.refitted else None,
    )


def _replaced_texts(trained: TrainedModel, source: Dataset, tested: Dataset) -> Dataset | None:
    """The texts that the model reads through steps that replace them, for each tested row."""
    read = needed_by(trained.transforms, trained.model.needs())
    texts = (each for each in source.schema if each.kind is Kind.TEXT and each.name in read)
    gone = [each for each in texts if each.name not in tested.schema or tested.schema[each.name].kind is not Kind.TEXT]
    if not gone:
        return None
    # A row that a step made up has no text.
    places = source.positions_of(tested.row_ids)
    return Dataset.of((each, np.where(places < 0, MISSING_CODE, source.column(each.name)[places])) for each in gone)


def _plan(test: Source, seed: int, groups: GroupChoice, order: str | None) -> TestPlan:
    if isinstance(test, str) and not PurePath(method_of(test)).suffix[1:].isalpha():
        return TestPlan.parse(test, seed, groups, order)
    return TestPlan("file", groups=groups, order=order or "")


def _checked(
    data: Source,
    learner: str | Learner,
    filters: Steps,
    fit_once: bool,
    plan: TestPlan,
    wanted: tuple[str | None, object, Costs],
) -> tuple[Learner, Dataset, Preparation]:
    algorithm, steps = resolve(learner, Learner), as_steps(filters)
    share_compiling()
    with jobs.stage(0, 0.05, tr("Preparing the data")):
        source = load(data)
        preparation = prepare_with_class(source, steps, fit_once, plan.groups)
    source = source if preparation.table is None else preparation.table
    if preparation.shown.schema.class_index is not None:
        goal = checked_goal(preparation.shown.schema.target, algorithm, *wanted)
        preparation = with_goal(preparation, source, goal, plan.order)
    algorithm.check(preparation.shown)
    return algorithm, source, preparation


def _fit_on_all(algorithm: Learner, preparation: Preparation) -> Model:
    return with_steps(algorithm, preparation).fit(preparation.data.replace())


def _test_on_own_rows(
    algorithm: Learner, preparation: Preparation, plan: TestPlan
) -> tuple[Model, Predictions, tuple[Note, ...]]:
    data, truth = preparation.data, preparation.shown
    if plan.method == "train":
        with jobs.stage(0, 0.7):
            model = _fit_on_all(algorithm, preparation)
        with jobs.stage(0.7, 1):
            return model, ask(model, data, truth, class_prior(truth)), ()
    folds = plan.folds(truth, algorithm.uses_row_order)
    trial = run_folds(with_steps(algorithm, preparation), data, truth, folds, fit_all=True)
    assert trial.model is not None
    return trial.model, trial.predictions, trial.notes


def _test_on_file(
    algorithm: Learner, preparation: Preparation, test: Source
) -> tuple[TrainedModel, Dataset, Dataset, Dataset, Predictions]:
    """The model, the test rows before the steps, after the settled ones and after all, and the answers."""
    given = read_like(test, (preparation.reshaping or preparation).source).data
    with jobs.stage(0, 0.7):
        trained = TrainedModel.of(algorithm, preparation, _fit_on_all(algorithm, preparation))
    model, target = trained.model, preparation.shown.schema.target
    # A class that training never saw is kept, so that its rows count as errors rather than vanish from the score.
    class_sources = needed_by(trained.transforms, frozenset([target.name]))
    given = trained.table_of(given, class_sources)
    rows = matched(given, trained.source, needed_by(trained.transforms, model.needs()) | class_sources, class_sources)
    settled = replayed(preparation.settled, rows)
    prepared = _without_guessed_classes(
        preparation, rows, replayed(trained.transforms[len(preparation.settled) :], settled)
    )
    truth = matched(prepared, Schema((target,)), frozenset([target.name]), frozenset([target.name]))
    with jobs.stage(0.7, 1):
        predictions = ask(model, prepared, truth, class_prior(preparation.shown))
    notes = [replace(note, fix=None) for note in (*given.notes, *rows.notes)]
    if unseen := truth.schema.target.labels[len(target.labels) :]:
        notes.append(
            Note(
                tr(
                    "The test rows have classes that training lacked, which count as errors: {names}.",
                    names=listed(unseen),
                )
            )
        )
    return trained, rows, settled, prepared.replace(notes=notes), predictions


def _without_guessed_classes(preparation: Preparation, rows: Dataset, prepared: Dataset) -> Dataset:
    """`prepared` is `rows` after the steps. Where one of them filled in the class, it is missing again."""
    for place, name in class_fillings(preparation):
        later = sum(step.effect in REPLAYED for step in preparation.steps[place:])
        guessed = replayed((preparation.settled + preparation.to_shown)[:-later], rows).missing(name)
        classes = np.where(guessed, missing_column(prepared.schema.target, 1), prepared.target)
        prepared = prepared.with_columns(
            (a, classes if a is prepared.schema.target else c) for a, c in prepared.items()
        )
    return prepared
