"""Every algorithm's form, and the editors for members and searches."""

import pytest
from PySide6.QtWidgets import QComboBox

from galaxy_gui import registry
from tests.contract.holder import register


def editor_of(user, spec):
    user.open_sample("iris")
    editor = user.go_to("Classify").editor
    user.type_into(editor.spec, spec)
    return editor


def test_members_are_added_edited_moved_and_removed(user, monkeypatch):
    register(monkeypatch)
    editor = editor_of(user, "holder learners=zeror,oner")
    members = editor.form.editors["learners"]
    user.click(members.add)
    user.pick("knn")
    user.type_into(members.form.editors["k"].box, "7")
    user.click(members.up)
    assert editor.spec.text() == "holder learners=zeror,(knn k=7),oner"
    user.click(members.list.viewport(), members.list.visualItemRect(members.list.item(0)).center())
    user.click(members.remove)
    assert members.form.editors["k"].value() == 7
    assert user.run().algorithm.spec == "holder learners=(knn k=7),oner"


def test_a_search_is_picked_by_label_and_follows_the_learner(user):
    editor = editor_of(user, "tune learner=(min-cost learner=knn)")
    search = editor.form.editors["search"]
    user.click(search.add)
    user.choose(search.rows[0].option, "Neighbours (knn)")
    user.type_into(search.rows[0].values, "1 3")
    assert "commas" in str(editor.error)
    user.type_into(search.rows[0].values, "1, 3..4")
    assert editor.algorithm.search == "learner.k=1,3..4"
    assert user.run().model.model.tried == (("1",), ("3",), ("4",))
    user.click(editor.form.editors["learner"].picker)
    user.pick("oner")
    assert editor.spec.text() == "tune learner=oner"


def test_a_members_option_is_swept_and_slid(user):
    editor_of(user, "min-cost learner=knn")
    user.run()
    for title in ("Studies", "Boundary"):
        assert user.turn_to_page(title) is not None
        assert "Neighbours (knn)" in [box.currentText() for box in user.tab.findChildren(QComboBox) if box.isVisible()]


def test_the_picker_has_families_and_knows_wekas_names(user):
    editor = editor_of(user, "c45")
    user.click(editor.picker)
    listing = user.popup.list

    def shown():
        return [item.text() for item in map(listing.item, range(listing.count())) if not item.isHidden()]

    assert shown()[0] == "The first course"
    assert {"Trees", "Rules", "Bayes", "Ensembles"} <= set(shown())
    user.popup.search.setText("JRip")
    assert shown()[0] == "Rules"
    assert len(shown()) == 2
    user.popup.search.clear()
    user.pick("REPTree")
    assert editor.spec.text() == "rep-tree"


@pytest.mark.parametrize(("typed", "meant"), [("SMO", "SMO"), ("ibk", "IBk"), ("svm", "svm"), ("logistic", "logistic")])
def test_searching_by_wekas_name_brings_wekas_defaults(user, typed, meant):
    user.open_sample("iris")
    user.go_to("Classify")
    user.pick_algorithm(typed)
    assert user.tab.editor.algorithm == registry.parse(meant)
