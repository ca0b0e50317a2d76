import pytest

from galaxy_gui import formats
from galaxy_gui.formats.samples import load_sample
from tests.formats.files import assert_same, cells, note_on, parsed, saved

BASKETS = ("CD", "ABC", "D", "ACD", "ABC")
LINES = "".join(",".join(basket) + "\n" for basket in BASKETS)
PAIRS = "".join(f"{number},{item}\n" for number, basket in enumerate(BASKETS) for item in basket)
TICKS = "A,B,C,D\n" + "".join(",".join(str(int(item in basket)) for item in "ABCD") + "\n" for basket in BASKETS)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ragged.csv", LINES),
        ("titled.csv", "# Exported today\n" + LINES),
        ("padded.csv", "Item 1,Item 2,Item 3\nC,D,\nA,B,C\nD,,\nA,C,D\nA,B,C\n"),
        ("counted.csv", "Item(s),Item 1,Item 2,Item 3\n2,C,D,\n3,A,B,C\n1,D,,\n3,A,C,D\n3,A,B,C\n"),
        ("nan.csv", "C,D,nan\nA,B,C\nD,nan,nan\nA,C,D\nA,B,C\n"),
        ("pandas.csv", ",0,1,2\n0,C,D,None\n1,A,B,C\n2,D,None,None\n3,A,C,D\n4,A,B,C\n"),
        ("numbered.csv", "".join(f"T{n}00,{line}\n" for n, line in enumerate(LINES.split()))),
        ("dated.csv", "".join(f"2024-01-0{1 + n // 2},{line}\n" for n, line in enumerate(LINES.split()))),
        ("fenced.csv", "```csv\n" + LINES.replace("\nD\n", "\n# the next day\nD\n") + "```\n"),
        ("quoted.csv", "".join(f'"{line}"\n' for line in LINES.split())),
        ("lists.csv", "TID,Items\n" + "".join(f'{n},"{line}"\n' for n, line in enumerate(LINES.split()))),
        ("spaces.dat", LINES.replace(",", " ").replace("\n", " \n")),
    ],
)
def test_a_basket_a_line(tmp_path, name, text):
    reading = formats.read(saved(tmp_path, text, name))
    assert_same(reading.data, load_sample("baskets"))
    assert reading.settings.layout == "baskets"
    assert note_on(reading.data, "as a basket").fix.reading == {"layout": "table"}


def test_numbered_items_go_in_the_order_of_their_numbers(tmp_path):
    assert formats.read(saved(tmp_path, "1 2 10\n2 10\n1\n", "t.dat")).data.schema.names == ("1", "2", "10")


def test_items_with_spaces_in_their_names(tmp_path):
    path = saved(tmp_path, "whole milk,rye bread\nwhole milk\nsour cream,rye bread,red wine\n")
    assert formats.read(path).data.schema.names == ("red wine", "rye bread", "sour cream", "whole milk")


@pytest.mark.parametrize(
    ("header", "options"), [("Receipt,Item\n", {}), ("trans,items\n", {}), ("a,b\n", {"layout": "pairs"})]
)
def test_pairs(header, options):
    data = parsed(header + PAIRS + "4,A\n", **options)
    assert (data.schema[0].role, data.schema.class_index) == ("identifier", None)
    assert list(cells(data).items())[1:] == list(cells(load_sample("baskets")).items())


@pytest.mark.parametrize("header", ["", "a,b\n"])
def test_pairs_under_any_names_are_offered(header):
    data = parsed(header + PAIRS, **note_on(parsed(header + PAIRS), "may be pairs").fix.reading)
    assert list(cells(data).items())[1:] == list(cells(load_sample("baskets")).items())


def test_new_rows_for_a_model_of_a_table_are_never_baskets():
    known = parsed("A,B,C\nB,C,A\nC,A,B\nA,B,C\n", header=False).schema
    assert cells(parsed(LINES, like=known))["column1"] == [basket[0] for basket in BASKETS]


def test_a_table_whose_last_cells_are_optional_stays_a_table():
    lines = [",".join(f"{column}{row % 7}" for column in "abcd"[: 2 + row % 3]) for row in range(2, 40)]
    assert formats.read_text("# a comment\n" + "\n".join(lines), "t").settings.layout == "table"


def test_a_table_of_ones_and_zeros():
    table = parsed(TICKS)
    assert cells(table) == cells(load_sample("baskets"))
    assert table.schema.target.name == "D"
    assert_same(parsed(TICKS, **note_on(table, "0 or 1").fix.reading), load_sample("baskets"))


@pytest.mark.parametrize(
    "text",
    [
        "x,y,c\n1,2,a\n3,b\n5,6,a\n",
        "a,b,c,d\nx,y,z\nx,z\ny\n",
        "p;q\n4,5;3,0\n2,0;\n3,0;\n",
        'id,who\n1,"Lee, Ann"\n2,"Wu, Bo"\n3,"Lee, Bo, Jr"\n4,Cy\n',
        "id,first,second,third\n1,a,b,\n2,b,,\n3,c,a,b\n4,b,c,\n",
        "1,a,x,NA\n2,b,NA,NA\n3,a,y,p\n4,b,x,q\n",
    ],
)
def test_tables_with_gaps_stay_tables(text):
    assert formats.read_text(text, "t").settings.layout == "table"
