"""A Bayesian network as text, as a diagram with its tables, and as a row's working."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.bayes_net.network import Network, filled_codes
from galaxy_gui.algorithms.classify.bayes_net.scoring import Score, combined, table_scores
from galaxy_gui.algorithms.classify.naive_bayes import working
from galaxy_gui.core.data.arrays import Codes
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import BayesNetView, Column, OnDemand, TableView, View, Working, WorkingStep
from galaxy_gui.core.wording import aligned, label_test, sentences

_MOST_NODES, _MOST_LABEL_COLUMNS = 150, 100
_SCORE_NAMES: dict[Score, str] = {"bayes": "Bayes", "bdeu": "BDeu", "mdl": "MDL", "entropy": "ENTROPY", "aic": "AIC"}


def log_scores(network: Network) -> dict[str, float]:
    """The whole network's scores as WEKA prints them, which is from the smoothed counts."""
    from scipy.special import gammaln

    totals = dict.fromkeys(_SCORE_NAMES.values(), 0.0)
    for table in network.tables:
        counts, prior, lines = table.counts.T, table.laplace, np.array(table.counts.shape[1:])
        for score, name in _SCORE_NAMES.items():
            if score not in ("bayes", "bdeu"):
                totals[name] += table_scores(counts + prior, lines, score, network.row_count)[0]
            elif prior:
                totals[name] += table_scores(counts, lines, "bayes", network.row_count, prior)[0]
            else:
                totals[name] = np.nan
        if prior:
            size = counts.shape[1]
            own = size * gammaln(prior) - gammaln(size * prior)
            totals["BDeu"] += lines[0] * own - counts.size * gammaln(1 / counts.size) + lines[0] * gammaln(1 / lines[0])
    return {name: float(total) for name, total in totals.items() if np.isfinite(total)}


def text(network: Network) -> str:
    names = [node.name for node in network.nodes]
    rows = [[tr("Node"), tr("Labels"), tr("Parents")]]
    for name, size, parents in zip(names, network.sizes.tolist(), network.parents, strict=True):
        rows.append([name, str(size), ", ".join(names[parent] for parent in parents)])
    scores = [[tr("Log score, {name}", name=name), f"{value:.4f}"] for name, value in log_scores(network).items()]
    return "\n\n".join([tr("Bayesian network"), aligned(rows, flush_left=(0, 2)), aligned(scores)])


def views(network: Network) -> tuple[View, ...]:
    target = len(network.nodes) - 1
    shown = [*range(min(target, _MOST_NODES)), target]
    places = {node: place for place, node in enumerate(shown)}
    diagram = BayesNetView(
        key="network",
        title=tr("Bayesian network"),
        caption=sentences(
            tr("An arrow goes from a parent to a node whose probabilities depend on it."),
            showing.shown_part(_MOST_NODES, target, tr("The first {shown} of {total} attributes are shown.")),
        ),
        names=tuple(network.nodes[node].name for node in shown),
        parents=tuple(tuple(places[each] for each in network.parents[node] if each in places) for node in shown),
        explain=lambda place: node_table(network, shown[place]),
    )
    return diagram, _all_tables(network)


def _parent_labels(network: Network, node: int, line: int) -> list[str]:
    parents = list(network.parents[node])
    codes = np.unravel_index(line, network.sizes[parents].tolist()) if parents else ()
    return [network.nodes[parent].labels[code] for parent, code in zip(parents, codes, strict=True)]


def _condition(network: Network, node: int, line: int) -> str:
    names = (network.nodes[parent].name for parent in network.parents[node])
    return ", ".join(map(label_test, names, _parent_labels(network, node, line)))


def _given(event: str, conditions: Sequence[str]) -> str:
    return f"P({event} | {', '.join(conditions)})" if conditions else f"P({event})"


def node_table(network: Network, node: int) -> TableView:
    """A line for each combination of the parents' labels, and a column for each of the node's own."""
    attribute, table = network.nodes[node], network.tables[node]
    names, lines = [network.nodes[parent].name for parent in network.parents[node]], table.counts.shape[1]

    def label(place: int, line: int) -> str:
        return _parent_labels(network, node, line)[place]

    labels = attribute.labels[:_MOST_LABEL_COLUMNS]
    return TableView(
        key="table",
        title=_given(attribute.name, names),
        caption=sentences(
            tr("Each line gives the probabilities of “{name}”.", name=attribute.name),
            showing.shown_part(
                len(labels), len(attribute.labels), tr("The first {shown} of {total} labels are shown.")
            ),
        ),
        columns=(
            *(Column(name, OnDemand(lines, partial(label, place)), is_text=True) for place, name in enumerate(names)),
            *(Column(f"P({name})", shares, ".3f") for name, shares in zip(labels, table.probabilities, strict=False)),
            Column(tr("Rows"), table.counts.sum(axis=0)),
        ),
    )


def _all_tables(network: Network) -> TableView:
    starts = np.cumsum([0, *(table.counts.size for table in network.tables)])

    def text(part: int, cell: int) -> str:
        node = int(starts.searchsorted(cell, "right")) - 1
        line, code = divmod(cell - int(starts[node]), int(network.sizes[node]))
        return (network.nodes[node].name, network.nodes[node].labels[code], _condition(network, node, line))[part]

    headings = tr("Attribute"), tr("Value"), tr("Given")
    return TableView(
        key="probabilities",
        title=tr("Probability tables"),
        columns=(
            *(
                Column(name, OnDemand(int(starts[-1]), partial(text, part)), is_text=True)
                for part, name in enumerate(headings)
            ),
            Column(tr("Rows"), np.concatenate([table.counts.T.ravel() for table in network.tables])),
            Column(tr("Probability"), np.concatenate([table.probabilities.T.ravel() for table in network.tables])),
        ),
    )


def model_working(network: Network) -> Working:
    target, steps = len(network.nodes) - 1, []
    for node in [target, *range(min(target, showing.MOST_STEPS))]:
        table = node_table(network, node)
        example, _ = _factor(network, np.zeros((target + 1, 1), np.int32), node)
        views = (replace(table, title=""),) if len(table) <= showing.MOST_LINES else ()
        steps.append(WorkingStep(table.title, formulas=(example,), views=views))
    caption = sentences(
        tr("Each node's labels are counted among the rows that share its parents' labels. One entry is worked out."),
        showing.shown_part(showing.MOST_STEPS, target, tr("The first {shown} of {total} attributes are shown.")),
    )
    title = tr("What the network counted")
    return Working(key="working", title=title, caption=caption, steps=tuple(steps), answer=tuple(network.prior))


def row_working(network: Network, row: Dataset) -> Working:
    row, target = row.take([0]), network.schema.target
    product, codes = network.product(row), filled_codes(row, network.positions, network.modes)
    scores = product.shares(network.prior)[0]
    steps = []
    for code in working.likeliest(scores):
        codes[-1] = code
        lines, factors = zip(*(_factor(network, codes, node) for node in _shown_factors(network)), strict=True)
        formulas = (*showing.bounded(lines, len(network.factors) + 1), working.multiplication(factors, product, code))
        steps.append(WorkingStep(label_test(target.name, target.labels[code]), formulas=formulas))
    has_gaps = (row.block(network.positions[:-1]) < 0).any()
    caption = sentences(
        tr("For each class, its prior is multiplied by one entry from the table of each node that depends on it."),
        tr("A missing value counts as the attribute's commonest label.") if has_gaps else "",
        showing.shown_part(len(steps), len(scores), tr("The likeliest {shown} of {total} classes are shown.")),
    )
    steps.append(working.answer_step(target, product, scores))
    return Working(
        key="row", title=tr("How the network answers"), caption=caption, steps=tuple(steps), answer=tuple(scores)
    )


def _shown_factors(network: Network) -> list[int]:
    nodes = [len(network.nodes) - 1, *network.factors]
    return [*nodes[: showing.MOST_LINES], *nodes[showing.MOST_LINES :][-1:]]


def _factor(network: Network, codes: Codes, node: int) -> tuple[str, str]:
    """The formula for one row's entry in a node's table, and the entry."""
    attribute, table = network.nodes[node], network.tables[node]
    code, line = int(codes[node, 0]), int(combined(codes, network.sizes, network.parents[node])[0])
    conditions = [_condition(network, node, line)] if network.parents[node] else []
    event = _given(label_test(attribute.name, attribute.labels[code]), conditions)
    return f"{event} = {working.quotient(table, code, line)}", short_number(table.probabilities[code, line])
