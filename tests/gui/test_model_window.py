"""Predicting a file in the window."""

import galaxy_gui as gx
from galaxy_gui.gui.model_window import ModelWindow
from tests.formats.files import saved


def test_a_doubt_about_a_new_file_is_mended_and_its_cells_are_exported_as_typed(user, tmp_path):
    gx.train(saved(tmp_path, "w,y\n2,small\n5,small\n1300,big\n1900,big\n"), "knn").save(tmp_path / "m.gxmodel")
    user.drop(tmp_path / "m.gxmodel")
    (window,) = user.window.findChildren(ModelWindow)
    user.will_pick_file(saved(tmp_path, "ref;w\n007;1,250\nNA;3\n", "new.csv"))
    user.click(window.choose)

    def exported():
        gx.save(window.pages.display.view.data, tmp_path / "out.tsv")
        return [line.split("\t")[:3] for line in (tmp_path / "out.tsv").read_text().splitlines()[1:]]

    assert exported() == [["007", '"1,250"', "small"], ["NA", "3", "small"]]
    user.press("Use a decimal point", window)
    assert exported() == [["007", '"1,250"', "big"], ["NA", "3", "small"]]
