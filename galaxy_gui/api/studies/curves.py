"""Training and held-out scores, as an option or the number of training rows grows."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.api.grouping import checked_groups, with_groups
from galaxy_gui.api.studies.ranges import numeric_options, trial_values
from galaxy_gui.api.studies.study import Study
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, GalaxyError, SpecError, Stopped, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.specs.option_paths import full_path, with_values
from galaxy_gui.core.steps.pipeline import with_steps
from galaxy_gui.core.views import Axis, Column, Guide, Layer, Line, PlotView, TableView
from galaxy_gui.core.wording import sentences
from galaxy_gui.evaluation.measures import Scorer
from galaxy_gui.evaluation.studies import StudyFolds
from galaxy_gui.reports.measures import full_title

_SHARES = (0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0)
_WIDE_RANGE = 30
_LEAST_SPAN = 0.05


def regrouped(result: Evaluation, groups: str | bool | None) -> Evaluation:
    """The run with other groups for a study's folds. None keeps the run's own."""
    if (choice := checked_groups(groups)) is None:
        return result
    made = result.preparation
    source = made.data if made.all_rows is None else made.all_rows
    source = source.replace(groups=None) if made.grouped_by else source
    return replace(result, preparation=with_groups(made, source, choice))


def folds_of(result: Evaluation) -> StudyFolds:
    made, tested = result.preparation, None
    rows = result.test_rows if made.refitted else result.tested
    # Runs of earlier versions did not keep a test file's rows as they were before the steps.
    if result.plan.method == "file" and rows is not None:
        answers = result.predictions
        tested = rows, Dataset([answers.target], [answers.actual], weights=result.tested.given_weights)
    return StudyFolds.of(made.data, made.shown, result.plan, result.scorer, tested)


def method_text(folds: StudyFolds) -> str:
    text = tr("Test: {test}.", test=replace(folds.plan, groups=None).description)
    if folds.plan.method == "cv":
        text = tr("By {folds}-fold cross-validation.", folds=len(folds.parts))
    is_grouped = folds.plan.holds_rows_back and folds.truth.groups is not None
    grouped = tr("Each group's rows are kept together.") if is_grouped else ""
    return sentences(text, grouped, tr("Large folds are scored on a sample of their rows.") if folds.is_sampled else "")


def sweep(
    result: Evaluation, option: str, values: Sequence[float] | None = None, *, groups: str | bool | None = None
) -> Study:
    """Test a run's learner at each value of a numeric option. A gap between the two scores is overfitting.

    Args:
        result: What `evaluate` returned.
        option: The option's name, such as "min_leaf", or its path inside a wrapper, such as "learner.k".
        values: The values to try. By default Galaxy picks some around the run's own.
        groups: As `evaluate` takes it. By default the run's own groups are kept.

    Returns:
        A `Study`, with a chart and its numbers.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "c45")
        >>> len(gx.sweep(result, "min_leaf", [1, 5, 25]).table)
        3
    """
    result = regrouped(result, groups)
    fields = {each.path: each for each in numeric_options(result.algorithm)}
    option = full_path(fields, option)
    if option not in fields:
        message = tr("{algorithm} has no numeric option “{option}”.", algorithm=result.algorithm.name, option=option)
        raise SpecError(message + suggestion(option, fields))
    field, current, folds = fields[option].field, fields[option].value, folds_of(result)
    tried = trial_values(field, current) if values is None else sorted({field.checked(value) for value in values})
    if not tried:
        raise SpecError(tr("Give at least one value of {option} to try.", option=option))

    def scores_at(value: float) -> tuple[float, float]:
        return folds.train_and_test(with_steps(with_values(result.algorithm, {option: value}), result.preparation))

    label = fields[option].label
    axis = Axis(label, logarithmic=tried[0] > 0 and tried[-1] >= _WIDE_RANGE * tried[0])
    marks = (Guide(x=current, name=tr("this run")),) if current is not None and tried[0] <= current <= tried[-1] else ()
    title = tr("Sweep: {option}", option=label)
    return _study("sweep", title, axis, np.array(tried, float), _each(scores_at, tried), folds, marks)


def learning_curve(result: Evaluation, *, groups: str | bool | None = None) -> Study:
    """Test a run's learner on more and more training rows.

    Args:
        result: What `evaluate` returned.
        groups: As `evaluate` takes it. By default the run's own groups are kept.

    Returns:
        A `Study`, with a chart and its numbers.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "c45")
        >>> gx.learning_curve(result).chart.title
        'Learning curve'
    """
    result = regrouped(result, groups)
    folds, learner = folds_of(result), with_steps(result.algorithm, result.preparation)
    rows = np.mean([len(train) for train, _ in folds.parts])
    shares = {max(1, round(share * rows)): share for share in _SHARES}
    scores = _each(lambda share: folds.train_and_test(learner, share), list(shares.values()))
    sizes = np.array(list(shares), float)
    return _study("learning-curve", tr("Learning curve"), Axis(tr("Training rows")), sizes, scores, folds, ())


def _each(test: Callable[[float], tuple[float, float]], values: Sequence[float]) -> tuple[Floats, str]:
    """The pairs of scores, with gaps where the learner fails; and the first reason for that."""
    scores, reasons = np.full((len(values), 2), np.nan), []
    for position, value in enumerate(values):
        try:
            with jobs.stage(position / len(values), (position + 1) / len(values)):
                scores[position] = test(value)
        except Stopped:
            raise
        except GalaxyError as error:
            reasons.append(str(error))
    if len(reasons) == len(values):
        raise DataError(reasons[-1])
    return scores, tr("There is a gap where the learner failed: {reason}", reason=reasons[0]) if reasons else ""


def _least_limits(scores: Floats, scorer: Scorer) -> tuple[float, float] | None:
    """Stretched to fill the plot, scores that hardly differ would make noise look like a trend."""
    known = scores[np.isfinite(scores)]
    is_at_most_one = not scorer.measure.lower_wins
    span = _LEAST_SPAN * (1 if is_at_most_one else float(abs(known).max(initial=0)))
    if not len(known) or np.ptp(known) >= 0.9 * span:
        return None
    low = float(
        np.clip(
            (known.min() + known.max() - span) / 2,
            0 if known.min() >= 0 else -np.inf,
            1 - span if is_at_most_one else np.inf,
        )
    )
    return low, low + span


def _study(
    key: str,
    title: str,
    x: Axis,
    places: Floats,
    outcome: tuple[Floats, str],
    folds: StudyFolds,
    marks: tuple[Layer, ...],
) -> Study:
    (scores, remark), scorer = outcome, folds.scorer
    measure, style = full_title(scorer), ".1%" if scorer.measure.style.endswith("%") else ""
    names = (tr("On training rows"), tr("Cross-validated") if folds.plan.method == "cv" else tr("On test rows"))
    lines = (Line(x=places, y=scores[:, i], name=names[i], colour=1 - i, markers=True) for i in (0, 1))
    y = Axis(measure, _least_limits(scores, scorer))
    caption = sentences(method_text(folds), remark)
    columns = (Column(x.title, places), *(Column(names[i], scores[:, i], style) for i in (0, 1)))
    return Study(
        PlotView(key=key, title=title, caption=caption, x=x, y=y, layers=(*marks, *lines)),
        TableView(key=f"{key}-table", title=tr("As a table"), caption=f"{measure}. {caption}", columns=columns),
    )
