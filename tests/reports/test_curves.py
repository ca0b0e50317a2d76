import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import galaxy_gui as gx
from tests.helpers import mixed


def curves_page(result):
    return next(page for page in result.pages() if page.key == "curves")


@pytest.mark.parametrize("learner", ["naive-bayes", "c45"])
def test_thinned_curves_keep_their_shape(learner):
    result = gx.evaluate(mixed(5000, classes=8), learner, test="cv:2")
    truth, scores = result.predictions.actual == 2, result.predictions.scores[:, 2]
    views = curves_page(result).views(code=2)
    roc, precision, lift = (view.layers[-1] for view in views[:3])
    assert np.trapezoid(roc.y, roc.x) == pytest.approx(roc_auc_score(truth, scores), abs=1e-12)
    assert np.trapezoid(precision.y, precision.x) == pytest.approx(average_precision_score(truth, scores), abs=1e-12)
    assert len(roc.x) <= 2 * truth.sum() + 2
    stops = views[2].threshold
    assert len(stops.cutoffs) == len(np.unique(scores))
    np.testing.assert_allclose(np.interp(stops.x, lift.x, lift.y), stops.y, rtol=0.01)


def test_of_many_classes_the_largest_are_drawn_and_any_can_be_picked():
    data = mixed(2000, classes=40)
    page = curves_page(gx.evaluate(data, "naive-bayes", test="train"))
    roc, sizes = page.views()[0], np.bincount(data.target)
    assert sorted(sizes[line.colour] for line in roc.layers[1:]) == sorted(sizes)[-12:]
    assert "12 largest of 40" in roc.title
    assert page.choices[0].options[:40] == data.schema.target.labels
