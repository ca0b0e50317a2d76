"""What the survey leaves out: cells as people write them, itemsets, leave-one-out, and commands from a cold start."""

import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

import galaxy_gui as gx
from benchmarks import inputs, shaped
from benchmarks.harness import Case, Job, Peer, Unavailable
from benchmarks.survey.tables import scratch_path
from galaxy_gui.core.dataset import Dataset

Contest = tuple[Job, Sequence[Peer]]


def _written_cells(form: Callable[[Any], Any], **options: Any) -> Contest:
    path, numbers = scratch_path("cells.csv"), pd.Series(np.random.default_rng(0).integers(10**9, 2 * 10**9, 200_000))
    pd.DataFrame({"cells": form(numbers), "class": numbers % 2}).to_csv(path, index=False)
    return partial(gx.load, path), [Peer("pandas", partial(pd.read_csv, path, **options))]


def _dates(pattern: str) -> Contest:
    def form(seconds: Any) -> Any:
        return pd.to_datetime(seconds, unit="s").dt.strftime(pattern)

    return _written_cells(form, parse_dates=["cells"], date_format=pattern)


def _leave_one_out() -> Contest:
    """The peer only finds each row's nearest other row, and does not scale anew without it."""
    from sklearn.neighbors import KNeighborsClassifier

    data = shaped.plain(10_000)
    x, y = inputs.as_arrays(data)
    peer = Peer("scikit-learn", lambda: KNeighborsClassifier(n_jobs=-1).fit(x, y).kneighbors())
    return partial(gx.evaluate, data, "knn k=5", test="loo"), [peer]


def _itemsets(support: str, make: Callable[[], Dataset]) -> Contest:
    if find_spec("fim") is None:
        raise Unavailable("no pyfim")
    import fim

    data = gx.apply_filters(make(), "discretize")
    codes = np.column_stack(data.columns)
    baskets = [
        row[row >= 0].tolist() for row in np.where(codes < 0, -1, codes * len(data.schema) + range(len(codes.T)))
    ]
    job = partial(gx.associate, data, f"apriori min_support={support} min_confidence=1 max_rules=1 items=all")
    return job, [Peer("pyfim Eclat", partial(fim.eclat, baskets, supp=100 * float(support), report="#"))]


def _command(*words: str) -> Contest:
    path = inputs.as_file(gx.sample("iris"))
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    own = partial(run, [sys.executable, "-m", "galaxy_gui", words[0], path, *words[1:]])
    return own, [Peer("importing pandas", partial(run, [sys.executable, "-c", "import pandas"]))]


def cases() -> Iterator[Case]:
    yield Case("itemsets at 1%, 10,000 labels", partial(_itemsets, "0.01", partial(shaped.many_labels, 20_000)))
    yield Case("itemsets at 1%, 30% missing", partial(_itemsets, "0.01", partial(shaped.gappy, 10_000)))
    yield Case("itemsets at 3%, heavy duplicates", partial(_itemsets, "0.03", partial(shaped.duplicated, 10_000)))
    yield Case("Open csv, 200,000 ISO dates", partial(_dates, "%Y-%m-%d %H:%M:%S"))
    yield Case("Open csv, 200,000 day-first dates", partial(_dates, "%d.%m.%Y %H:%M"))
    yield Case(
        "Open csv, 200,000 grouped numbers",
        partial(_written_cells, lambda cents: (cents / 100).map("{:,.2f}".format), thousands=","),
    )
    yield Case("knn, leave-one-out, 10,000 rows", _leave_one_out)
    yield Case("galaxy info, iris", partial(_command, "info"))
    yield Case("galaxy classify, iris", partial(_command, "classify", "--learner", "c45"))
