import contextlib
import gzip
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from galaxy_gui import formats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError, GalaxyError
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.formats.arff import reader
from galaxy_gui.formats.arff.java_dates import DatePattern
from tests.formats.files import assert_same, cells, parsed, saved

HEAD = "@relation r\n@attribute x numeric\n@attribute c {b,a,'?','x y'}\n@data\n"
FULL = r"""% a comment
@RELATION 'every thing'
@Attribute "a b" REAL [0, 10]
@attribute c{z, 'it\'s', Z} % order and case are kept
@attribute s string
@attribute d date "dd/MM/yyyy HH:mm"
@DATA
1.5,,z	"two\nlines, 100%"  '31/12/1999 23:59'

?, 'it\'s', '?', ? {2.5} % weighted
{1 Z, 2 word}
{0 1e3}, {0.5}
"""


@pytest.fixture(params=["general", "fast"])
def either_path(request, monkeypatch):
    if request.param == "fast":
        monkeypatch.setattr(reader, "FAST_PATH_BYTES", 0)
        monkeypatch.setattr(reader, "BLOCK_BYTES", 1)


def test_every_part_of_the_format(either_path):
    data = parsed(FULL)
    assert cells(data) == {
        "a b": [1.5, None, 0, 1000],
        "c": ["z", "it's", "Z", "z"],
        "s": ["two\nlines, 100%", "?", "word", ""],
        "d": ["1999-12-31 23:59:00", None, "1970-01-01", "1970-01-01"],
    }
    assert data.schema["c"].labels == ("z", "it's", "Z")
    assert data.weights.tolist() == [1, 2.5, 1, 0.5]


def test_a_quoted_question_mark_is_a_label(either_path):
    assert cells(parsed(HEAD + "1,?\n ?, '?'\r\n3,'x y'\n%4,a\n")) == {"x": [1, None, 3], "c": [None, "?", "x y"]}


def test_weights_after_plain_rows(either_path):
    assert parsed(HEAD + "1,a,{2}\n2,b, { 0.5 }\n3,a\n").weights.tolist() == [2, 0.5, 1]


def test_the_class_is_the_last_attribute_that_is_not_a_string():
    data = parsed("@relation r\n@attribute c {0,1}\n@attribute s string\n@data\n")
    assert (data.schema.target.name, len(data)) == ("c", 0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEAD + "1,a\n2,a,3\n", "Line 6: the number of values is 3"),
        (HEAD + "1\n", "Line 5: the number of values is 1"),
        (HEAD + "1,a\n\n1,A\n", "Line 7: “A” is not a label of “c”. Did you mean “a”"),
        (HEAD + "1_0,a\n", "Line 5: “1_0” in “x” is not a number"),
        (HEAD + "{2 a}\n", "Line 5: “2” is repeated or is no"),
        (HEAD + "1,a,{-1}\n", "Line 5: the weight"),
        ("@relation r\n@attribute bag relational\n", "Line 2: “bag” is relational"),
        ("@relation r\n@attribute x numerc\n", "Did you mean “numeric”"),
        ("@relation r\n@attribute x {a,b\n", "no closing brace"),
        ("@relation r\n@attribute x date\n@data\n2020-02-30T00:00:00\n", "Line 4: .* is not a date"),
        ("@relation r\n@attribute x real\n", "no @data"),
    ],
)
def test_a_fault_is_named_with_its_line(either_path, text, words):
    with pytest.raises(FileError, match=words):
        parsed(text)


@pytest.mark.parametrize(
    ("pattern", "text", "seconds"),
    [
        ("yyyyMMddHHmmss", "19700102000001", 86_401),
        ("d MMM yy h:mm a", "1 Jan 70 12:30 AM", 1800),
        ("EEE, MMMM d, yyyy 'at' K a", "Thu, January 1, 1970 at 1 PM", 13 * 3600),
        ("yyyy-MM-dd'T'HH:mm:ss.SSSXXX", "1970-01-01T00:00:00.250-01:30", 5400.25),
        ("yyyy-DDD", "1970-032", 31 * 86_400),
    ],
)
def test_java_date_patterns(pattern, text, seconds):
    assert DatePattern(pattern).seconds(text) == seconds


@pytest.mark.parametrize(
    ("pattern", "rows", "seconds"),
    [
        ("yyyy-MM-dd", "1970-01-02| ?|'1969-12-31'", [86_400, None, -86_400]),
        ("yyyy-MM-dd", "1970-01-02|1970-1-3|1970-01-04T12:00", [86_400, 2 * 86_400, 3 * 86_400]),
        ("yyyy-MM-dd HH:mm", "'1970-01-01 01:01'|\"2000-02-29 00:00\"", [3660, 951_782_400]),
        ("yyyy-MM-dd'T'HH:mm:ss.SSS", "1970-01-01T00:00:01.050|9999-12-31T23:59:59.999", [1.05, 253_402_300_799.999]),
        # Java reads a count of milliseconds where ISO 8601 has a fraction.
        ("yyyy-MM-dd'T'HH:mm:ss.SSS", "1970-01-01T00:00:01.5", [1.005]),
        ("yyyy-dd-MM", "1970-02-01", [86_400]),
        ("yyyy-MM-dd", "?", [None]),
    ],
)
def test_columns_of_dates(either_path, pattern, rows, seconds):
    data = parsed(f'@relation r\n@attribute d date "{pattern}"\n@data\n' + rows.replace("|", "\n"))
    np.testing.assert_array_equal(data.column("d"), np.array(seconds, float))


@pytest.mark.parametrize("step", [86_400, 3661, 0.125])
def test_a_long_column_of_dates_comes_back_as_it_was_saved(tmp_path, step):
    seconds = np.append(np.arange(-40_000, 40_000) * step, np.nan)
    formats.write(Dataset.of([(Attribute("d", Kind.DATE), seconds)]), tmp_path / "d.arff")
    np.testing.assert_array_equal(formats.read(tmp_path / "d.arff").data.column("d"), seconds)


@pytest.mark.parametrize("row", ["'2001-02-29 10:00'", "'2001-02-01 24:00'", "2001-02-01 10:00", "'0000-01-01 00:00'"])
def test_a_bad_date_among_good_ones_is_refused(either_path, row):
    with pytest.raises(FileError, match=r"[Ll]ine 5"):
        parsed(f"@relation r\n@attribute d date 'yyyy-MM-dd HH:mm'\n@data\n'2001-02-01 10:00'\n{row}\n")


@pytest.mark.parametrize("pack", [lambda text: text.encode("utf-8-sig"), lambda text: gzip.compress(text.encode())])
def test_content_decides_whatever_the_name(tmp_path, pack):
    assert_same(formats.read(saved(tmp_path, pack(FULL.replace("\n", "\r\n")), "x.TXT")).data, parsed(FULL))


_SPARSE_CELLS = st.sampled_from(
    ["0 1.5", "0 ?", "0 '2'", "0 1f", "0 b", "1 a", "1 '?'", "1 ?", "1 'x y'", "1 z", "2 word", "2 'a,1", "2 ?", "3 1"]
)


@given(st.lists(st.lists(_SPARSE_CELLS, max_size=3), max_size=4), st.sampled_from([",", ", "]), st.booleans())
def test_both_paths_agree_on_sparse_rows(rows, comma, crlf):
    lines = ["{" + comma.join(sorted(row)) + "}" for row in rows]
    text = HEAD.replace("@data", "@attribute s string\n@data") + ("\r\n" if crlf else "\n\n").join(lines)

    def outcome():
        try:
            return cells(parsed(text))
        except GalaxyError as error:
            return str(error)

    general = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "FAST_PATH_BYTES", 0)
        assert outcome() == general


def test_sparse_rows_as_weka_writes_them_need_no_tokenizer(monkeypatch):
    monkeypatch.setattr(reader, "FAST_PATH_BYTES", 0)
    monkeypatch.delattr(reader.RowReader, "any_rows")
    data = parsed(HEAD + "{0 1.5,1 a}\n{}\n\n{0 ?, 1 ?}\r\n{1 '?'}")
    assert cells(data) == {"x": [1.5, 0, None, 0], "c": ["a", "b", None, "?"]}


def test_both_paths_agree_on_classic_files(shared, monkeypatch):
    for name in ("anneal", "credit-g", "soybean", "labor", "ReutersCorn-test"):
        general = formats.read(shared / "data" / "arff" / f"{name}.arff").data
        with monkeypatch.context() as patch:
            patch.setattr(reader, "FAST_PATH_BYTES", 0)
            patch.setattr(reader, "BLOCK_BYTES", 20_000)
            patch.setattr(reader, "_SMALLEST_BLOCK", 3000)
            assert_same(formats.read(shared / "data" / "arff" / f"{name}.arff").data, general)


def test_a_sample_opens_without_the_heavy_libraries():
    code = (
        "import sys; from galaxy_gui.formats.samples import load_sample; load_sample('credit-g');"
        "print({'pandas', 'pyarrow', 'numba'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.integers(0, len(FULL)), st.integers(0, 4), st.text("{}'\"\\%?, \n\r\0@é²0a-", max_size=3)))
)
def test_a_damaged_file_raises_only_galaxy_errors(edits):
    text = FULL
    for start, length, inserted in edits[:3]:
        text = text[:start] + inserted + text[start + length :]
    with contextlib.suppress(GalaxyError):
        assert len(cells(parsed(text)))


@pytest.mark.parametrize("quote", "'\"")
def test_commas_inside_quotes_need_no_tokenizer(monkeypatch, quote):
    monkeypatch.setattr(reader, "FAST_PATH_BYTES", 0)
    monkeypatch.delattr(reader.RowReader, "any_rows")
    text = "@relation r\n@attribute s string\n@attribute x real\n@data\n'a, b',1\n'\\',',?\n?,3\n".replace("'", quote)
    assert cells(parsed(text)) == {"s": ["a, b", quote + ",", None], "x": [1, None, 3]}
