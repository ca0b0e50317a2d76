"""What is no table is refused by the name of its format, and a table that only resembles it opens."""

import bz2
import gzip
import io
import lzma
import pickle
import sqlite3
import tarfile

import numpy as np
import pandas as pd
import pytest
import scipy.io

import galaxy_gui as gx
from galaxy_gui import formats
from galaxy_gui.core.errors import FileError
from tests.formats.files import saved
from tests.formats.zips import zipped


def written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def tar(file):
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))


def database():
    connection = sqlite3.connect(":memory:")
    connection.execute("create table t (a)")
    content = connection.serialize()
    connection.close()
    return content


OTHERS = [
    ("PDF", b"%PDF-1.7\n1 0 obj\n"),
    ("Word", zipped({"[Content_Types].xml": "", "word/document.xml": "<w/>"})),
    ("Word", b"\xd0\xcf\x11\xe0" + "WordDocument\0".encode("utf-16-le")),
    ("image", b"\xff\xd8\xff\xe0\0\x10JFIF"),
    ("image", b'<?xml version="1.0"?>\n<svg width="1"/>'),
    ("SQLite", database()),
    ("pickle", pickle.dumps({"a": [1]})),
    ("pickle", pickle.dumps({"a": [1]}, 0)),
    ("R data", gzip.compress(b"RDX3\nX\n\0\0\0\3")),
    ("HDF5", b"\x89HDF\r\n\x1a\n"),
    ("MATLAB", written(lambda file: scipy.io.savemat(file, {"a": [1]}))),
    ("NumPy", written(lambda file: np.savez(file, a=[1]))),
    ("Feather", written(pd.DataFrame({"a": [1]}).to_feather)),
    ("7z", b"7z\xbc\xaf\x27\x1c"),
    ("RAR", b"Rar!\x1a\x07\0"),
    ("tar", written(tar)),
    ("bzip2", bz2.compress(b"a,b\n")),
    ("xz", lzma.compress(b"a,b\n")),
    ("HTML", "<!-- saved -->\n<!DOCTYPE html>\n<p>a,b".encode("utf-16")),
    ("XML", b"<rows>\n<row a='1'/>\n</rows>"),
    ("XML", b"<dataset><record>1</record></dataset>"),
    ("notebook", b'{"cells": [{"cell_type": "code"}], "nbformat": 4}'),
    ("binary", np.random.default_rng(0).bytes(100_000)),
    ("binary", np.arange(1000.0).tobytes()),
    ("no table, only “a.png”", zipped({"a.png": b"\x89PNG", "readme": "Pictures"})),
    ("“a.pdf”: It is a PDF", zipped({"a.pdf": b"%PDF-1.7"})),
    ("packed as zip", zipped({"a.zip": zipped({"a.csv": "a,b"})})),
]


@pytest.mark.parametrize(("words", "content"), OTHERS, ids=[words for words, _ in OTHERS])
def test_the_refusal_names_the_format(tmp_path, monkeypatch, words, content):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileError, match=words):
        formats.read(saved(tmp_path, content).name)


def test_a_model_is_no_data(tmp_path):
    gx.train(gx.sample("iris"), "ZeroR").save(tmp_path / "m.gxmodel")
    with pytest.raises(FileError, match="Galaxy model"):
        formats.read(tmp_path / "m.gxmodel")


@pytest.mark.parametrize(
    "header", ["BMI,x", "MZ,x", "ID3,x", "<DATE>\t<OPEN>", "<table>,x", "[id],[name]", "[1],[2]", "{a},b", "7 12:30"]
)
def test_a_table_that_starts_like_another_format(tmp_path, header):
    row = "1 13:45" if " " in header else "1\t2" if "\t" in header else "1,2"
    data = formats.read(saved(tmp_path, f"{header}\n{row}\n{row}\n", "a.txt"), header=True).data
    assert data.schema.names[0] == header.replace(",", " ").split()[0]
