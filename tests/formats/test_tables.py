"""Finding the table in a text file."""

import contextlib
import csv
import gzip
import io
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from galaxy_gui import formats
from galaxy_gui.core.errors import FileError, GalaxyError
from galaxy_gui.formats import delimited
from tests.formats.files import assert_same, cells, note_on, parsed, saved

CLEAN = "miasto,waga,klasa\nŁódź,60.5,tak\nPoznań,82.1,nie\nŚwinoujście,77,tak\nŁódź,1.25,nie\n"
POLISH = CLEAN.replace(",", ";").replace(".", ",")
FORMS = {
    "decimal comma": POLISH,
    "tabs in a .csv": CLEAN.replace(",", "\t"),
    "double colon": CLEAN.replace(",", "::"),
    "carets": CLEAN.replace(",", "^"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": CLEAN.replace(",", "   "),
    "comma and space": CLEAN.replace(",", ", "),
    "cp1250": POLISH.encode("cp1250"),
    "iso-8859-2": CLEAN.encode("iso-8859-2"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "gzip": gzip.compress(CLEAN.encode()),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "ctrl-z": CLEAN + "\x1a",
    "all quoted": '"' + CLEAN.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "spaces before quotes": CLEAN.replace("tak", ' "tak"').replace("nie", ' "nie"'),
}
SURROUNDED = {
    "sep line": "sep=;\r\n" + POLISH,
    "title": "Wyniki badania\n\n" + POLISH,
    "padded title": "Wyniki;;\n;;\n" + POLISH + ";;\nŹródło: GUS;;\n",
    "title with commas": "Report, made in 2024, by Ann\n\n" + CLEAN,
    "comments": "# made by a, b, c\n# today\n" + CLEAN,
    "inner comment": CLEAN.replace("Świno", "# second day\nŚwino"),
    "blank rows": "\n\n" + CLEAN.replace("nie\n", "nie\n\n"),
    "trailing separator": POLISH.replace("\n", ";\n"),
    "leading column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "units": CLEAN.replace("klasa\n", "klasa\n,[kg],\n"),
    "no units": CLEAN.replace("klasa\n", "klasa\n,-,\n"),
    "total": CLEAN + "Razem,220.85,\n",
    "repeated header": CLEAN.replace("Świno", "miasto,waga,klasa\nŚwino"),
    "quoted lines": "".join(f'"{line}"\n' for line in CLEAN.splitlines()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(tmp_path, form):
    data = formats.read(saved(tmp_path, FORMS[form], "Data.CSV")).data
    assert_same(data, parsed(CLEAN))
    assert (data.name, len(data.notes)) == ("Data", form in ("cp1250", "iso-8859-2"))
    assert cells(data)["waga"] == [60.5, 82.1, 77, 1.25]


@pytest.mark.parametrize("form", SURROUNDED)
def test_what_surrounds_the_table_is_passed_over_with_a_note(form):
    data = parsed(SURROUNDED[form])
    assert_same(data, parsed(CLEAN))
    assert data.notes


def test_what_was_passed_over_can_be_had_back():
    text = SURROUNDED["total"]
    assert cells(parsed(text, **note_on(parsed(text), "Razem").fix.reading))["miasto"][-1] == "Razem"


@pytest.mark.parametrize(
    "text", ["a,b,c\nAnn,,\nBob,3,x\nCid,4,y\n", "a,b,c\n1,2,x\n3,4,y\n5,,\n", "a,b\nx,1\ny,2\nx,\n"]
)
def test_rows_with_gaps_are_not_taken_for_notes(text):
    assert len(parsed(text)) == 3


@pytest.mark.parametrize(
    ("text", "names", "doubt"),
    [
        ("5.1,3,a\n4.9,2,b\n4,2,b\n", ("column1", "column2", "column3"), False),
        ("1955,1956\n242,284\n233,277\n", ("1955", "1956"), True),
        ("0,1,2\n.5,.1,.2\n.6,.3,.1\n", ("0", "1", "2"), True),
        ("sky,play\nsun,no\nsun,yes\n", ("sky", "play"), True),
        ("sun,no\nsun,yes\nrain,no\n", ("column1", "column2"), True),
    ],
)
def test_a_guess_about_the_header_is_named_and_can_be_turned(text, names, doubt):
    data = parsed(text)
    assert (data.schema.names, data.notes[0].doubt) == (names, doubt)
    assert abs(len(parsed(text, **data.notes[0].fix.reading)) - len(data)) == 1


def test_repeated_names_get_a_free_suffix():
    assert parsed("x,x,x_2,,y\n1,2,3,4,5\n").schema.names == ("x", "x_3", "x_2", "column4", "y")


@pytest.mark.parametrize("text", ['"","a","b"\n"1",5,"x"\n"2",6,"x"\n', '"a" "b"\n"1" 5 "x"\n"2" 6 "x"\n'])
def test_row_names_from_r_are_an_identifier(text):
    data = parsed(text)
    assert (cells(data), data.schema[0].role) == ({"id": [1, 2], "a": [5, 6], "b": ["x", "x"]}, "identifier")


@pytest.mark.parametrize(("text", "values"), [("x\n1,5\n2\n", [1.5, 2]), ("x\nAnn Lee\nBo Wu\n", ["Ann Lee", "Bo Wu"])])
def test_one_column(text, values):
    assert cells(parsed(text)) == {"x": values}


@pytest.mark.parametrize(
    "values",
    [[10.5, 24, 39], ["Paris", "New York", "Rome", "Oslo"], ["A very good film", "Bad", "Not so bad, no!", "I slept"]],
)
def test_one_column_is_not_split_at_its_spaces(values):
    lines = (f'"{value}"' if "," in str(value) else str(value) for value in values)
    assert cells(parsed("\n".join(["Two words", *lines]))) == {"Two words": values}


def test_a_short_row_is_padded_and_named():
    data = parsed('a,b,c\n1,"two\nlines",x\n3,y\n5,y,x\n')
    assert cells(data)["c"] == ["x", None, "x"]
    assert note_on(data, "Line 4 is short")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('a,b\n1,"two\nlines"\n3,y,z\n5,y\n', "Line 4 has 3 cells"),
        ("sep=;\na;b\n1;2\n3;4;5\n", "Line 4 has 3 cells"),
        ('a,b,c\n1,x,2\n3,y,"4\n5,z,6\n', "quote on line 3 is never closed"),
        ("\n \n", "empty"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(FileError, match=words):
        parsed(text)


def test_a_stray_quote_that_swallows_rows_is_a_doubt():
    text = 'a,b,c\n1,"x,2\n3,y",4\n5,z,6\n'
    assert len(parsed(text, **note_on(parsed(text), "runs on").fix.reading)) == 3


def test_tab_separated_text_may_have_unpaired_quotes():
    assert cells(parsed('n\ts\n1\t"Free entry\n2\tok\n'))["s"] == ['"Free entry', "ok"]


def test_single_quotes_with_escapes():
    assert cells(parsed("n,s\n1,'it\\'s, so'\n2,'a b'\n3,c\n"))["s"] == ["it's, so", "a b", "c"]


@pytest.mark.parametrize("flags", ["\t\tclass\tmeta", "\t\t\t"])
def test_orange_header(flags):
    data = parsed(f"a\tb\tc\tn\nc\tlow very\\ high\td\ts\n{flags}\n1\tvery high\t1\tx\n2\t?\t0\ty\n")
    assert cells(data) == {"a": [1, 2], "b": ["very high", None], "c": ["1", "0"], "n": ["x", "y"]}
    assert (data.schema["b"].labels, data.schema.target.name) == (("low", "very high"), "c")


@given(st.lists(st.text('ab",\n ', max_size=6).map(lambda text: f"x{text}y"), min_size=1, max_size=12))
def test_blocks_may_be_cut_anywhere(labels):
    text = io.StringIO()
    csv.writer(text).writerows([("n", "s"), *enumerate(labels)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "BLOCK_BYTES", 1)
        # The unpaired inch mark makes the count of quotes misleading.
        data = parsed(text.getvalue().replace("n,s", 'n",s'), separator=",", quote='"', layout="table")
    assert cells(data)["s"] == labels


PIECES = [
    *",,;;\t\n\n\n\r \"'\\|?-#%",
    "1",
    "2,5",
    "0.5",
    "007",
    "1e999",
    "a",
    "é",
    "NA",
    "01/02/2024",
    "c",
    "class",
    "\x01",
    "::",
    "Total",
    "Response",
    "c#x",
]
OPTIONS = {
    "header": st.booleans(),
    "layout": st.sampled_from(["table", "baskets", "pairs"]),
    "like": st.sampled_from([parsed("a,c\n1,x\n").schema, parsed("1,2,a\n3,4,a\n").schema]),
    "first_row": st.integers(1, 3),
}


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.fixed_dictionaries({}, optional=OPTIONS))
def test_any_text_gives_data_or_a_galaxy_error(text, options):
    with contextlib.suppress(GalaxyError):
        data = parsed(text, **options)
        assert len(cells(data))
        for note in data.notes:
            if note.fix:
                parsed(text, **options | dict(note.fix.reading))


@pytest.mark.parametrize("first", ["#ff0000", "@anna", "#N/A"])
def test_rows_of_data_that_start_like_comments_are_kept(first):
    assert cells(parsed(f"{first},1,a\n{first},2,b\nx,3,a\nx,4,b\n"))["column2"] == [1, 2, 3, 4]


def test_an_unquoted_decimal_comma_is_not_silently_taken_for_row_names():
    assert note_on(parsed("weight,k\n60,5,a\n72,5,b\n81,0,a\n"), "one cell more").doubt


@pytest.mark.parametrize(("separator", "label"), [(",", '"a,\nb"'), ("\t", "a"), ("\t", '"a')])
def test_a_file_whose_text_is_let_go_as_it_is_read(tmp_path, monkeypatch, separator, label):
    monkeypatch.setattr("galaxy_gui.formats.text._STEP", 1 << 16)
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 5000)
    lines = [f"n{separator}s", *(f"{n}{separator}{label if n % 1000 == 999 else 'b'}" for n in range(60_000))]
    assert cells(formats.read(saved(tmp_path, "\n".join(lines))).data)["n"] == list(range(60_000))


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "年龄 城市 北京 上海"),
        ("cp950", "年齡 城市 台北 高雄"),
        ("cp932", "年齢 都市 東京 いいえ"),
        ("cp949", "나이 도시 서울 부산"),
        ("cp874", "อายุ เมือง กรุงเทพ เชียงใหม่"),
        ("cp1251", "возраст город Москва Казань"),
        ("cp1252", "age name José Peña"),
        ("cp1253", "ηλικία πόλη Αθήνα Πάτρα"),
        ("cp1254", "yaş şehir İstanbul Diyarbakır"),
        ("cp1255", "גיל עיר חיפה ירושלים"),
        ("cp1256", "العمر المدينة القاهرة دبي"),
        ("cp1257", "amžius miestas Šiauliai Klaipėda"),
        ("cp852", "dochód płeć mężczyzna średnie"),
        ("cp866", "возраст город Москва Казань"),
        ("mac-roman", "âge ville Orléans Besançon"),
    ],
)
def test_a_code_page_is_named_with_its_runner_up(tmp_path, encoding, words):
    first, second, *labels = words.split()
    path = saved(tmp_path, f"{first},{second}\n5,{labels[0]}\n3,{labels[1]}\n9,{labels[0]}\n".encode(encoding))
    reading = formats.read(path)
    assert cells(reading.data) == {first: [5, 3, 9], second: [*labels, labels[0]]}
    other = note_on(reading.data, reading.settings.encoding).fix.reading
    assert cells(formats.read(path, **other).data) != cells(reading.data)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ([r'"say \"hi\" now"', r'"C:\dir\"'], ['say "hi" now', "C:\\dir\\"]),
        ([r'"\"hi\", he said"', r'"a\\b\\"', '"5"" nail"'], ['"hi", he said', "a\\b\\", '5" nail']),
        ([r'"C:\dir\"', r'"{""a"": ""\""""}"', r'"\\host"'], ["C:\\dir\\", r'{"a": "\""}', r"\\host"]),
    ],
)
@pytest.mark.parametrize("before", [0, 20_000])
def test_backslashes_escape_quotes_only_in_a_file_that_needs_them_to(written, meant, before):
    text = "n,t,y\n" + "1,a,u\n" * before + "".join(f'1,{cell},"u"\n' for cell in written)
    assert cells(parsed(text))["t"][before:] == meant


@pytest.mark.parametrize("header", ["", "mpg cyl hp name\n"])
def test_columns_lined_up_with_spaces_and_a_tab(header):
    data = parsed(header + '18.0   4   ?     \t"alfa (sw)"\n19.5   8   130.0\t"gt"\nNA     4   88.00\t"gt"\n')
    assert list(cells(data).values()) == [[18, 19.5, None], [4, 8, 4], [None, 130, 88], ["alfa (sw)", "gt", "gt"]]


def test_a_separator_of_two_letters_among_commas_and_bars(tmp_path):
    titles = ["Toy Story (1995)", "President, The (1995)", "Ace: When Nature Calls", '"Heat', "Up"]
    text = "".join(f"{n}::{title}::Comedy{'|Drama' * (n % 3)}\n" for n, title in enumerate(titles))
    reading = formats.read(saved(tmp_path, text, "movies.dat"))
    assert (reading.settings.separator, cells(reading.data)["column2"]) == ("::", titles)
    assert cells(parsed("std::map,1,a\nstd::set,2,a\n"))["column1"] == ["std::map", "std::set"]


@pytest.mark.parametrize("cell", ["a" * 300_000, '"' + "a" * 300_000 + '"', "a." * 150_000, "ab " * 100_000], ids=len)
def test_a_huge_cell_does_not_hold_up_the_sniffer(cell):
    parsed(CLEAN)
    start = time.process_time()
    data = parsed(f"n,t;x,y\n1,{cell},u\n2,b;c,v\n")
    assert cells(data)["t;x"] == [cell.strip('" '), "b;c"]
    assert time.process_time() - start < 3


def test_tabs_win_over_the_commas_of_prose():
    assert cells(parsed("Well, no.\t0\nGood, and cheap.\t1\nOh, yes.\t1\n"))["column2"] == ["0", "1", "1"]


def test_one_decimal_comma_on_every_line_is_no_separator():
    data = parsed("weight, kg;age;k\n" + "60,5;31;a\n72,5;45;b\n" * 5 + "81,5;50\n")
    assert data.schema.names == ("weight, kg", "age", "k")
