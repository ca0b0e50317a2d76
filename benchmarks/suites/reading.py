"""Opening files. The survey has every format on every shape."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks import inputs, shaped, weka_peer
from benchmarks.harness import Case, Job, Peer
from benchmarks.survey.tables import scratch_path
from galaxy_gui import formats
from galaxy_gui.core.dataset import Dataset

Contest = tuple[Job, Sequence[Peer]]


def _arff(data: Dataset, floor: float | None = None) -> Contest:
    path = inputs.as_file(data)
    return partial(formats.read, path), [Peer("WEKA", partial(weka_peer.read, path), floor)]


def _csv(path: Path, floor: float | None = None, **options: Any) -> Contest:
    read = partial(pd.read_csv, path, **options)
    peers = [Peer("pandas", read, floor), Peer("pandas with pyarrow", partial(read, engine="pyarrow"))]
    return partial(formats.read, path), peers


def _decimal_commas(data: Dataset) -> Contest:
    """pandas is told the separator and the mark, which Galaxy has to find."""
    path = scratch_path("commas.csv")
    data.to_pandas().to_csv(path, sep=";", decimal=",", na_rep="NA", index=False)
    return _csv(path, sep=";", decimal=",")


def cases() -> Iterator[Case]:
    as_csv = partial(inputs.as_file, extension="csv")
    yield Case("Open ARFF, synth 1,000,000", lambda: _arff(inputs.synth(1_000_000), floor=3))
    yield Case("Open CSV, synth 1,000,000", lambda: _csv(as_csv(inputs.synth(1_000_000)), floor=0.6))
    yield Case("Open ARFF, flights", lambda: _arff(inputs.flights()))
    yield Case("Open CSV, flights", lambda: _csv(as_csv(inputs.flights())))
    yield Case("Open CSV, 200 by 5,000", lambda: _csv(as_csv(shaped.plain(200, 5000))))
    yield Case("Open CSV, decimal commas and NA", lambda: _decimal_commas(shaped.gappy(100_000)))
