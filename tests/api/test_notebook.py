"""What Jupyter shows."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import galaxy_gui as gx

MARKUP = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def marked_up():
    labels = pd.Categorical([MARKUP, "plain"] * 10)
    return gx.load(pd.DataFrame({MARKUP: labels, "size": np.arange(20.0), "class": labels})).replace(name=MARKUP)


@pytest.mark.parametrize(
    "make",
    [
        lambda data: data,
        lambda data: gx.evaluate(data, "c45"),
        lambda data: gx.train(data, "c45"),
        lambda data: gx.cluster(data, "kmeans k=2"),
        lambda data: gx.cluster(data, "kmeans k=2").model,
        lambda data: gx.associate(data, filters="discretize"),
        lambda data: gx.compare(data, ["zeror", "oner"], repeats=1, cache=False),
        lambda data: gx.importance(gx.evaluate(data, "oner")),
    ],
    ids=["data", "evaluation", "model", "clustering", "clusterer", "rules", "comparison", "study"],
)
def test_it_shows_the_users_text_as_text(make, marked_up, qapp):
    html = make(marked_up)._repr_html_()
    assert "&lt;script&gt;alert(1)" in html and "<script" not in html


def test_a_result_shows_its_score_and_confusion_matrix():
    html = gx.evaluate(gx.sample("iris"), "c45")._repr_html_()
    assert "96.0" in html and all(f'<td class="marked">{count}</td>' in html for count in (49, 47, 48))


def test_a_chart_is_a_picture_and_any_other_view_is_html(qapp):
    result = gx.evaluate(gx.sample("iris"), "c45")
    assert ElementTree.fromstring(result.view("tree")._repr_mimebundle_()["image/svg+xml"]).tag.endswith("svg")
    for view in (*(view for page in result.pages() for view in page.views()), result.rows(), *result.working()):
        assert len(view._repr_mimebundle_(include=None, exclude=None).keys() & {"image/svg+xml", "text/html"}) == 1


def test_large_data_shows_its_start_and_says_so():
    html = gx.generate("clouds", rows=200_000)._repr_html_()
    assert len(html) < 10_000 and "The first 10 of" in html
