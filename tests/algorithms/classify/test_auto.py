import time
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from sklearn.metrics import log_loss

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.classify.auto import portfolio, race
from galaxy_gui.algorithms.classify.auto.blend import Blend, Standing
from galaxy_gui.algorithms.classify.linear.least_squares import LeastSquares
from galaxy_gui.algorithms.classify.tuning.search import Candidate, Search
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.core.runtime import time_share
from galaxy_gui.core.runtime.parallel import WORKERS
from galaxy_gui.evaluation.predictions import Predictions
from tests.helpers import mixed, table

BRIEF = "auto seconds=600 candidates=3 folds=2"


def only(monkeypatch, *learners):
    monkeypatch.setattr(portfolio, "portfolio", lambda data, seconds: list(learners))
    monkeypatch.setattr(portfolio, "variations", lambda learner: ())


def line(rows=200):
    x, noise = np.random.default_rng(0).normal(size=(2, rows))
    return table(x=x, y=3 * x + noise / 10)


def standing(actual, scores):
    rows = np.arange(len(actual))
    shared = {"rows": rows, "weights": np.ones(len(rows)), "folds": 0 * rows, "priors": np.zeros((1, 1))}
    answers = Predictions(target=None, actual=actual, scores=scores, predicted=actual, **shared)
    return Standing.of(Candidate(ZeroR(), [answers]), 1)


@pytest.mark.parametrize(
    ("classes", "settings", "start"),
    [
        (0, {}, ""),
        (3, {}, "vote"),
        (2, {"measure": "f1"}, "threshold"),
        (3, {"measure": "balanced_accuracy"}, "min-cost"),
        (2, {"costs": "0,1;5,0"}, "min-cost"),
    ],
)
def test_the_winner_is_an_ordinary_spec_that_gives_the_same_answers(classes, settings, start):
    data, new = (mixed(90, classes=classes, seed=seed) for seed in (0, 1))
    model = gx.train(data, BRIEF, **settings)
    winner = model.to_dict()["winner"]
    assert winner.startswith(start) and "auto" not in winner and "patience" not in winner
    assert gx.train(data, winner).predict(new).equals(model.predict(new))


def test_a_search_varies_its_leaders_and_drops_the_poor_early(monkeypatch):
    monkeypatch.setattr(portfolio, "portfolio", lambda data, seconds: [ZeroR(), LeastSquares(ridge=1)])
    facts = gx.train(line(), "auto seconds=600").to_dict()
    tried = {each["spec"]: (each["folds"], each["fate"], each["share"]) for each in facts["tried"]}
    assert tried.keys() == {"linear ridge=1", "linear ridge=10", "zeror"}
    assert (tried["linear ridge=1"], tried["zeror"]) == ((5, "", 1), (1, "poor", 0))
    assert facts["inner_result"] == pytest.approx(0.1, abs=0.01)


@pytest.mark.parametrize("data", [mixed(40, classes=2), gx.sample("cpu").take(range(40))], ids=["classes", "numbers"])
def test_every_candidate_and_variation_is_a_spec_that_suits_the_data(data):
    learners = portfolio.portfolio(data, 4)
    assert len(learners) >= 20
    for learner in (each for first in learners for each in (first, *portfolio.variations(first))):
        assert registry.parse(learner.spec) == learner and learner.refusal(data) is None


def test_the_blend_cancels_opposite_errors_and_leaves_out_noise():
    error, noise = np.random.default_rng(0).normal(size=(2, 500))
    field = [standing(np.zeros(500), scores) for scores in (error, 5 * noise, -3 * error)]
    assert Blend.of(field, "rmse").picks.tolist() == [12, 0, 4]


@pytest.mark.parametrize("distortion", [0.3, 2.5])
def test_the_power_is_the_one_of_least_log_loss(distortion):
    random = np.random.default_rng(0)
    truth = random.dirichlet([4, 4, 4], 20_000)
    actual = (random.random((len(truth), 1)) > truth.cumsum(axis=1)).sum(axis=1)
    given = truth**distortion / (truth**distortion).sum(axis=1, keepdims=True)

    def loss(power):
        terms = (given + 1e-4) ** power
        return -np.log(terms[np.arange(len(terms)), actual] / terms.sum(axis=1)).mean()

    assert standing(actual, given).power == pytest.approx(minimize_scalar(loss, bounds=(0.1, 6)).x, abs=0.02)


def test_the_blend_of_classes_picks_as_a_plain_search_does_and_answers_as_its_vote():
    random = np.random.default_rng(0)
    actual = random.integers(3, size=300)
    given = softmax(
        2 * np.eye(3)[actual] + random.normal(size=(4, 300, 3)) * np.c_[[1, 1.2, 1.5, 4]][..., None], axis=2
    )
    field, picked = [standing(actual, scores) for scores in given], []

    def product(picks):
        return softmax(np.mean([field[at].power * np.log(given[at] + 1e-4) for at in picks], axis=0), axis=1)

    for _ in range(16):
        picked.append(min(range(4), key=lambda at: log_loss(actual, product([*picked, at]))))
    blend = Blend.of(field, "log_loss")
    assert blend.picks.tolist() == np.bincount(picked, minlength=4).tolist() and len(blend.members) > 1
    np.testing.assert_allclose(blend.answers.scores, product(picked), atol=2e-3)


def test_a_vote_weighs_its_members_in_an_average_and_in_a_product():
    data = mixed(classes=2)
    bayes, prior = (registry.parse(spec).fit(data).scores(data) for spec in ("naive-bayes", "zeror"))
    vote, terms = registry.parse("vote learners=naive-bayes,zeror weights=3,1"), bayes**3 * prior
    np.testing.assert_allclose(vote.fit(data).scores(data), 0.75 * bayes + 0.25 * prior)
    product = replace(vote, rule="product").fit(data).scores(data)
    np.testing.assert_allclose(product, terms / terms.sum(axis=1, keepdims=True), atol=1e-3)
    with pytest.raises(gx.SpecError, match="one number for each"):
        replace(vote, weights=(1,)).fit(data)


@pytest.mark.parametrize("setting", ["groups", "order"])
def test_the_inner_folds_follow_the_runs_groups_and_order(setting, monkeypatch):
    seen, trial = [], Search._trial
    monkeypatch.setattr(Search, "_trial", lambda *given: seen.append(given[2]) or trial(*given))
    only(monkeypatch, LeastSquares())
    when = np.random.default_rng(0).permutation(60) // 3
    gx.train(table(when=when, x=np.arange(60), y=np.arange(60) / 7), "auto", **{setting: "when"})
    assert len(seen) > 1
    for fold in seen:
        tested, trained = when[fold.test.row_ids], when[fold.train.row_ids]
        assert trained.max() < tested.min() if setting == "order" else not set(trained) & set(tested)


def test_the_score_on_pure_noise_is_not_flattered():
    random = np.random.default_rng(0)
    data = table(**{f"x{n}": random.normal(size=200) for n in range(10)}, y=list("ab") * 100)
    assert gx.evaluate(data, BRIEF, test="cv:3").to_dict()["accuracy"] < 0.6


@dataclass(frozen=True, kw_only=True)
class Endless(ZeroR):
    """It calls `begin`, and never ends by itself."""

    begin = staticmethod(lambda: None)

    def _fit(self, data):
        self.begin()
        while True:
            time.sleep(0.01)
            gx.checkpoint()


def test_a_candidate_that_overruns_its_turn_is_cut_off():
    data = line()
    run = race.Race(data, race.Folds(200, np.arange(200), np.array([0, 100, 200])), "rmse", np.inf, 1)
    run.run([Candidate(LeastSquares()), Candidate(Endless())], lambda: None)
    assert [each.fate for each in run.candidates] == ["", "slow"]
    assert run.best.learner == LeastSquares()


def test_stop_keeps_the_best_so_far_and_a_second_stop_ends_the_run(monkeypatch):
    only(monkeypatch, LeastSquares())
    monkeypatch.setattr(portfolio, "variations", lambda learner: [Endless()])
    monkeypatch.setattr(Endless, "begin", staticmethod(lambda: job.stop()))
    with gx.Job().running() as job:
        assert gx.train(line(), "auto seconds=600").to_dict()["winner"] == "linear"
        with pytest.raises(gx.Stopped):
            gx.checkpoint()
    monkeypatch.setattr(Endless, "begin", staticmethod(lambda: (job.stop(), job.stop())))
    with pytest.raises(gx.Stopped), gx.Job().running() as job:
        gx.train(line(), "auto seconds=600")


def test_the_folds_share_the_runs_seconds(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(time_share, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
    with time_share.counted_from_now():
        now[0] += 1.5
        share, given = time_share.TimeShare(4), []
        with share.of_all_rows():
            assert time_share.allowance(42) == (40 if WORKERS > 1 else 20)
        for taken in (16, 2, 11, 11):
            with share.of_fold():
                given.append(time_share.allowance(42))
                now[0] += taken
    assert given == [10, 8, 11, 11]


def test_without_time_for_a_search_plain_boosting_stands_in(monkeypatch):
    monkeypatch.setattr(time_share, "time", type("Clock", (), {"monotonic": count(step=100).__next__}))
    result = gx.evaluate(line(), "auto", test="cv:2")
    assert result.model.to_dict()["winner"].startswith("boosting")
    assert "too little time" in result.to_dict()["notes"][0]
