"""Cobweb: a tree of ever narrower concepts, grown one row at a time."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.cluster.concept_tree import ConceptTree, Utility, first_best
from galaxy_gui.algorithms.cluster.imputed_space import ImputedSpaceModel, TrainingPoints
from galaxy_gui.algorithms.cluster.options import Seed, check_rows
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.clusterer import Clusterer, Partition
from galaxy_gui.core.data.arrays import Codes, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, Page, TableView, TreeView

MAX_ROWS = 20_000
# The automatic cutoff. WEKA's is so low that most rows end up in a leaf of their own.
_CUTOFF_AN_ATTRIBUTE = 0.06


@stored("cluster-concepts")
@dataclass(frozen=True, kw_only=True, eq=False)
class ConceptModel(ImputedSpaceModel):
    """The concepts come before their children, and the clusters are the `ends`, at which training rows stop.

    `sums` has each concept's line, over points of the ground's space that were multiplied by `stretches`.
    """

    parents: Rows
    ends: Rows
    sums: Floats
    stretches: Floats
    acuity: float

    def __post_init__(self) -> None:
        super().__post_init__()
        nodes, shapes = len(self.parents), (self.sums.shape, self.stretches.shape)
        if shapes != ((nodes, Utility(self.schema, self.acuity).width), (len(self.schema),)):
            raise ValueError("concepts that do not fit their attributes")
        if (self.parents >= np.arange(nodes)).any() or (self.parents[1:] < 0).any():
            raise ValueError("concepts that are no tree")
        if not 0 < self.count == len(self.ends) or not np.array_equal(
            np.intersect1d(self.ends, range(nodes)), self.ends
        ):
            raise ValueError("clusters that are no concepts")

    def assign(self, data: Dataset) -> Codes:
        """A row goes down to its best host, until it would do better as a new leaf."""
        utility, found = Utility(self.schema, self.acuity), np.zeros(len(data), np.int64)
        is_end = np.isin(np.arange(len(self.parents)), self.ends)
        leads_on = self._totals(is_end.astype(float)) > 0
        children: list[list[int]] = [[] for _ in self.parents]
        for node, parent in enumerate(self.parents[1:], 1):
            children[parent].append(node)
        # A row may go only where there is a cluster.
        barred = [np.where([*leads_on[hosts], is_end[node]], 0, -np.inf) for node, hosts in enumerate(children)]
        for position, point in enumerate(self.ground.points_with_holes(data).matrix() * self.stretches):
            jobs.checkpoint()
            row, node = utility.line(point), 0
            while hosts := children[node]:
                utilities = utility.of_placing(row, self.sums[hosts], self.sums[node] + row)
                if (best := first_best(utilities + barred[node])) == len(hosts):
                    break
                node = hosts[best]
            found[position] = node
        return np.searchsorted(self.ends, found).astype(np.int32)

    def _totals(self, own: Floats) -> Floats:
        """Each node's own figures with those of all the nodes below it, in place."""
        for node in range(len(own) - 1, 0, -1):
            own[self.parents[node]] += own[node]
        return own

    @property
    def _labels(self) -> list[str]:
        """Concepts that are no cluster go by WEKA's numbers."""
        names = dict(zip(self.ends.tolist(), self.names, strict=True))
        return [names.get(node) or tr("node {number}", number=node) for node in range(len(self.parents))]

    def pages(self, data: Dataset) -> tuple[Page, ...]:
        return (Page(key="tree", title=tr("Tree"), build=lambda: (self._tree(data),)),)

    def _tree(self, data: Dataset) -> TreeView:
        target = data.schema.target if data.schema.has_classes else None
        classes = (*target.labels, "?") if target else (tr("Rows"),)
        codes = data.target if target else np.zeros(len(data), np.int32)
        counts = np.zeros((len(self.parents), len(classes)))
        np.add.at(counts, (self.ends[self.assign(data)], codes), 1)
        counts = counts[:, :-1] if target and not counts[:, -1].any() else counts
        self._totals(counts)
        return TreeView(
            key="tree",
            title=tr("The tree of concepts"),
            parents=self.parents,
            labels=self._labels,
            branches=[""] * len(counts),
            counts=counts,
            answers=counts.argmax(axis=1),
            classes=classes[: counts.shape[1]],
            class_name=target.name if target else tr("Cluster"),
        )

    def tables(self) -> tuple[TableView, ...]:
        columns = (
            Column(tr("Node"), np.arange(len(self.parents))),
            Column(tr("Name"), self._labels),
            Column(tr("Parent"), ["", *map(str, self.parents[1:])], is_text=False),
            Column(tr("Rows"), self.sums[:, 0].astype(np.int64)),
        )
        caption = tr("These are the rows as they were placed while the tree grew. The finished tree may move some.")
        return (TableView(key="concepts", title=tr("Concepts"), caption=caption, columns=columns),)


@dataclass(frozen=True, kw_only=True)
class Cobweb(Clusterer):
    name = "cobweb"
    title = mark("Cobweb")
    summary = mark("Grows a tree of clusters one row at a time, placing each where the category utility is highest.")
    keywords = ("classit", "incremental", "conceptual", "category utility")
    weka = (
        WekaName(
            "weka.clusterers.Cobweb",
            defaults={"acuity": 1.0, "cutoff": 0.0028209479177387815, "standardize": False},
            values={"-A": "acuity", "-C": "cutoff", "-S": "seed"},
            switches={"-save-data": {}},
        ),
    )
    paper = (
        "Fisher (1987). Knowledge acquisition via incremental conceptual clustering. Machine Learning 2(2), 139-172. "
        "Gennari, Langley and Fisher (1990). Models of incremental concept formation. Artificial Intelligence 40."
    )
    capabilities = Capabilities(needs_inputs=True, row_weights=False)
    rank = 80

    acuity: Annotated[
        float,
        Option(mark("Acuity"), mark("No cluster's standard deviation counts as less than this."), minimum=1e-100),
    ] = 0.25
    cutoff: Annotated[
        float | None,
        Option(
            mark("Cutoff"),
            mark("A node keeps its children only if their category utility reaches this. More gives a smaller tree."),
            automatic=True,
            above=0,
        ),
    ] = None
    standardize: Annotated[
        bool,
        Option(mark("Standardize"), mark("Measure each number in standard deviations, and not in its own units.")),
    ] = True
    seed: Seed = 42

    def _check_inputs(self, data: Dataset) -> None:
        check_rows(tr(self.title), data, MAX_ROWS)
        super()._check_inputs(data)

    def _fit(self, data: Dataset) -> Partition:
        training, utility = TrainingPoints.of(data), Utility(data.schema, self.acuity)
        memory.require(32 * len(data) * utility.width)
        space, deviations = training.space, training.points.matrix().std(axis=0)
        stretches = 1 / np.where(deviations > 0, deviations, 1) if self.standardize else space.highs - space.lows
        stretches = np.where(space.is_label, 1, stretches.clip(max=1e100))
        points = space.points(data).matrix(JavaRandom(self.seed).shuffled(np.arange(len(data)))) * stretches
        cutoff = self.cutoff or _CUTOFF_AN_ATTRIBUTE * len(data.schema)
        tree = ConceptTree(utility, cutoff, utility.line(points[0]))
        for position, point in enumerate(points[1:]):
            jobs.checkpoint(0.8 * position / len(points))
            tree.add(utility.line(point))
        concepts, parents = zip(*tree.root.walk(), strict=True)
        model = ConceptModel(
            schema=data.schema,
            count=len(concepts),
            ends=np.arange(len(concepts)),
            ground=training.ground,
            parents=np.array(parents, np.int64),
            sums=np.array([concept.sums for concept in concepts]),
            stretches=stretches,
            acuity=self.acuity,
        )
        ends, labels = np.unique(model.assign(data), return_inverse=True)
        model = replace(model, count=len(ends), ends=ends.astype(np.int64))
        text = tr("Some rows had two equally good places. WEKA lets rounding choose, so its tree may differ.")
        notes = [Note(text)] * (tree.had_ties and not self.standardize)
        if len(concepts) == 1 < len(data):
            notes.append(Note(tr("No split reached the cutoff of {cutoff}. Try a lower one.", cutoff=f"{cutoff:.3g}")))
        facts = {"nodes": len(concepts), "merges": tree.merges, "splits": tree.splits}
        # The tree passes over missing values, so the note that they were filled in would be untrue.
        return replace(training, notes=()).partition(model, labels.astype(np.int32), notes=notes, facts=facts)
