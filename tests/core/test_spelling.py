import pytest

from galaxy_gui.core.data.spelling import inert, label_positions


@pytest.mark.parametrize("text", ["=1+1", "@a", "-1+2", "+48-123-456", "-x", "\t=1"])
def test_formulas_get_a_space(text):
    assert inert(text) == " " + text


@pytest.mark.parametrize("text", ["-1.5", "+2", "-1e-05", "-12%", "-inf", "-", "a=b", ""])
def test_numbers_and_plain_text_are_left_alone(text):
    assert inert(text) == text


def test_labels_match_when_only_their_spelling_differs():
    among = ["1", "2.5", "Yes", "no", "AA", ">50K", "żółć"]
    texts = ["1.0", "2,5", " YES", "No", "AA", ">50K.", "z\u0307ółć"]
    assert label_positions(texts, among) == list(range(7))


def test_codes_thousands_and_ambiguous_spellings_match_nothing():
    assert label_positions(["Aa", "1,000", "1_0", "RED"], ["AA", "1", "10", "red", "Red"]) == [-1] * 4
