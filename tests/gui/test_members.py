from PySide6.QtWidgets import QComboBox


def test_any_of_a_hundred_members_opens_on_the_model_page(user):
    user.open_sample("weather.numeric")
    user.go_to("Classify")
    model = user.run("bagging learner=c45 bags=100").model.model
    assert user.turn_to_page("Model").view.key == "members"
    boxes = user.tab.findChildren(QComboBox)
    user.choose(next(box for box in boxes if box.isVisible() and box.accessibleName() == "Member"), "77. c45")
    assert user.tab.display.view.key == "tree"
    page = next(page for page in user.tab.result_pane.results[0].pages() if page.key == "model")
    assert page.views(member=77)[-1].text == model.models[76].text() != model.models[0].text()
