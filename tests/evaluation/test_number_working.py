import galaxy_gui as gx
from tests.algorithms.classify.reading import board
from tests.helpers import table


def test_the_mean_and_its_errors_are_worked_out_as_by_hand():
    result = gx.evaluate(table(x=[1, 2, 3, 4], y=[1, 1, 3, 7]), "zeror", test="train")
    assert "12 / 4 = 3" in board(result.explain_model())
    working = board(result.explain_scores())
    assert "MAE = Σ|e| / n = 8 / 4 = 2" in working
    assert "√(24 / 4) = 2.4495" in working
    assert "RAE = 2 / 2 = 1" in working
