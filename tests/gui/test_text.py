import galaxy_gui as gx


def test_text_messages_are_classified_in_two_clicks_and_the_mistakes_can_be_read(user, shared):
    user.open_data(gx.load(shared / "data" / "real" / "sms.tsv"))
    tab = user.go_to("Classify")
    user.press("Start")
    assert "98.7%" in user.sees().split("\n")
    spam = user.turn_to_page("Model").view.plots[1]
    assert (spam.title, spam.y.labels[:2]) == ("spam", ("claim", "prize"))
    assert "column2" in user.turn_to_page("Predictions").view.data.schema
    user.open_sample("iris")
    user.go_to("Classify")
    assert tab.editor.algorithm.spec == "c45"
