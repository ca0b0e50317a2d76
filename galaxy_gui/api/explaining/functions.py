"""`gx.reasons` and `gx.partial_dependence`."""

from typing import TYPE_CHECKING

from galaxy_gui.api.data import Source
from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.api.explaining.table import ExplainedRows
from galaxy_gui.api.studies.study import Study
from galaxy_gui.api.trained import TrainedModel
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr

if TYPE_CHECKING:
    import pandas as pd


def reasons(
    model: TrainedModel | Evaluation,
    rows: "Source | None" = None,
    *,
    label: str | int | None = None,
    after_steps: bool = False,
) -> "pd.DataFrame":
    """Shapley values: how much each attribute moves each row's answer away from the average answer.

    Args:
        model: What `train`, `load_model` or `evaluate` returned. Of a test, the model fitted on all rows is explained.
        rows: A data set, a path or a DataFrame. For a test they may be left out, and are then the tested rows.
        label: The class whose reasons are wanted. By default it is the last.
        after_steps: Give the reasons by the attributes that the steps make, such as words.

    Returns:
        A DataFrame with `base`, the average answer, and a column for each input. A line adds up to the row's number;
        or to the class's probability, but to its log-odds for logistic regression, boosting and multinomial Bayes.
        `attrs["measure"]` says which, and `attrs["method"]` whether the values are exact.

    Example:
        >>> cpu = gx.sample("cpu")
        >>> model = gx.train(cpu, "linear")
        >>> bool(abs(gx.reasons(model, cpu).sum(axis=1) - model.predict(cpu)["predicted"]).max() < 1e-9)
        True
    """
    import pandas as pd

    table, found = _explained(model, rows, label).every_row(after_steps)
    frame = table.to_pandas()
    if isinstance(rows, pd.DataFrame) and len(rows) == len(frame):
        frame.index = rows.index
    frame.attrs.update(measure=found.measure, method=found.method)
    return frame


def partial_dependence(
    model: TrainedModel | Evaluation, attribute: str, rows: "Source | None" = None, *, label: str | int | None = None
) -> Study:
    """The mean answer, and single rows' answers, as one attribute is set to each of its values.

    Args:
        model: As `reasons` takes it.
        attribute: The name of one of the data's own attributes, or of one that a step makes.
        rows: As `reasons` takes them. Of many, 500 are used.
        label: The class whose probability is wanted. By default it is the last.

    Returns:
        A `Study`, with a chart and its numbers.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "c45")
        >>> gx.export_view(gx.partial_dependence(result, "petalwidth").chart, "petalwidth.svg")
    """
    return _explained(model, rows, label).dependence(attribute)


def _explained(model: TrainedModel | Evaluation, rows: "Source | None", label: str | int | None) -> ExplainedRows:
    if isinstance(model, Evaluation):
        whole, model = model.explained.whole, model.model
        explained = whole if rows is None else ExplainedRows.of(model, model.read(rows).data, whole.label)
    elif rows is None:
        raise SpecError(tr("Give the rows to explain."))
    else:
        explained = ExplainedRows.of(model, model.read(rows).data)
    return explained if label is None else explained.for_label(str(label))
