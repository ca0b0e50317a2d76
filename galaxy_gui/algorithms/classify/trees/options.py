"""The options that C4.5 and PART share."""

from typing import Annotated, TypeAlias

from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option
from galaxy_gui.core.specs.weka_flags import idle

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
# WEKA's -Q only shuffles rows after they are dealt, which changes no tree.
IDLE_SEED = idle(int)
