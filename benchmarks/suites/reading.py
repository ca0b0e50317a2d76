"""Opening files."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from benchmarks import inputs, weka_peer
from benchmarks.harness import Case, Job, Peer
from galaxy_gui import formats
from galaxy_gui.core.dataset import Dataset


def _arff(data: Dataset, floor: float | None = None) -> tuple[Job, Sequence[Peer]]:
    path = inputs.as_file(data)
    return partial(formats.read, path), [Peer("WEKA", partial(weka_peer.read, path), floor)]


def _csv(data: Dataset, floor: float | None = None) -> tuple[Job, Sequence[Peer]]:
    path = inputs.as_file(data, "csv")
    return partial(formats.read, path), [Peer("pandas", partial(pd.read_csv, path), floor)]


def cases() -> Iterator[Case]:
    yield Case("Open ARFF, synth 1,000,000", lambda: _arff(inputs.synth(1_000_000), floor=3))
    yield Case("Open CSV, synth 1,000,000", lambda: _csv(inputs.synth(1_000_000), floor=0.5))
    yield Case("Open ARFF, flights", lambda: _arff(inputs.flights()))
    yield Case("Open CSV, flights", lambda: _csv(inputs.flights()))
