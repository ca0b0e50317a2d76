"""Giving a tested classifier a threshold."""

from dataclasses import replace

from galaxy_gui.algorithms.classify.threshold import Thresholded, ThresholdModel
from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import tr
from galaxy_gui.evaluation.scores import score


def with_threshold(result: Evaluation, label: str, at: float) -> Evaluation:
    """The run that `threshold` would give around a run's learner, without fitting anything again.

    Args:
        result: What `evaluate` returned.
        label: The class that the threshold is for.
        at: The least probability at which that class is the answer.

    Returns:
        An `Evaluation`, whose model predicts by the threshold.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "naive-bayes")
        >>> gx.with_threshold(result, "Iris-virginica", 0.1).algorithm.spec
        'threshold label=Iris-virginica at=0.1'
    """
    learner, inner, answers = result.algorithm, result.model.model, result.predictions
    if isinstance(learner, Thresholded) and isinstance(inner, ThresholdModel):
        learner, inner = learner.learner, inner.inner
    algorithm = Thresholded(learner=learner, label=label or " ", at=at)
    algorithm.check(result.preparation.shown)
    model = ThresholdModel.around(inner, label, float(at))
    answers = replace(answers, predicted=model.decide(answers.scores))
    caution = Note(
        tr(
            "This threshold was picked with the test's answers in sight, which flatters the scores a little. With "
            "none given, the threshold learner chooses one inside the folds."
        )
    )
    return replace(
        result,
        algorithm=algorithm,
        model=replace(result.model, algorithm=algorithm, model=model),
        predictions=answers,
        scores=score(answers),
        notes=(*(note for note in result.notes if note.text != caution.text), caution),
    )
