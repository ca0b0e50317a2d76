"""The data files of SPSS, Stata and SAS, with their value labels and missing codes."""

import io
import re
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint, stage
from galaxy_gui.core.runtime.stoppable import in_process
from galaxy_gui.core.schema import Kind
from galaxy_gui.core.wording import excerpt, some_of
from galaxy_gui.formats import limits
from galaxy_gui.formats.settings import Request
from galaxy_gui.formats.text import Buffer

if TYPE_CHECKING:
    import pandas as pd

# pyreadstat's reader for each, with the program's name and the file's first bytes.
_PACKAGES = {
    "read_sav": ("SPSS", rb"\$FL[23]@\(#\)"),
    "read_por": ("SPSS", rb".{40}ASCII SPSS PORT FILE"),
    "read_dta": ("Stata", rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[\0\x01]"),
    "read_sas7bdat": ("SAS", rb"\0{12}\xc2\xea\x81\x60"),
    "read_xport": ("SAS", rb"HEADER RECORD\*{7}LIB"),
}
_CELL_BYTES = 40


def package_of(content: Buffer) -> str | None:
    """The name of pyreadstat's function for this file, if it has one."""
    return next((name for name, (_, start) in _PACKAGES.items() if re.match(start, content, re.DOTALL)), None)


def read_statistical(content: Buffer, reader: str, request: Request) -> Dataset:
    import pandas as pd

    from galaxy_gui.formats.typed import read_frame

    options = {"encoding": request.options.encoding} if request.options.encoding and reader != "read_por" else {}
    load = partial(_load, reader, bytes(content), **options)
    # Only when asked to keep SPSS's missing codes does the library say what they are.
    _, about = _in_worker(partial(load, metadataonly=True, **{"user_missing": True} if reader == "read_sav" else {}))
    limits.check_shape(about.number_rows or 0, about.number_columns, cell_bytes=_CELL_BYTES)
    missing = about.missing_ranges
    with stage(0, 0.7):
        frame, about = _in_worker(load)
    columns, partly_labelled = {}, []
    for name, values in frame.items():
        checkpoint()
        if about.readstat_variable_types.get(name) == "float" and values.dtype == np.float64:
            values = _as_shown(values)
        labels = _value_labels(about.variable_value_labels.get(name, {}), missing.get(name, ()))
        seen, expected = set(values.dropna().unique() if labels else ()) - {""}, request.expected(name)
        # A scale that labels only its ends, or an age with a label for 99, is a number.
        is_labelled = 2 * len(seen & labels.keys()) > len(seen) if expected is None else expected.is_coded
        if labels and is_labelled:
            values = _labelled(values, labels, seen, about.variable_measure.get(name) == "ordinal")
        elif expected is None and seen & labels.keys():
            partly_labelled.append(name)
        columns[name] = values
    _remark(missing, partly_labelled, request)
    with stage(0.7, 1):
        return read_frame(pd.DataFrame(columns, copy=False), request)


def _in_worker(load: "partial[tuple[pd.DataFrame, Any] | None]") -> "tuple[pd.DataFrame, Any]":
    """The library cannot be interrupted, and a damaged file can crash it."""
    if (loaded := in_process(load)) is None:
        message = tr(
            "The {program} file is damaged or cut short, or needs another encoding.", program=_PACKAGES[load.args[0]][0]
        )
        raise FileError(message)
    return loaded


def _load(reader: str, content: bytes, **options: Any) -> "tuple[pd.DataFrame, Any] | None":
    import pyreadstat

    try:
        return getattr(pyreadstat, reader)(io.BytesIO(content), **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError):
        return None


def _as_shown(values: "pd.Series") -> "pd.Series":
    """Stata keeps most numbers in four bytes, where 0.1 is 0.100000001. The shortest text gives back what was typed."""
    import pandas as pd
    import pyarrow as pa

    return pd.Series(pa.array(values.to_numpy(np.float32)).cast(pa.string()).cast(pa.float64()).to_numpy())


def _value_labels(labels: dict[Any, str], missing: Any) -> dict[Any, str]:
    """Without those of missing codes. Stata's are letters among numbers."""
    has_numbers = not all(isinstance(code, str) for code in labels)
    return {
        code: label.strip()
        for code, label in labels.items()
        if label.strip()
        and not (has_numbers and isinstance(code, str))
        and not any(span["lo"] <= code <= span["hi"] for span in missing)
    }


def _labelled(values: "pd.Series", labels: dict[Any, str], seen: set[Any], is_ordered: bool) -> "pd.Series":
    """Labels in the order of their codes. A code stands for itself if it has none, and follows one that it shares."""
    import pandas as pd

    codes = sorted(seen | labels.keys(), key=lambda code: (isinstance(code, str), code))
    texts = [labels.get(code) or _code_text(code) for code in codes]
    counts = Counter(texts)
    texts = [text if counts[text] == 1 else f"{text} ({_code_text(c)})" for c, text in zip(codes, texts, strict=True)]
    return pd.Series(pd.Categorical.from_codes(pd.Index(codes).get_indexer(values), texts, is_ordered))


def _code_text(code: Any) -> str:
    return code if isinstance(code, str) else exact_number(float(code))


def _remark(missing: dict[str, Any], partly_labelled: list[str], request: Request) -> None:
    if missing:
        names = some_of(list(missing), excerpt)
        request.note(tr("The codes that the file declares as missing are read so in {names}.", names=names))
    if partly_labelled:
        text = tr(
            "Only a few values have labels in {names}, so all are read as numbers. Check that none means “no answer”.",
            names=some_of(partly_labelled, excerpt),
        )
        request.note(text, request.retyping(tr("Read as labels"), Kind.NOMINAL, *partly_labelled), doubt=True)
