import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMessageBox

import galaxy_gui as gx
from galaxy_gui.cli.app import run_command
from galaxy_gui.gui.model_window import ModelWindow
from tests.charts.test_style import svg_picture, svg_texts


def test_a_chart_takes_two_clicks_and_its_style_is_remembered(user, tmp_path, answers):
    user.open_sample("iris")
    user.go_to("Classify")
    user.run("oner")
    user.turn_to_page("Curves")
    user.press("Export", within=user.tab)
    dialog = user.saving_dialog
    assert not dialog.preview.picture.isGrayscale()
    user.type_into(dialog.texts["x_title"], "False alarms")
    dialog.sizes["width_mm"].setValue(80)
    user.click(dialog.greyscale, QPoint(8, 8))
    assert dialog.preview.picture.isGrayscale()
    assert dialog.measures.text().startswith("80 × ")
    user.choose(dialog.format, "SVG drawing")
    user.click(dialog.save)
    assert "False alarms" in svg_texts(tmp_path / "roc.svg")
    user.clicks = 0
    user.press("Export", within=user.tab)
    user.click(user.saving_dialog.save)
    picture = svg_picture(tmp_path / "roc-2.svg", 254)
    assert (user.clicks, picture.width(), picture.isGrayscale()) == (2, 800, True)
    assert "False positive rate" in svg_texts(tmp_path / "roc-2.svg")
    user.press("Export", within=user.tab)
    answers.append(QMessageBox.StandardButton.No)
    user.save_as(tmp_path / "roc.svg")
    assert "False alarms" in svg_texts(tmp_path / "roc.svg")
    user.save_as(tmp_path / "nowhere" / "roc.svg")
    assert "Cannot write" in user.saving_dialog.notice.text
    user.saving_dialog.reject()


@pytest.fixture
def passengers(tmp_path):
    rows = "".join(f"{n:03},{n % 7},{int(n % 7 > 3)}\n" for n in range(1, 41))
    (tmp_path / "train.csv").write_text("PassengerId,fare,Survived\n" + rows)
    (tmp_path / "test.csv").write_text("PassengerId,fare\n041,1\n042,6\n")
    gx.train(gx.load(tmp_path / "train.csv", target="Survived"), "knn").save(tmp_path / "m.gxmodel")
    return ["PassengerId,Survived", "041,0", "042,1"]


def test_a_submission_file_takes_one_dialog(user, tmp_path, passengers):
    user.drop(tmp_path / "m.gxmodel")
    (window,) = user.window.findChildren(ModelWindow)
    user.will_pick_file(tmp_path / "test.csv")
    user.click(window.choose)
    user.press("Export", window)
    dialog = user.saving_dialog
    user.press("Identifier and answer", dialog)
    user.click(dialog.listing.viewport(), dialog.listing.visualRect(dialog.columns.index(1, 1)).center())
    user.type_into(editor := dialog.listing.viewport().focusWidget(), "Survived")
    user.qtbot.keyClick(editor, Qt.Key.Key_Return)
    user.wait()
    assert [column.heading for column in dialog.preview.view.columns] == ["PassengerId", "Survived"]
    user.save_as(tmp_path / "first.csv")
    user.press("Export", window)
    user.save_as(tmp_path / "again.csv")
    for name in ("first.csv", "again.csv"):
        assert (tmp_path / name).read_text("utf-8-sig").splitlines() == passengers


def test_the_command_and_the_api_choose_columns_too(tmp_path, passengers, capsys):
    words = ["predict", *(str(tmp_path / name) for name in ("m.gxmodel", "test.csv")), "--out", str(tmp_path / "o.csv")]
    assert run_command([*words, "--columns", "PassengerId,predicted=Survived"]) == 0
    assert (tmp_path / "o.csv").read_text("utf-8-sig").splitlines() == passengers
    assert run_command([*words, "--columns", "predictd"]) == 1
    assert "Did you mean “predicted”?" in capsys.readouterr().err
    model, new = gx.load_model(tmp_path / "m.gxmodel"), pd.DataFrame({"a=b,c": [5], "fare": [6]})
    assert model.predict(new, columns=["p(1)=chance", "a=b,c"]).columns.tolist() == ["chance", "a=b,c"]
    assert model.predict(tmp_path / "test.csv", columns={"predicted": "y"}).y.astype(str).tolist() == ["0", "1"]
    with pytest.raises(gx.DataError, match="same name"):
        model.predict(new, columns=["fare", "predicted=fare"])
