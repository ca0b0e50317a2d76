import pandas as pd
from PySide6.QtWidgets import QLineEdit, QPushButton

import galaxy_gui as gx


def test_rules_from_numeric_data_take_three_clicks(user):
    user.open_sample("cpu")
    tab = user.go_to("Associate")
    assert not tab.start_button.isEnabled()
    user.press("Discretize")
    result = user.run()
    assert user.clicks == 3
    assert tab.display.table.table_model.rowCount() == len(result.rules) > 10


def test_a_rule_shows_its_rows_and_every_page_opens(user):
    user.open_sample("baskets")
    tab = user.go_to("Associate")
    user.run("apriori min_support=0.3 min_confidence=0.7")
    table = tab.display.table
    user.click(table.viewport(), table.visualRect(table.table_model.index(6, 0)).center())
    drawer = tab.result_pane.pages.drawer
    assert drawer.title.text() == "C → A"
    assert drawer.page.display.view.data.row_ids.tolist() == [1, 3, 4]
    keys = [user.turn_to_page(title).view.key for title in ("Itemsets", "Network", "Scatter", "Working")]
    assert keys == ["itemsets", "rules", "scatter", "working"]
    user.qtbot.waitUntil(lambda: "Kept: 7 of 14." in user.sees())


def test_search_narrows_the_table_and_export_has_every_rule(user, tmp_path):
    user.open_sample("vote")
    tab = user.go_to("Associate")
    result = user.run("apriori min_support=0.3 max_rules=none")
    search = next(line for line in tab.result_pane.findChildren(QLineEdit) if line.isVisible())
    user.type_into(search, "-> republican")
    concluding = sum("Class=republican" in rule["then"] for rule in result.to_dict()["rules"])
    assert tab.display.table.table_model.rowCount() == concluding > 0
    user.will_pick_file(tmp_path / "rules.csv")
    user.trigger("export-view")
    assert len(pd.read_csv(tmp_path / "rules.csv")) == len(result.rules) > 1000


def test_the_form_and_the_toolbar_say_what_galaxy_did_by_itself(user):
    user.open_sample("iris")
    tab = user.go_to("Associate")
    assert tab.editor.form.editors["min_support"].line.placeholderText() == "auto"
    user.press("Discretize")
    assert "150 rows, 5 attributes, 1 step" in user.sees()
    user.run()
    conditions = tab.display.view.columns[0]
    items = {item for row in range(len(tab.display.view)) for item in conditions.text(row).split(", ")}
    assert "petalwidth <= 0.8" in items


def test_long_rules_wrap_and_leave_their_lift_in_sight(user):
    user.open_sample("credit-g")
    tab = user.go_to("Associate")
    user.press("Discretize")
    user.run()
    table = tab.display.table
    lift = [column.heading for column in table.view.columns].index("Lift")
    assert table.columnViewportPosition(lift) + table.columnWidth(lift) <= table.viewport().width()
    assert table.wordWrap()


def test_two_runs_are_compared(user):
    user.open_sample("baskets")
    tab = user.go_to("Associate")
    for confidence in (0.8, 0.7):
        user.run(f"apriori min_support=0.3 min_confidence={confidence}")
    tab.run_list.select(tab.run_list.runs)
    user.wait()
    assert [tab.display.view.columns[1].text(row) for row in range(2)] == ["7", "6"]


def test_a_support_that_is_too_low_is_mended_by_a_button(user):
    user.open_data(gx.load(pd.DataFrame({f"item{n}": ["t"] * (60 - n) + [None] * n for n in range(40)})))
    tab = user.go_to("Associate")
    user.type_into(tab.editor.spec, "apriori min_support=0.01")
    user.click(tab.start_button)
    (offer,) = (each for each in user.window.notice.findChildren(QPushButton) if each.isVisible())
    assert offer.text().startswith("Use a support of")
    user.click(offer)
    assert tab.result_pane.results[0].algorithm == tab.editor.algorithm
    assert tab.editor.algorithm.min_support > 0.01
    assert not user.window.notice.isVisible()
