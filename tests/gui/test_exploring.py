"""The Groups page, a join with its preview, and the findings, as a user meets them."""

import numpy as np
import pandas as pd

import galaxy_gui as gx
from tests.gui.test_preprocess import choose_step, click_cell, specs


def test_a_rate_by_group_takes_two_clicks(user):
    user.open_sample("weather.nominal")
    tab, user.clicks = user.tab, 0
    user.click_tab(tab.pages.tabs, "Groups")
    click_cell(user, tab.attributes.table, 3)
    page = tab.pages.custom
    chart, table = page.page.views
    assert (user.clicks, chart.title) == (2, "play by windy")
    assert [table.columns[2].text(line) for line in range(3)] == ["50.0%", "75.0%", "64.3%"]
    assert "Fisher" in chart.caption
    user.choose(page.split, "humidity")
    user.choose(page.statistic, "Count")
    user.session.add_step("remove attributes=outlook")
    user.wait()
    assert tab.pages.custom.page.views[0].layers[0].heights.tolist() == [[1, 2, 2, 4], [2, 1, 2, 0]]


def test_a_join_says_what_it_will_do_and_keeps_its_table(user, tmp_path):
    user.open_sample("weather.nominal")
    (path := tmp_path / "wear.csv").write_text("outlook,wear\nsunny,hat\nsunny,shorts\nrainy,coat\nsnowy,boots\n")
    user.will_pick_file(path)
    editor = choose_step(user, "join")
    said = editor.preview.text.text()
    assert all(part in said for part in ("10 of 14 rows", "result has 19 rows", "“overcast”", "5 rows have several"))
    assert len(user.session.data) == 14
    user.click(editor.apply)
    assert len(user.session.data) == 19
    path.unlink()
    user.trigger("edit-step")
    editor = user.tab.steps.editor
    user.choose(editor.options.form.editors["matches"].box, "first")
    user.click(editor.apply)
    assert (len(user.session.data), user.session.data.schema.names[-1]) == (14, "wear")


def test_findings_come_with_buttons_and_stay_dismissed(user):
    user.open_sample("ionosphere")
    assert not user.tab.findings.isVisible()
    y = np.arange(60) % 2
    user.open_data(gx.load(pd.DataFrame({"x": np.sin(np.arange(60)), "paid": y * 2.5, "same": 1, "y": y}), target="y"))
    bar = user.tab.findings
    assert "“paid” alone predicts" in bar.text
    user.press("Ignore it", bar)
    assert specs(user) == ["set-role attributes=paid role=ignored"]
    assert "“same”" in bar.text
    user.press("Dismiss", bar)
    user.session.add_step("normalize")
    user.wait()
    assert not bar.isVisible()


def test_a_skewed_class_offers_the_learner_that_keeps_its_units(user):
    x = np.random.default_rng(0).normal(size=(2, 400))
    user.open_data(gx.load(pd.DataFrame({"x": x[0], "price": np.exp(x[0] + x[1])}), target="price"))
    user.press("Use log-class")
    assert (user.tab.editor.algorithm.name, specs(user)) == ("log-class", [])


def test_the_baskets_form_starts_from_the_columns_that_the_reader_found(user, tmp_path):
    (tmp_path / "till.csv").write_text(
        "Day,Transaction,Item\n" + "".join(f"1,{n // 2},{'abc'[n % 3]}\n" for n in range(30))
    )
    user.drop(tmp_path / "till.csv")
    assert choose_step(user, "make baskets").step().spec == "baskets receipt=Transaction item=Item"


def test_a_long_note_is_cut_until_it_is_asked_for(user, tmp_path):
    (tmp_path / "homes.csv").write_text(
        "area,y\n" + "".join(f"{n if n % 30 else f'{n} to 9'},{n % 7}.5\n" for n in range(600))
    )
    user.drop(tmp_path / "homes.csv")
    assert "“30 to 9”" in user.sees() and "“570 to 9”" not in user.sees()
    user.press("Show all")
    assert "“570 to 9”" in user.sees()


def test_a_step_can_be_moved_up(user):
    user.open_sample("weather.numeric")
    for step in ("impute", "aggregate by=outlook"):
        user.session.add_step(step)
    user.wait()
    user.tab.steps.move_up.trigger()
    user.wait()
    assert specs(user) == ["aggregate by=outlook", "impute"]
