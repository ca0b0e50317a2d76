"""The types of data file, as the file dialogs list them."""

from dataclasses import dataclass

from galaxy_gui.core.i18n import mark


@dataclass(frozen=True)
class Format:
    """An entry of a file dialog. `label` is marked for translation, and `options` are those to write it with."""

    label: str
    extensions: tuple[str, ...]
    options: tuple[tuple[str, str], ...] = ()


_ARFF = Format(mark("ARFF"), (".arff",))
_PARQUET = Format(mark("Parquet"), (".parquet",))
READABLE = (
    _ARFF,
    Format(mark("Text table"), (".csv", ".tsv", ".txt", ".data")),
    Format(mark("Workbook"), (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")),
    _PARQUET,
    Format(mark("Orange table"), (".tab",)),
    Format(mark("Baskets"), (".dat", ".basket")),
    Format(mark("JSON"), (".json", ".jsonl", ".ndjson")),
    Format(mark("SPSS, Stata or SAS"), (".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt")),
    Format(mark("libsvm"), (".libsvm", ".svm", ".svmlight")),
    Format(mark("KEEL"), (".dat",)),
    Format(mark("XRFF"), (".xrff",)),
    Format(mark("C4.5"), (".names", ".data", ".test")),
    Format(mark("Zip or gzip archive"), (".zip", ".gz")),
)
TABLE_FORMATS = (
    Format(mark("CSV"), (".csv",)),
    Format(mark("CSV for Excel with a decimal comma"), (".csv",), (("decimal", ","),)),
    Format(mark("Excel workbook"), (".xlsx",)),
)
WRITABLE = (_ARFF, *TABLE_FORMATS, _PARQUET)
