"""How a tree answers for one row."""

from collections.abc import Sequence

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.traversal import Trail
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.algorithms.classify.trees.wording import Wording
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Column, TableView, Working, WorkingStep
from galaxy_gui.core.wording import elided

_MOST_BRANCHES = 200
_MOST_TERMS = 8
_MOST_CLASSES = 10


def row_working(tree: Tree, wording: Wording, prior: float, row: Dataset) -> Working:
    trail, scores = tree.router.trail(row), tree.scores(row, prior)[0]
    ends, parts, target = trail.nodes[trail.ends], trail.parts[trail.ends], wording.schema.target
    if tree.values is None:
        names = [wording.rule(tree, node) for node in ends[:_MOST_BRANCHES]]
        answer = answer_step(target.labels, names, parts, tree.counts[ends], prior, scores)
    elif len(ends) == 1:
        text = tr("The mean of the {count} training rows in this leaf.", count=short_number(tree.weights[ends[0]]))
        answer = showing.answer_step(target, scores[0], text)
    else:
        terms = [
            f"{short_number(part)} × {showing.operand(mean)}"
            for part, mean in zip(parts, tree.answers[ends], strict=True)
        ]
        answer = showing.answer_step(
            target, scores[0], formulas=(f"{showing.chain(terms)} = {short_number(scores[0])}",)
        )
    steps = (_path_step(tree, wording, trail, row), answer)
    return Working(key="row", title=tr("How the tree answers for this row"), steps=steps, answer=tuple(scores.tolist()))


def _path_step(tree: Tree, wording: Wording, trail: Trail, row: Dataset) -> WorkingStep:
    heading, below = tr("The path"), trail.nodes[1 : _MOST_BRANCHES + 1]
    sentences, values, parts, sided = [], [], [], False
    if len(tree) == 1:
        return WorkingStep(heading, tr("The tree is a single leaf, so every row gets the same answer."))
    for node, part in zip(below, trail.parts[1:], strict=False):
        attribute = int(tree.attributes[tree.parents[node]])
        values.append(showing.row_value_text(row, attribute))
        parts.append(short_number(part))
        if not row.missing(attribute)[0]:
            continue
        if tree.missing is not None and tree.missing[tree.parents[node]] != NONE:
            sided = True
        else:
            above = trail.parts[np.searchsorted(trail.nodes, tree.parents[node])]
            grown = tree.weights if tree.record is None else tree.record[:, 0]
            share = f"{short_number(grown[node])}/{short_number(grown[tree.parents[node]])}"
            parts[-1] = f"{short_number(above)} × {share} = {parts[-1]}"
    if trail.ends.sum() > 1:
        sentences.append(tr("Where its value is missing, the row goes down every branch, as the training rows did."))
    else:
        sentences.append(tr("From the root, the row takes the branch that its value fits."))
    if sided:
        sentences.append(tr("A missing value takes the branch that suited such training rows, or else the larger one."))
    if (tree.attributes[trail.nodes[trail.ends]] != NONE).any():
        sentences.append(tr("A branch that no training row took answers as the node above it does."))
    if len(trail.nodes) > len(below) + 1:
        sentences.append(
            tr("The first {shown} of {all} branches are shown.", shown=len(below), all=len(trail.nodes) - 1)
        )
    columns = (
        Column(tr("Branch"), [wording.condition_into(tree, node) for node in below]),
        Column(tr("The row's value"), values),
        Column(tr("Part of the row"), parts),
    )
    table = TableView(key="path", title=tr("Branches taken"), columns=columns)
    return WorkingStep(heading, " ".join(sentences), views=(table,) if len(below) else ())


def answer_step(
    labels: Sequence[str], names: Sequence[str], parts: Floats, counts: Floats, prior: float, scores: Floats
) -> WorkingStep:
    """How the class counts of the leaves or rules that a row reaches add up to `scores`. The first few have `names`."""
    likeliest = np.sort(np.argsort(-scores, kind="stable")[:_MOST_CLASSES]).tolist()
    totals = counts.sum(axis=1)

    def term(end: int, label: int) -> str:
        count, total = short_number(counts[end, label]), short_number(totals[end])
        share = f"({count} + {prior:g})/({total} + {prior * len(labels):g})" if prior else f"{count}/{total}"
        return share if len(parts) == 1 else f"{short_number(parts[end])} × {share}"

    def formula(label: int) -> str:
        terms = elided(" + ", (term(end, label) for end in range(len(parts))), _MOST_TERMS, len(parts))
        return f"P({labels[label]}) = {terms} = {short_number(scores[label])}"

    text = tr(
        "Each class gets its share of the training rows there. The answer is {label}.",
        label=labels[int(scores.argmax())],
    )
    if len(likeliest) < len(labels):
        text += " " + tr("The {count} likeliest classes are shown.", count=len(likeliest))
    columns = (
        Column(tr("Where the row ends"), names),
        Column(tr("Part of the row"), parts[: len(names)]),
        *(Column(labels[label], counts[: len(names), label]) for label in likeliest),
    )
    table = TableView(key="ends", title=tr("Training rows of each class"), columns=columns)
    return WorkingStep(tr("The answer"), text, tuple(formula(label) for label in likeliest), (table,))
