"""Which rows are the header, which are data and which are neither."""

import pytest

import galaxy_gui as gx
from galaxy_gui.core.errors import FileError
from tests.formats.files import assert_same, cells, note_on, parsed, saved

BODY = "".join(f"{100 + 7 * n},{20 + n % 3},{'No' if n % 2 else 'Yes'}\n" for n in range(8))
IMPORT_IDS = ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in range(3)) + "\n"


@pytest.mark.parametrize(
    "extra",
    [
        "Duration (s),How old are you?,Would you buy it?\n",
        "Duration (s),How old are you?,Would you buy it?\n" + IMPORT_IDS,
        ",Open-Ended Response,Response\n",
        ",,Response\n",
        "Time taken,Age,Would buy\n[s],[years],\n",
    ],
)
def test_further_header_rows_of_surveys_are_no_data(extra):
    data = parsed("Duration,Q1,Q2\n" + extra + BODY)
    assert_same(data, clean := parsed("Duration,Q1,Q2\n" + BODY))
    assert note_on(data, "The header is read as")
    assert len(parsed("Duration,Q1,Q2\n" + extra + BODY, like=clean.schema)) == 8


def test_survey_headers_over_few_or_no_numbers():
    assert len(parsed("a,b,c\nHow?,Why?,Who?\n" + IMPORT_IDS + "x,y,z\nx,y,w\n")) == 2
    assert len(parsed("Q1,Q2\nHow old are you?,Would you buy it?\n20,Yes\n21,No\n22,No\n")) == 3
    assert len(parsed("Q1,Q2\nDo you cycle?,Would you buy it?\nNo,Yes\nYes,No\nNo,No\n")) == 3
    assert len(parsed("question,answer\nDo you cycle?,I do\nWhy is that?,Fun\nSince when?,May\nHow far?,Far\n")) == 4
    assert len(parsed("Cycle?,Swim?\nResponse,Response\nYes,No\nNo,No\nYes,Yes\n")) == 3


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "ID,Fruit?,,,,,Age\n,Fig,Pear,Plum,Kiwi,Lime,Response\n31,Fig,,Plum,,,young\n45,,Pear,,Kiwi,Lime,old\n47,Fig,,,,,old\n",
            "ID|Fruit? Fig|Fruit? Pear|Fruit? Plum|Fruit? Kiwi|Fruit? Lime|Age",
        ),
        (
            "People\n\nregion,2020,,2021,\n,men,women,men,women\nN,1,2,3,4\nS,5,6,7,9\nW,2,2,5,1\n",
            "region|2020 men|2020 women|2021 men|2021 women",
        ),
        (",in,,out,\nday,a,b,a,b\nMo,1,2,3,4\nTu,5,6,7,9\nWe,2,2,5,1\n", "day|in a|in b|out a|out b"),
        ("ID,Rate,,Sex\n,1,2,Response\n31,1,,F\n45,,2,M\n47,1,,F\n", "ID|Rate 1|Rate 2|Sex"),
        ("x,x,y\nmin,max,min\n1,2,3\n4,5,7\n2,2,2\n", "x min|x max|y"),
        ("Report,,Ann,\na,b,c,d\n1,2,3,4\n4,5,7,1\n2,2,2,0\n", "a|b|c|d"),
    ],
)
def test_a_name_that_spans_columns_is_joined_with_those_under_it(text, names):
    data = parsed(text)
    assert ("|".join(data.schema.names), len(data)) == (names, 3)


@pytest.mark.parametrize(
    "first", [",,Yes", ",,Maybe", "unknown,unknown,No", "x,20,No", "NA,NA,Perhaps", "1,20,Response"]
)
def test_an_odd_first_row_is_data(first):
    assert len(parsed(f"Duration,Q1,Q2\n{first}\n" + BODY)) == 9


@pytest.mark.parametrize(
    "between", ["\nSouth\nt,n,y\n", "South,,\nt,n,y\n", "\nSouth\n", "South,,\n", ",,\nPart 2,,\nSouth,,\nt,n,y\n"]
)
def test_the_title_of_a_section_is_no_row(between):
    data = parsed("North\nt,n,y\n" + BODY + between + BODY)
    assert_same(data, parsed("t,n,y\n" + BODY + BODY))
    assert note_on(data, "within the table")


def test_headings_in_a_full_table_are_no_rows():
    text = "Area,Men,Women\nNorth,,\nLeeds,1,2\nYork,3,4\nHull,4,4\nSouth,,\nBath,5,1\nKent,2,2\nTotal,15,13\n"
    assert cells(parsed(text))["Area"] == ["Leeds", "York", "Hull", "Bath", "Kent"]


def test_a_row_with_only_its_name_is_no_title():
    assert len(parsed("who,a,b\nAnn,1,2\nBob,3,4\nCy,,\nDee,5,5\nEd,1,1\nFlo,2,1\n")) == 6


@pytest.mark.parametrize(
    ("last", "is_total"),
    [
        ("Total,11,9", False),
        ("Total,32,9", True),
        ('"Grand total:",32.1,3.1', True),
        ("All firms,32,12.5", True),
        (",32,12.5", True),
        ("Delta,32,9", False),
        ("Beta,32,12.5", False),
    ],
)
def test_a_last_row_is_a_total_only_if_it_holds_sums(last, is_total):
    rows = "Alfa,10,1.5\nBeta,12,2\nGamma,7,4\nBeta,3,5\n"
    assert len(parsed(f"company,revenue,staff\n{rows}{last}\n")) == 5 - is_total


KNOWN = "x,y\n" + "".join(f"{n},{'uv'[n > 5]}\n" for n in range(12))


@pytest.mark.parametrize(
    ("ending", "count"),
    [
        ("Dee,,,\n", 4),
        ("Dee\n", 4),
        ("Total,,,13\n", 4),
        (",,,\nDee,Rome,d,2\n", 5),
        (",,,\n", 3),
        ("  \nDee,Rome,d,2\n```\n", 4),
        ("\nDee,Rome,d,2\n\n\n", 4),
        ("\r\nDee,Rome,d,2\r\n\r\n", 4),
        ("\nSource: a survey\n", 3),
    ],
)
def test_every_new_row_is_kept(ending, count):
    text = "who,town,note,x\nAnn,Lyon,a,1\nBob,Oslo,b,9\nCy,Bern,c,3\n" + ending
    assert len(parsed(text, like=parsed(KNOWN).schema)) == count


def test_an_empty_line_is_a_new_row_in_a_file_of_one_column():
    assert cells(parsed("x\n1\n\n3\n4\n\n", like=parsed(KNOWN).schema)) == {"x": [1, None, 3, 4]}


@pytest.mark.parametrize("new", ["2,,9,1\n3,,1,1\n", "2,,9\n3,,1\n", ",2,4,9,1\n,3,4,1,1\n", ",,9,\n,,1,\n"])
def test_a_new_file_with_no_header_is_matched_by_position(tmp_path, new):
    training = "".join(f"{n % 3},{n % 5},{1 + n % 2 * 8},{n % 2}\n" for n in range(12))
    model = gx.train(gx.load(saved(tmp_path, training, "train.data")), "c45")
    assert cells(parsed(new, like=model.source))["column3"] == [9, 1]


def test_made_up_names_keep_their_positions():
    assert parsed("1,,9,a\n3,,8,b\n").schema.names == ("column1", "column3", "column4")


@pytest.mark.parametrize("line", ["{label},{x},1.5\n", "{x},1.5,{label}\n"])
def test_a_header_that_does_not_name_the_class(line):
    data = parsed("width,height\n" + "".join(line.format(label=label, x=x % 3) for x, label in enumerate("BBSS")))
    assert cells(data) == {"class": [*"BBSS"], "width": [0, 1, 2, 0], "height": [1.5] * 4}


def test_unquoted_decimal_commas_are_no_unnamed_class():
    with pytest.raises(FileError, match="Line 2 has 3 cells"):
        parsed("who,weight\nAnn,60,5\nAnn,70,2\n")


def test_oranges_prefixes():
    data = parsed("C#len,cD#kind,mS#who,i#n,age\n1.5,1,Ann,4,3\n2.5,2,Bob,2,1\n3.5,3,Ann,4,1\n")
    assert [(own.name, own.kind, own.role) for own in data.schema] == [
        ("len", "numeric", "input"),
        ("kind", "nominal", "class"),
        ("who", "text", "identifier"),
        ("n", "numeric", "ignored"),
        ("age", "numeric", "input"),
    ]
    assert parsed("C#,C#skill,S#1,S#2\n1,2,3,4\n").schema.names == ("C#", "C#skill", "S#1", "S#2")
