"""The options and limits that clusterers share."""

from collections.abc import Callable
from typing import Annotated, TypeAlias

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Fix, LimitError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.specs.weka_flags import FlagReader

MAX_CLUSTERS = 1000
_SAMPLE = 5000

Seed: TypeAlias = Annotated[
    int, Option(mark("Seed"), mark("The same seed gives the same clusters."), minimum=0, advanced=True)
]
MaxIterations: TypeAlias = Annotated[
    int, Option(mark("Most iterations"), mark("Stop here even if the clusters still change."), minimum=1, advanced=True)
]
COUNT = Option(mark("Clusters"), mark("How many clusters to find."), minimum=1, maximum=MAX_CLUSTERS)
MIN_DEVIATION = Option(
    mark("Least deviation"),
    mark("A number that varies no more than this in a cluster takes its standard deviation in all the rows."),
    minimum=1e-100,
    advanced=True,
)


def or_none(option: str, kind: Callable[[str], float]) -> FlagReader:
    """For a flag of WEKA's whose negative values leave the choice to the method."""
    return lambda text: {option: None if kind(text) < 0 else kind(text)}


def check_rows(title: str, data: Dataset, limit: int) -> None:
    if len(data) > limit:
        message = tr(
            "{title} can take at most {limit} rows of this data, which has {count}. Take a sample, or use k-means.",
            title=title,
            limit=limit,
            count=len(data),
        )
        raise LimitError(message, Fix(tr("Take a sample"), f"sample rows={min(limit, _SAMPLE)}"))
