"""The options that tree learners share."""

from typing import Annotated, TypeAlias

from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option
from galaxy_gui.core.specs.weka_flags import FlagReader, idle, only

Confidence: TypeAlias = Annotated[
    float,
    Option(
        mark("Confidence"),
        mark("Lower values expect more errors of small leaves, and so prune more."),
        above=0,
        maximum=0.5,
        enabled_when={"pruning": ("error-based",)},
    ),
]
MinLeaf: TypeAlias = Annotated[
    int,
    Option(mark("Minimum rows in a leaf"), mark("A test needs two branches with at least this many rows."), minimum=1),
]
MdlCorrection: TypeAlias = Annotated[
    bool,
    Option(
        mark("MDL correction"),
        mark("Lower a numeric attribute's gain by the cost of choosing among its cuts."),
        advanced=True,
    ),
]
MaxDepth: TypeAlias = Annotated[
    int | None,
    Option(mark("Greatest depth"), mark("The most tests from the root to a leaf, or none."), minimum=1, maximum=10**6),
]
Seed: TypeAlias = Annotated[int, Option(mark("Seed"), mark("Settles the random choices."), advanced=True)]
MIN_VARIANCE = Option(
    mark("Least variance to split"),
    mark("For a numeric class: a node with less than this share of the variance of all rows is a leaf."),
    minimum=0,
    advanced=True,
)
RANDOM_TIES = Option(
    mark("Break ties at random"),
    mark("Of equally good attributes, take the one drawn first, not the one that comes first in the data."),
    advanced=True,
)
RANDOM_TREE_FLAGS: dict[str, str | FlagReader] = {
    "-K": lambda text: {"tried": max(int(text), 0) or None},
    "-M": "min_leaf",
    "-V": "min_variance",
    "-S": "seed",
    "-depth": lambda text: {"max_depth": int(text) or None},
    "-N": only(0),
}
# WEKA's -Q only shuffles rows after they are dealt, which changes no tree.
IDLE_SEED = idle(int)
