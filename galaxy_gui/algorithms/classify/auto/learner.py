"""The strongest model that a given time allows."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import import_module
from itertools import chain, zip_longest
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify.auto import portfolio
from galaxy_gui.algorithms.classify.auto.blend import Blend, Standing, settled
from galaxy_gui.algorithms.classify.auto.model import AutoModel, Entry, tried_table
from galaxy_gui.algorithms.classify.auto.race import Race
from galaxy_gui.algorithms.classify.min_cost import MinCost, MinCostModel
from galaxy_gui.algorithms.classify.threshold import MOVED_BY_THRESHOLD, Thresholded, ThresholdModel
from galaxy_gui.algorithms.classify.tuning.search import Candidate
from galaxy_gui.core import jobs
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Fix, Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import busy_core
from galaxy_gui.core.runtime.stoppable import in_thread
from galaxy_gui.core.runtime.time_share import allowance
from galaxy_gui.evaluation.measures import MeasureChoice, Scorer, rarest
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.splits import inner_folds

# The rest of the time is for answering the test rows, and for fits that take longer than was guessed.
_USED_SHARE = 0.95
# The part of the time that one trial gets: more, up to the second figure, if a booster needs it.
_TURN_SHARE, _LONGEST_TURN_SHARE = 0.12, 0.3
_VARIED_MEMBERS = 5


@dataclass(frozen=True, kw_only=True)
class Auto(Learner):
    name = "auto"
    title = mark("Automatic search")
    summary = mark("Tries many learners and settings within a time, and blends the best. Usually the most accurate.")
    keywords = ("AutoML", "Auto-WEKA", "best", "ensemble selection", "model selection")
    paper = "R. Caruana and others (2004). Ensemble selection from libraries of models. Proceedings of ICML."
    group = LearnerGroup.ENSEMBLES
    capabilities = Capabilities(numeric_class=True)
    brief_options = (("candidates", 3), ("folds", 2))
    rank = 89

    seconds: Annotated[
        float,
        Option(
            mark("Seconds"),
            mark("The most that the whole run takes. In a cross-validation, the folds share this time."),
            minimum=1,
            maximum=10**6,
        ),
    ] = 30.0
    measure: MeasureChoice = "auto"
    candidates: Annotated[
        int | None,
        Option(mark("Most candidates"), mark("With none, only the time limits them."), minimum=1, advanced=True),
    ] = None
    folds: Annotated[
        int,
        Option(mark("Inner folds"), mark("The most folds that a candidate is tested on."), minimum=2, advanced=True),
    ] = 5
    seed: Annotated[int, Option(mark("Seed"), mark("Settles the inner folds."), advanced=True)] = 1

    def check(self, data: Dataset) -> None:
        super().check(data)
        Scorer.check_choice(self.measure, data.schema.target)
        portfolio.quick_boosting(data, 0).check(data)

    @busy_core()
    def _fit(self, data: Dataset) -> Model:
        started, seconds, report = time.monotonic(), allowance(self.seconds), jobs.reporter()
        scorer, ends = Scorer.for_data(data, self.measure), started + _USED_SHARE * seconds
        with jobs.reporting_to(lambda _: report(min((time.monotonic() - started) / max(seconds, 0.1), 0.99))):
            race = self._race(data.drop_zero_weight(), scorer, ends)
            blend = None if race is None or race.best is None else _by_measure(race.in_time(race.best), scorer)
            winner = portfolio.quick_boosting(data, ends - time.monotonic()) if blend is None else blend.learner
            with jobs.without_previews():
                inner = winner.fit(data)
        answers = None if blend is None else blend.answers
        winner, inner = _deciding(winner, inner, answers, scorer, data)
        text = tr("The winner is an ordinary spec, which gives the same model again without the search.")
        notes = [Note(text, Fix(tr("Load the winner into the form"), options={"spec": winner.spec}))]
        if blend is None:
            notes.insert(0, Note(tr("There was too little time, or there were too few rows, for a search.")))
        return AutoModel(
            schema=data.schema,
            notes=(*notes, *inner.notes),
            inner=inner,
            winner=winner.spec,
            measure=scorer.name,
            label=scorer.label,
            result=np.nan if answers is None else scorer.of(replace(answers, predicted=inner.decide(answers.scores))),
            tried=() if race is None or blend is None else _entries(race, blend, scorer),
        )

    def _race(self, data: Dataset, scorer: Scorer, ends: float) -> Race | None:
        # Loading the library would otherwise count against the first candidates. Boosting reports a failure.
        with suppress(OSError):
            in_thread(partial(import_module, "lightgbm"))
        seconds, needed = ends - time.monotonic(), portfolio.boosting_seconds(data)
        # In less time than one class's trees need, a search would only find a worse booster than the plain one.
        is_short = seconds < needed / max(len(data.schema.target.labels) - 1, 1)
        if jobs.is_finishing() or is_short or not (folds := inner_folds(data, self.folds, self.seed)):
            return None
        turn = float(np.clip(needed, _TURN_SHARE * seconds, _LONGEST_TURN_SHARE * seconds))
        # In round figures, so that the candidates do not change with every moment that was lost.
        size = 2.0 ** round(math.log2(turn))
        race = Race(data, folds, scorer.name, ends, turn)

        def show() -> None:
            jobs.preview(lambda: (tried_table(_entries(race, race.best, scorer), scorer.title, scorer.measure.style),))

        race.run([Candidate(each) for each in portfolio.portfolio(data, size)[: self.candidates]], show)
        if race.best is not None and race.is_complete and not jobs.is_finishing():
            known = {each.learner for each in race.candidates}
            varied = dict.fromkeys(each for each in _variations(race.best) if each not in known)
            fresh = [Candidate(each) for each in varied if portfolio.is_in_reach(each, data, size)]
            untried = [each for each in race.candidates if not each.tests and not each.fate]
            room = None if self.candidates is None else self.candidates - len(known)
            if newcomers := untried + fresh[:room]:
                race.run(newcomers, show)
        return race


def _variations(blend: Blend) -> Iterator[Learner]:
    """Those of the leading members, in turns."""
    families = (portfolio.variations(each.candidate.learner) for each in list(blend.members)[:_VARIED_MEMBERS])
    return filter(None, chain.from_iterable(zip_longest(*families)))


def _by_measure(blend: Blend, scorer: Scorer) -> Blend:
    """The blend went by a smooth loss. A candidate takes its place if it is better by the measure in every fold."""

    def losses(answers: Predictions) -> Floats:
        return np.array([scorer.loss(answers.where(answers.folds == fold)) for fold in range(blend.folds)])

    answers = blend.answers
    to_beat = scorer.loss(answers)
    ahead = {each: loss for each in blend.field if (loss := scorer.loss(each.answers)) < to_beat}
    for each in sorted(ahead, key=ahead.__getitem__) if blend.folds > 2 else ():
        if (losses(each.answers) < losses(answers)).all():
            return Blend.of([each], scorer.name)
    return blend


def _deciding(
    winner: Learner, model: Model, answers: Predictions | None, scorer: Scorer, data: Dataset
) -> tuple[Learner, Model]:
    """The winner and its model, wrapped if the measure calls for another answer than the likeliest class."""
    if scorer.name not in MOVED_BY_THRESHOLD or scorer.name == "accuracy":
        return winner, model
    sizes = class_weights(data)
    if scorer.name in ("cost", "balanced_accuracy"):
        # For balanced accuracy, a mistake on a rarer class costs more.
        stakes = [portfolio.rounded(sizes.max() / size) if size else 1.0 for size in sizes]
        matrix = np.array(scorer.losses) if scorer.name == "cost" else (1 - np.eye(len(sizes))) * np.c_[stakes]
        if matrix.shape == (len(sizes),) * 2:
            wrapped = MinCostModel(schema=model.schema, notes=model.notes, inner=model, matrix=matrix, reweighted=False)
            return MinCost(learner=winner, losses=tuple(map(tuple, matrix.tolist()))), wrapped
    elif answers is not None and (len(sizes) == 2 or scorer.label):
        label = scorer.chosen_label or scorer.labels[rarest(sizes)]
        at = min(portfolio.rounded(ThresholdModel.around(model, label, 0.5).chosen_by(scorer, answers).at), 1)
        return Thresholded(learner=winner, label=label, at=at), ThresholdModel.around(model, label, at)
    return winner, model


def _entries(race: Race, blend: Blend | None, scorer: Scorer) -> tuple[Entry, ...]:
    """The candidates that were started: the members, and then those that went furthest and did best."""
    members = {} if blend is None else {each.candidate: picks for each, picks in blend.members.items()}
    result = cache(lambda each, folds: scorer.of(Standing.of(each, folds).answers) if folds else np.nan)

    def best(folds: int) -> float:
        return min((result(each, folds) for each in race.candidates if len(each.tests) >= folds), key=scorer.as_loss)

    entries = [
        Entry(
            spec=settled(each).spec,
            result=result(each, len(each.tests)),
            best=best(len(each.tests)),
            folds=len(each.tests),
            share=float(members.get(each, 0) / (sum(members.values()) or 1)),
            fate="" if each in members else each.fate,
        )
        for each in race.candidates
        if each.tests or each.fate
    ]
    return tuple(sorted(entries, key=lambda each: (-each.share, -each.folds, float(scorer.as_loss(each.result)))))
