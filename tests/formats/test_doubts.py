"""Values that may mean something else get a doubt, and the other reading in one click."""

import pandas as pd
import pytest

import galaxy_gui as gx
from tests.formats.files import cells, note_on, parsed, saved

AIR = "co,temp\n2.6,13.6\n-200,13.3\n2.2,-200.0\n1.6,11.0\n-200,11.2\n1.2,10.7\n"


def listed(values, name="v"):
    return f"{name},k\n" + "".join(f"{value},a\n" for value in values)


def doubts(data):
    return [note for note in data.notes if note.doubt]


def test_a_missing_code_is_a_doubt_an_option_and_a_step():
    data = parsed(AIR)
    (doubt,) = doubts(data)
    right = {"co": [2.6, None, 2.2, 1.6, None, 1.2], "temp": [13.6, 13.3, None, 11, 11.2, 10.7]}
    reread = parsed(AIR, **doubt.fix.reading)
    assert (cells(data)["co"][1], cells(reread), doubts(reread)) == (-200, right, [])
    assert cells(gx.apply_filters(data, "set-missing attributes=co,temp codes=-200")) == right


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([21, 35, 999, 64, 48], ("999",)),
        ([21, 35, 999, 64, 998, 48], ("999", "998")),
        ([1.5, -99.9, -3, 8], ("-99.9",)),
        ([-1, -1, -1, 5, 90, 200, 31, 7, 12], ("-1",)),
        ([1, 2, 3, -9, 4, -8], ("-9", "-8")),
    ],
)
def test_codes_that_stand_apart(values, codes):
    assert note_on(parsed(listed(values)), "may be a code").fix.reading == {"missing": codes}


@pytest.mark.parametrize(
    "values",
    [[-1, 1, 1, -1], [-1, 0, 1, -1, 0], [60, 85, 99, 99, 72], [-200, -150, 30, 400, -200], [199, 499, 999, 999]],
)
def test_ordinary_numbers_raise_no_doubt(values):
    assert not doubts(parsed(listed(values)))


def test_a_code_that_is_an_ordinary_value_elsewhere_gets_the_step():
    data = parsed("age,price,k\n30,999,a\n999,1500,a\n41,700,b\n25,820,b\n")
    after = cells(gx.apply_filters(data, note_on(data, "may be a code").fix.step))
    assert (after["age"][1], after["price"][0]) == (None, 999)


def test_codes_apply_to_every_source(tmp_path):
    frame = pd.DataFrame({"x": [1.0, -9, 2], "c": pd.Categorical(["u", "unknown", "v"])})
    gx.save(frame, tmp_path / "d.arff")
    for source in (frame, tmp_path / "d.arff", saved(tmp_path, "x,c\n1,u\nunknown,-9\n2,v\n")):
        data = gx.load(source, missing=[-9, "unknown"])
        assert (cells(data), data.schema["c"].labels) == ({"x": [1, None, 2], "c": ["u", None, "v"]}, ("u", "v"))


@pytest.mark.parametrize(
    ("written", "words", "kind"),
    [
        (["None", "1", "2", "2"], "may mean 0", "nominal"),
        (["1.1", "1.10", "1.2", "1.2"], "the same number", "nominal"),
        (["00202", "00043", "00280", "00043"], "leading zeros", "numeric"),
    ],
)
def test_a_doubt_offers_the_other_type(written, words, kind):
    (doubt,) = doubts(data := parsed(listed(written)))
    other = parsed(listed(written), **doubt.fix.reading)
    assert words in doubt.text
    assert (data.schema["v"].kind != kind, other.schema["v"].kind, doubts(other)) == (True, kind, [])
    assert cells(other)["v"] == (written if kind == "nominal" else list(map(int, written)))


@pytest.mark.parametrize(
    ("name", "written"), [("zip", ["01067", "10115", "10115"]), ("v", ["1.10", "2.50", "1.25"]), ("v", ["1.5", "2.50"])]
)
def test_plain_codes_and_prices_raise_no_doubt(name, written):
    assert not doubts(parsed(listed(written, name)))
