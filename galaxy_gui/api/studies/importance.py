"""Which attributes a model leans on."""

import numpy as np

from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.api.studies.curves import folds_of, method_text, regrouped
from galaxy_gui.api.studies.study import Study
from galaxy_gui.core.errors import DataError, LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Role
from galaxy_gui.core.steps.pipeline import with_steps
from galaxy_gui.core.views import Axis, Bars, Column, PlotView, TableView
from galaxy_gui.core.wording import sentences
from galaxy_gui.evaluation.measures import Scorer

MAX_ATTRIBUTES = 1000
_MOST_BARS = 20


def _harm_title(scorer: Scorer) -> str:
    if scorer.name in ("accuracy", "rmse"):
        return tr("Accuracy lost when shuffled") if scorer.name == "accuracy" else tr("Error added when shuffled")
    if scorer.measure.lower_wins:
        return tr("{measure} added when shuffled", measure=scorer.title)
    return tr("{measure} lost when shuffled", measure=scorer.title)


def importance(result: Evaluation, *, groups: str | bool | None = None) -> Study:
    """Permutation importance: how much worse the score on held-out rows gets when an attribute is shuffled.

    Args:
        result: What `evaluate` returned.
        groups: As `evaluate` takes it. By default the run's own groups are kept.

    Returns:
        A `Study`, with a chart and its numbers.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "c45")
        >>> gx.importance(result).table.columns[0].values[0]
        'petalwidth'
    """
    result = regrouped(result, groups)
    folds = folds_of(result)
    schema, target = folds.data.schema, folds.truth.schema.target
    used = result.model_of_own_rows.needs()
    columns = [
        index
        for index, attribute in enumerate(schema)
        if attribute.name != target.name
        and attribute.role is not Role.CLASS
        and (attribute.is_input or attribute.name in used)
    ]
    if not columns:
        raise DataError(tr("The data has no input attributes."))
    if len(columns) > MAX_ATTRIBUTES:
        message = tr(
            "Importance takes at most {limit} attributes. Remove some, or rank them in Preprocess.",
            limit=MAX_ATTRIBUTES,
        )
        raise LimitError(message)
    harm = folds.harm_of_shuffling(with_steps(result.algorithm, result.preparation), columns)
    order = np.argsort(-harm.mean(axis=1), kind="stable")
    names, means, spreads = [schema[columns[i]].name for i in order], harm.mean(axis=1)[order], harm.std(axis=1)[order]
    measure = _harm_title(folds.scorer)
    caption = sentences(method_text(folds), tr("Attributes that stand in for each other can all score low."))
    top = slice(_MOST_BARS)
    bars = Bars(
        centres=np.arange(len(names[top]), dtype=float),
        heights=means[np.newaxis, top],
        horizontal=True,
        errors=spreads[top],
    )
    cut = tr("The chart has the first {count}; the table has all.", count=_MOST_BARS) if len(names) > _MOST_BARS else ""
    y = Axis(tr("Attribute"), labels=tuple(names[top]), inverted=True)
    listed = (Column(tr("Attribute"), names), Column(measure, means), Column(tr("Deviation over shuffles"), spreads))
    return Study(
        PlotView(
            key="importance",
            title=tr("Attribute importance"),
            caption=sentences(caption, cut),
            x=Axis(measure),
            y=y,
            layers=(bars,),
        ),
        TableView(key="importance-table", title=tr("As a table"), caption=caption, columns=listed),
    )
