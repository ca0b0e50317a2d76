"""Charts of nodes and edges."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.views.base import Selection, View
from galaxy_gui.core.views.working import Working


@dataclass(frozen=True, kw_only=True, eq=False)
class TreeView(View):
    """One entry a node. Node 0 is the root, a parent comes before its children, and siblings are in order.

    `labels` has an inner node's attribute or a leaf's answer; `branches` the test on the edge into the
    node ("<= 2.5", "= sunny"). `counts` is the weight of each class, and `answers` each node's class. A
    regression tree has no `classes`, one column of `counts`, and each node's mean in `answers`.
    """

    parents: Array
    labels: Sequence[str]
    branches: Sequence[str]
    counts: Floats
    answers: Array
    classes: tuple[str, ...]
    class_name: str
    select: Callable[[int], Selection] | None = None
    explain: Callable[[int], Working] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class NetworkView(View):
    """`weights[l]` is indexed [unit of layer l + 1, unit of layer l]; `biases[l]` belongs to layer l + 1.

    `activate` gives every layer's outputs, the inputs first, for one of the `row_count` training rows.
    """

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]
    row_count: int = 0
    activate: Callable[[int], tuple[Floats, ...]] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class BayesNetView(View):
    """One entry a node, and the class last. `explain` gives a node's probability table."""

    names: tuple[str, ...]
    parents: tuple[tuple[int, ...], ...]
    explain: Callable[[int], View]


@dataclass(frozen=True, kw_only=True, eq=False)
class DendrogramView(View):
    """`merges` is a scipy linkage matrix, and `cut` the height at which it falls into the clusters."""

    merges: Floats
    cut: float
    row_ids: Rows
    height_title: str
    leaf_names: Sequence[str] = ()
    cluster_names: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False)
class GraphView(View):
    """Items joined through rules: each rule has the positions in `items` of its two sides."""

    items: tuple[str, ...]
    conditions: tuple[tuple[int, ...], ...]
    conclusions: tuple[tuple[int, ...], ...]
    sizes: Floats
    size_title: str
    shades: Floats
    shade_title: str
    describe: Callable[[int], str]
    select: Callable[[int], Selection] | None = None
