import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

import galaxy_gui as gx
from galaxy_gui.gui.export_actions import ReportDialog
from tests.reports.test_document import Page, pdf_texts


def repeated(user):
    names = {}
    exec(QGuiApplication.clipboard().text(), names)
    return names["result"].to_dict()


@pytest.mark.parametrize("name", ["lab.html", "lab"])
def test_a_report_has_the_ticked_runs_of_any_tab(user, monkeypatch, tmp_path, name):
    def fill_in(dialog):
        assert [run.result for run in dialog.runs] == [last]
        dialog.listing.findItems("apriori", Qt.MatchFlag.MatchStartsWith)[0].setCheckState(Qt.CheckState.Checked)
        dialog.title.setText("Lab 2")
        return True

    user.open_sample("weather.nominal")
    user.go_to("Associate")
    user.run()
    user.go_to("Classify")
    user.run("oner")
    last = user.run("c45")
    monkeypatch.setattr(ReportDialog, "exec", fill_in)
    user.will_pick_file(tmp_path / name)
    user.trigger("report")
    text = "\n".join(Page(tmp_path / name).texts if "." in name else pdf_texts(tmp_path / "lab.pdf"))
    assert [word in text for word in ("Lab 2", "2. c45", "3. apriori", "oner")] == [True, True, True, False]


def test_a_run_is_copied_as_it_was_made_even_from_a_reopened_project(user, tmp_path):
    gx.save(gx.sample("iris"), tmp_path / "train.csv")
    gx.save(gx.sample("iris").take(range(0, 150, 4)), tmp_path / "test.csv")
    user.drop(tmp_path / "train.csv")
    user.session.add_step("discretize")
    user.wait()
    user.will_pick_file(tmp_path / "test.csv")
    user.choose(user.go_to("Classify").plan_panel.method, "Test file")
    expected = user.run("naive-bayes").to_dict()
    user.open_sample("vote")
    user.will_pick_file(tmp_path / "lab.gxproject")
    user.trigger("save")
    user.drop(tmp_path / "lab.gxproject")
    user.trigger("copy-python")
    assert repeated(user) == expected
    user.trigger("copy-command")
    assert f"--test-file {tmp_path / 'test.csv'}" in QGuiApplication.clipboard().text()


def test_pasted_data_is_saved_for_the_script(user, tmp_path):
    QGuiApplication.clipboard().setText("x\ty\n" + "".join(f"{n % 7}\t{'ab'[n % 7 > 2]}\n" for n in range(30)))
    user.trigger("paste")
    user.go_to("Classify")
    expected = user.run("c45").to_dict()
    user.trigger("copy-python")
    assert "was pasted" in user.sees()
    user.will_pick_file(tmp_path / "pasted")
    user.press("Save the data and copy…")
    assert repeated(user)["confusion"] == expected["confusion"]
