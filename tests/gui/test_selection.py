import galaxy_gui as gx


def test_a_subset_is_shown_and_becomes_a_step(user):
    user.open_data(gx.sample("iris"))
    tab = user.go_to("Preprocess")
    user.click_tab(tab.pages.tabs, "Ranking")
    page = tab.pages.custom
    assert not page.search.isVisible()
    user.choose(page.measure, "Subset by a learner")
    user.choose(page.search, "Greedy, dropping")
    user.wait()
    chart, reasons = page.page.views
    assert chart.x.labels[0] == "all inputs"
    assert [column.heading for column in reasons.columns] == ["Attribute", "Folds", "Accuracy", "Why"]
    assert not page.top.isVisible()
    user.press("Keep the best")
    (step,) = user.session.state.steps
    assert step.spec == "select measure=wrapper search=greedy direction=backward"
    shown = {reasons.columns[0].values[row] for row in reasons.emphasised}
    assert set(user.session.data.schema.names) == {*shown, "class"} != set(gx.sample("iris").schema.names)
