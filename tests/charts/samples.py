"""Made-up views of every type, for tests and benchmarks."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from galaxy_gui.core import views
from galaxy_gui.core.views import Axis, Selection

AWKWARD = (
    "<0",
    "a&b",
    "<b>x</b>",
    'say "hi" \\n',
    "=1+1",
    "Zażółć gęślą",
    "две\nстроки",
    "\x01",
    "long " * 40,
    "W" * 90,
)


def pick(*position):
    return Selection(str(position), np.array(position))


def names(stem, count):
    return tuple(f"{stem} {at + 1}" for at in range(count))


def tree_of(parents, seed=0, classes=3, words=("age", "petal_width", "other_payment_plans", "x"), empty=0.15):
    """With no classes, a regression tree."""
    random, parents = np.random.default_rng(seed), np.array(parents)
    count = len(parents)
    is_leaf = np.bincount(parents[1:], minlength=count) == 0
    counts = random.integers(1, 30, (count, max(classes, 1))) ** 2 * (is_leaf & (random.random(count) > empty))[:, None]
    for node in range(count - 1, 0, -1):
        counts[parents[node]] += counts[node]
    answers = counts.argmax(axis=1) if classes else random.normal(20, 5, count)
    class_names = names("class", classes)
    leaves = [class_names[answer] if classes else f"{answer:.2f}" for answer in answers]
    return views.TreeView(
        key="tree",
        title="A tree",
        parents=parents,
        labels=[leaves[node] if is_leaf[node] else words[random.integers(len(words))] for node in range(count)],
        branches=["", *(f"= {words[random.integers(len(words))]}{node}" for node in range(1, count))],
        counts=counts.astype(float),
        answers=answers,
        classes=class_names,
        class_name="kind",
        select=pick,
        explain=lambda node: None,
    )


def tree(nodes=60, seed=0, widest=4, **details):
    random, parents, leaves = np.random.default_rng(seed), [-1], [0]
    while len(parents) < nodes:
        parent, ways = leaves.pop(random.integers(len(leaves))), random.integers(2, widest + 1)
        leaves += range(len(parents), len(parents) + ways)
        parents += [parent] * ways
    return tree_of(parents, seed, **details)


def plot(*layers, x=None, y=None, title="A plot", **details):
    return views.PlotView(
        key="plot", title=title, x=x or Axis("width"), y=y or Axis("height"), layers=layers, **details
    )


def clouds(rows=300, classes=3, seed=0):
    random = np.random.default_rng(seed)
    groups = np.sort(random.integers(0, classes, rows))
    x, y = (random.normal(size=(classes, 2))[groups] * 2 + random.normal(size=(rows, 2))).T.copy()
    return views.Points(x=x, y=y, groups=groups, group_names=names("class", classes), row_ids=np.arange(rows) + 100)


def dated():
    points = clouds(4000)
    return plot(replace(points, x=1.6e9 + 1e7 * points.x), x=Axis("day", dates=True))


def histogram(seed=0, classes=3, bins=14, title="width"):
    heights = np.random.default_rng(seed).integers(0, 40, (classes, bins)) * np.hanning(bins + 2)[1:-1] // 1
    bars = views.Bars(
        centres=np.arange(bins) + 0.5, heights=heights, width=1, names=names("class", classes), select=pick
    )
    return plot(bars, x=Axis(title), y=Axis("Rows"), title=title)


def roc():
    hits, alarms = np.array([0, 20, 32, 38, 40.0]), np.array([0, 3, 12, 30, 60.0])
    x, y = alarms / 60, hits / 40
    threshold = views.Threshold(
        x=x,
        y=y,
        cutoffs=np.array([np.inf, 0.9, 0.6, 0.3, 0.1]),
        true_positives=hits,
        false_positives=alarms,
        positives=40,
        negatives=60,
        positive_name="ill",
        negative_name="healthy",
    )
    axes = {"x": Axis("FP rate", (0, 1)), "y": Axis("TP rate", (0, 1))}
    return plot(views.Line(x=x, y=y, name="ill", colour=0), **axes, square=True, threshold=threshold)


def walk(points=1000):
    y = np.random.default_rng(0).normal(size=points).cumsum()
    return plot(views.Line(x=np.arange(points, dtype=float), y=y, name="walk", colour=0))


def heatmap(classes=3, labels=None):
    labels = labels or names("class", classes)
    values = np.random.default_rng(0).poisson(2 / len(labels) ** 0.5, (len(labels),) * 2) + 40.0 * np.eye(len(labels))
    rows, columns = Axis("Actual", labels=labels), Axis("Predicted", labels=labels)
    return views.HeatmapView(
        key="confusion", title="A matrix", rows=rows, columns=columns, values=values, shading="confusion", select=pick
    )


def grid(plots=6):
    small = tuple(histogram(at, title=name) for at, name in enumerate(names("attribute", plots)))
    return views.PlotGrid(key="histograms", title="All attributes", plots=small)


def scatter_matrix(side=4, rows=150):
    titles = names("attribute", side)
    small = [
        plot(clouds(rows, seed=at), x=Axis(titles[at % side]), y=Axis(titles[at // side])) for at in range(side**2)
    ]
    return views.PlotGrid(key="matrix", title="Scatter matrix", plots=tuple(small), columns=side)


def network(sizes=(4, 3, 3), seed=0, inputs=None):
    random = np.random.default_rng(seed)
    return views.NetworkView(
        key="network",
        title="A network",
        inputs=inputs or names("input", sizes[0]),
        outputs=names("class", sizes[-1]),
        weights=tuple(random.standard_t(4, (after, before)) for before, after in pairwise(sizes)),
        biases=tuple(random.normal(size=size) for size in sizes[1:]),
        row_count=10,
        activate=lambda row: tuple(np.random.default_rng(row).random(size) for size in sizes),
    )


def dendrogram(rows=40, clusters=3, method="ward"):
    from scipy.cluster.hierarchy import linkage

    points = clouds(rows, 4)
    merges = linkage(np.column_stack([points.x, points.y]), method)
    cut = merges[-clusters:, 2][:2].mean()
    return views.DendrogramView(
        key="dendrogram", title="Merges", merges=merges, cut=cut, row_ids=points.row_ids, height_title="Distance"
    )


def graph(rules=30, items=None):
    random, items = np.random.default_rng(0), items or names("item", 16)
    sides = [random.permutation(len(items))[: random.integers(2, 5)].tolist() for _ in range(rules)]
    return views.GraphView(
        key="graph",
        title="Rules",
        items=items,
        conditions=tuple(tuple(side[1:]) for side in sides),
        conclusions=tuple((side[0],) for side in sides),
        sizes=random.uniform(0.1, 0.4, rules),
        size_title="Support",
        shades=random.uniform(1, 3, rules),
        shade_title="Lift",
        describe=lambda rule: f"rule {rule}",
        select=pick,
    )


def bayes_net(count=60, words=None):
    random, words = np.random.default_rng(0), words or names("attribute", count)
    parents = [(count, *random.integers(node, size=1).tolist()) if node else (count,) for node in range(count)]
    return views.BayesNetView(
        key="network",
        title="Network",
        names=(*(words[node % len(words)] for node in range(count)), "class"),
        parents=(*parents, ()),
        explain=lambda node: views.TextView(key="table", title="Table", text=str(node)),
    )


def pixels(picture):
    """A QImage as an array indexed [row, column, channel]."""
    rgb = picture.convertToFormat(picture.Format.Format_RGBA8888)
    return np.frombuffer(rgb.constBits(), np.uint8).reshape(rgb.height(), rgb.width(), 4)[..., :3].astype(int)


EVERY_KIND = {
    "tree": lambda: tree(12, words=AWKWARD),
    "roc": roc,
    "points": lambda: plot(clouds()),
    "cloud": lambda: plot(clouds(5000)),
    "bars": histogram,
    "heatmap": lambda: heatmap(labels=AWKWARD),
    "grid": grid,
    "matrix": lambda: scatter_matrix(3, 40),
    "network": lambda: network((10, 3, 2), inputs=AWKWARD),
    "bayes-net": lambda: bayes_net(12, AWKWARD),
    "dendrogram": dendrogram,
    "graph": lambda: graph(12, AWKWARD),
}
