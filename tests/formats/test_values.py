"""The rules for numbers, dates, labels and roles."""

import math
import os
import shutil
import subprocess
import sys

import pytest

from galaxy_gui import formats
from tests.formats.files import cells, note_on, parsed


def column(*values, **options):
    return parsed("v;k\n" + "".join(f"{value};a\n" for value in values), **options)


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["60,5", "1 234,5", "7"], [60.5, 1234.5, 7]),
        (["1.234,5", "1.000"], [1234.5, 1000]),
        (["1,234.5", "1,000"], [1234.5, 1000]),
        (["0.900", "1.000", "0.85"], [0.9, 1, 0.85]),
        (["12%", "0,7 %"], [0.12, 0.007]),
        (["1e-3", "+2", "−4", ".5", "-inf"], [0.001, 2, -4, 0.5, -math.inf]),
        (["$1,200.50", "(3.25)", "4.5-", "-$2"], [1200.5, -3.25, -4.5, -2]),
        (["1\u00a0200,50 zł", "3 zł"], [1200.5, 3]),
        (["(1,200)", "$ (3.50)", "(500)", "$ -", "7"], [-1200, -3.5, -500, 0, 7]),
        (["1", "", "?", "NA", "N/A", "NaN", "null", ".", "-", "brak", "#DIV/0!"], [1] + [None] * 10),
    ],
)
def test_numbers_as_people_write_them(written, numbers):
    data = column(*written)
    assert cells(data)["v"] == numbers
    assert not any(note.doubt for note in data.notes)


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ('v,k\n"2,146",a\n152,a\n', 2146, 2.146),
        ("v;k\n2,146;a\n152;a\n", 2146, 2.146),
        ("v;k\n2,146;a\n3;a\n", 2.146, 2146),
    ],
)
def test_a_column_that_fits_both_marks_is_a_doubt(text, first, second):
    data = parsed(text)
    (note,) = data.notes
    other = parsed(text, **note.fix.reading)
    assert (note.doubt, cells(data)["v"][0], cells(other)["v"][0], other.notes) == (True, first, second, ())


@pytest.mark.parametrize(
    ("written", "number"),
    [
        ("£1,234.50", 1234.5),
        ("-1 234,50 €", -1234.5),
        ("R$ 1.234,50", 1234.5),
        ("₹1,23,456", 123_456),
        ("Rs. 1,200.5", 1200.5),
        ("CHF 1'234.50", 1234.5),
        ("1 200 Kč", 1200),
        ("€110.5M", 110_500_000),
        ("US$5K", 5000),
        ("(12.5%)", -0.125),
    ],
)
def test_money(written, number):
    assert cells(column(written))["v"] == [number]


def test_a_forgotten_percent_sign():
    assert cells(column("4%", "50%", "10", "92%"))["v"] == [0.04, 0.5, 0.1, 0.92]
    assert cells(column("4%", "50%", "0.1", "92%"))["v"] == [0.04, 0.5, 0.1, 0.92]


def test_another_column_settles_the_mark():
    assert cells(parsed("a;b\n1.500;0,5\n2.250;1,25\n")) == {"a": [1500, 2250], "b": [0.5, 1.25]}


def test_a_late_decimal_comma_is_seen():
    assert cells(column(*range(3000), "60,5", 1))["v"][-2] == 60.5


def test_strays_are_named_in_a_column_that_stays_numeric():
    data = column(*range(19), "2.3_")
    assert cells(data)["v"][-2:] == [18, None]
    fix = note_on(data, "“2.3_” in row 21").fix
    assert cells(column(*range(19), "2.3_", **fix.reading))["v"][-1] == "2.3_"


def test_more_strays_make_labels_with_an_offer():
    data = column(*range(9), "ten")
    assert (data.schema["v"].kind, data.schema["v"].role) == ("nominal", "class")
    assert cells(column(*range(9), "ten", **note_on(data, "mostly numbers").fix.reading))["v"][-2:] == [8, None]


@pytest.mark.parametrize("codes", [["007", "12", "12"], ["9007199254740993", "1", "1"], ["None", "-", "-"]])
def test_codes_stay_as_written(codes):
    assert cells(column(*codes))["v"] == codes


def test_missing_labels():
    data = column("None", "NA", "nan", "?", "A", "A")
    assert cells(data)["v"] == ["None", None, None, None, "A", "A"]
    assert cells(column("NA", "A", "?", **note_on(data, "“NA”").fix.reading))["v"] == ["NA", "A", None]


@pytest.mark.parametrize(
    ("written", "labels"),
    [
        (["yes", " Yes ", "Yes", "no", "NO"], ("Yes", "no")),
        (["AA", "Aa", "aa", "AA"], ("AA", "Aa", "aa")),
        (["AaBb", "AABB", "aabb", "aabb"], ("AaBb", "AABB", "aabb")),
        (["Kraków", "Krako\u0301w", "a\u00a0b", "a b"], ("Kraków", "a b")),
    ],
)
def test_spellings_of_one_label(written, labels):
    assert column(*written).schema["v"].labels == labels


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-14",
        "2024/3/14",
        "14.03.2024",
        "14/03/24",
        "3/14/2024",
        "14 Mar 2024",
        "March 14, 2024",
        "14 marca 2024",
    ],
)
def test_dates(written):
    data = column(written, "NA")
    assert (data.schema["v"].kind, cells(data)["v"], data.notes) == ("date", ["2024-03-14", None], ())


def test_times_and_zones():
    data = column("2024-03-14T10:00:00.25Z", "2024-03-14 10:00-01:30", "3/14/2024 12:05 AM")
    assert cells(data)["v"] == ["2024-03-14 10:00:00.25", "2024-03-14 11:30:00", "2024-03-14 00:05:00"]


def test_date_order_is_settled_by_column_or_is_a_doubt():
    text = "a;b;c\n13/01/2024;01/13/2024;01/02/2024\n01/02/2024;01/02/2024;01/02/2024\n"
    data = parsed(text)
    assert [values[1] for values in cells(data).values()] == ["2024-02-01", "2024-01-02", "2024-02-01"]
    note = note_on(data, "“c” fit either order")
    assert note.doubt
    assert [values[1] for values in cells(parsed(text, **note.fix.reading)).values()] == [
        "2024-02-01",
        "2024-01-02",
        "2024-01-02",
    ]


def test_a_day_that_does_not_exist_is_a_stray():
    data = column(*["2023-02-28"] * 19, "2023-02-29")
    assert cells(data)["v"][-1] is None
    assert note_on(data, "“2023-02-29” in row 21")


def test_day_numbers_are_offered_as_dates():
    text = "date,k\n45365,a\n20240315,a\n"
    fix = note_on(parsed(text), "may hold dates").fix
    assert cells(parsed(text, **fix.reading))["date"] == ["2024-03-14", "2024-03-15"]


def test_identifiers_and_free_text_are_not_the_class():
    rows = [f"{n},{n * 5 % 8},{n % 3}.5,{'xy'[n % 2]},user{n},this is the review with number {n}\n" for n in range(8)]
    schema = parsed("Lp.,paid,x,c,user,review\n" + "".join(rows)).schema
    assert [attribute.role for attribute in schema] == ["identifier", "input", "input", "class", "identifier", "input"]
    assert schema["review"].kind == "text"


def test_a_class_of_two_numbers_is_nominal(tmp_path):
    assert parsed("x,c\n1,1.0\n2,0\n3,1\n").schema.target.labels == ("0", "1")
    path = tmp_path / "data.csv"
    path.write_text("c,x\n1,1.5\n0,2\n1,3\n")
    target = formats.read(path, target="c").data.schema.target
    assert (target.name, target.labels) == ("c", ("0", "1"))


def test_a_class_of_a_few_whole_numbers_is_one_click_from_nominal():
    text = "x,c\n1,10\n2,2\n3,1\n4,2\n"
    data = parsed(text)
    assert data.schema.target.kind == "numeric"
    assert parsed(text, **note_on(data, "a few whole numbers").fix.reading).schema.target.labels == ("1", "2", "10")


def test_a_german_locale_changes_no_data(tmp_path):
    command = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"]
    if not shutil.which("localedef") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("a German locale cannot be built here")
    (tmp_path / "in.csv").write_text("x,y\n0.900,a\n1.000,b\n0.85,a\n")
    script = (
        "import locale, galaxy_gui as gx; locale.setlocale(locale.LC_ALL, '');"
        "assert locale.localeconv()['decimal_point'] == ','; gx.save('in.csv', 'out.csv')"
    )
    german = os.environ | {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE"}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=german, check=True)
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig").split() == ["x,y", "0.9,a", "1,b", "0.85,a"]


def test_codes_can_be_asked_for_as_numbers():
    assert cells(column("007", "012", types={"v": "numeric"}))["v"] == [7, 12]


def test_a_unit_in_a_single_cell_is_noted():
    assert note_on(column(*range(1001), "12%", *range(1000)), "Percentages in “v”")


def test_mixed_currencies_are_a_doubt():
    written = ["$1.50", "2.50 EUR", "$1.50"]
    note = note_on(column(*written), "more than one unit")
    assert note.doubt
    assert cells(column(*written, **note.fix.reading))["v"] == written


@pytest.mark.parametrize(
    ("short", "years"),
    [
        (["48", "49", "75"], [1948, 1949, 1975]),
        (["31", "45", "55", "80", "99", "04"], [1931, 1945, 1955, 1980, 1999, 2004]),
        (["98", "24", "40", "52"], [1998, 2024, 2040, 2052]),
        (["55", "10"], [1955, 2010]),
        (["68"], [1968]),
    ],
)
def test_years_of_two_digits_stay_together(short, years):
    data = column(*(f"14.03.{year}" for year in short))
    assert cells(data)["v"] == [f"{year}-03-14" for year in years]
    assert note_on(data, "years of two digits")


def test_the_century_can_be_given():
    assert cells(column("14.03.24", "14.03.19", first_year=1920))["v"] == ["1924-03-14", "2019-03-14"]


@pytest.mark.parametrize(
    "written",
    [
        "2021/03/01 1:00:30 PM GMT+2",
        "3/1/2021 6:00:30 a.m. EST",
        "2021-03-01 16:30:30 UTC+05:30",
        "Mon Mar 01 03:00:30 PST 2021",
        "Mon Mar 01 11:00:30 +0000 2021",
        "Mon, 01 Mar 2021 12:00:30 CET",
        "Mon Mar 01 2021 13:00:30 GMT+0200 (Eastern European Standard Time)",
        "01/Mar/2021:04:00:30 -0700",
        "March 1, 2021 at 11:00:30 AM",
    ],
)
def test_timestamps(written):
    assert cells(column(written, day_first=False))["v"] == ["2021-03-01 11:00:30"]


@pytest.mark.parametrize(
    ("written", "seconds"),
    [
        (["08:10:00", "23:59:59.5", "NA"], [29_400, 86_399.5, None]),
        (["8:10", "13:45"], [29_400, 49_500]),
        (["12:05 AM", "12:05 pm", "1:30:10 p.m.", "9 AM"], [300, 43_500, 48_610, 32_400]),
        (["59:30", "1:02:11"], [3570, 3731]),
        (["1:23,45", "0:59,1"], [83.45, 59.1]),
        (["26:03:11", "2 days 03:00:00", "-0:10:00"], [93_791, 183_600, -600]),
        (["1h 30m", "45m", "2 hrs 5 mins", "PT1H2S", "P1DT1H"], [5400, 2700, 7500, 3602, 90_000]),
    ],
)
def test_times_and_durations_are_seconds(written, seconds):
    data = column(*written)
    assert cells(data)["v"] == pytest.approx(seconds)
    assert column(*written, **note_on(data, "read as seconds").fix.reading).schema["v"].kind == "nominal"


@pytest.mark.parametrize(
    "written",
    [
        ["80s", "90s", "90s"],
        ["5m", "10m", "5m"],
        ["2:1", "0:0", "2:1"],
        ["50:50", "70:30", "50:50"],
        ["12", "12 b", "3", "3"],
        ["3*", "4*", "4*"],
        ["(1)", "(2)", "(2)"],
        ["5K", "10K", "5K"],
    ],
)
def test_labels_that_only_look_like_figures(written):
    assert cells(column(*written))["v"] == written


def test_a_statistical_table_has_flags_and_colons():
    data = parsed("geo\ta\tb\tc\nAA\t: \t21 b\t: c\nBB\t12 \t13 ep\t4 \nCC\t31 \t30 b\t5.5 u\n")
    assert list(cells(data).values())[1:] == [[None, 12, 31], [21, 13, 30], [None, 4, 5.5]]
    assert note_on(data, "Flags and footnote marks")


def test_a_rare_footnote_mark_loses_no_number():
    assert cells(column(*range(500), "7*", "8[a]", *range(500)))["v"][500:502] == [7, 8]


@pytest.mark.parametrize(("usual", "odd"), [(".", ","), (",", ".")])
def test_the_commoner_decimal_mark_wins_wherever_the_other_stands(usual, odd):
    written = [f"{n % 15}{usual}5" if n % 37 == 5 else n % 15 for n in range(1200)]
    values = cells(column(f"1{odd}5", *written, f"1{odd}5"))["v"]
    assert (values.count(None), values[6]) == (2, 5.5)


@pytest.mark.parametrize("word", ["NULL", "null", "\\N", "N/A"])
def test_a_databases_null_is_missing(word):
    data = column(word, "mint", "mint")
    assert cells(data)["v"] == [None, "mint", "mint"]
    assert cells(column(word, "mint", "mint", **note_on(data, "is read as missing").fix.reading))["v"][0] == word


def test_dates_that_may_start_with_a_short_year_are_a_doubt():
    assert note_on(column(*(f"24-03-{day:02}" for day in range(1, 29))), "may start with it").doubt
    assert not column(*(f"{day:02}-03-24" for day in range(1, 29))).notes


def test_only_a_real_month_makes_a_year_and_a_number_a_date():
    assert cells(column("2019-11", "2019-12"))["v"] == ["2019-11-01", "2019-12-01"]
    assert column("2019-20", "2020-21", "2020-21").schema["v"].kind == "nominal"


def test_a_column_reads_the_same_among_many_as_alone():
    kinds = [
        ["1.5", "NA", "-2", "3.25"],
        ["007", "8", "8", "9"],
        ["b", "", "a", "b"],
        ["Yes", "yes", "NA", "no"],
        ["a", "b", "?", "b"],
        ["$1.50", "$2", "", "$3"],
        ["14.03.2024", "", "15.03.2024", "1.1.2020"],
        ["", "", "", ""],
        ["None", "-", "-", "None"],
    ]
    columns = [kinds[at % 9][at % 4 :] + kinds[at % 9][: at % 4] for at in range(1200)]
    lines = [[f"v{at}" for at in range(1200)], *zip(*columns, strict=True)]
    wide = parsed("".join(";".join([*line, "k"]) + "\n" for line in lines), header=True)
    alone = [column(*values, header=True) for values in columns[:36]]
    for at, read in enumerate(list(cells(wide).values())[:-1]):
        assert (read, wide.schema[at].labels) == (cells(alone[at % 36])["v"], alone[at % 36].schema[0].labels)
