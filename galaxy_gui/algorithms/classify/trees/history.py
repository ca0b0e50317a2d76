"""How a tree came to be. The tree is grown again, by the same kernels, the first time that anyone asks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from galaxy_gui.algorithms.classify.trees.builder import Snapshot
from galaxy_gui.algorithms.classify.trees.induction import Induction, TreeSettings
from galaxy_gui.algorithms.classify.trees.kernels.layout import COLLAPSE_SLACK, COLLAPSED, KEPT, NONE, PRUNED, RAISED
from galaxy_gui.algorithms.classify.trees.kernels.pruning import PRUNING_SLACK
from galaxy_gui.algorithms.classify.trees.outline import Outline
from galaxy_gui.algorithms.classify.trees.split_working import SplitWorking
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.core.data.arrays import Array, Record, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import labelled
from galaxy_gui.core.views import Column, TableView, Working, WorkingStep

_MOST_NODES = 6
_MOST_DECISIONS = 50
# How many candidates get their formulas: at a node that was asked for, and at each node of the whole tree's working.
_IN_FULL, _IN_BRIEF = 8, 4


@dataclass(frozen=True, eq=False)
class _Replay:
    """`places` has the position in the grown tree of each of the builder's nodes, or NONE if raising added it."""

    induction: Induction
    grown: Tree
    places: Rows
    decisions: Array
    final: Snapshot


class History:
    def __init__(self, recipe: TreeSettings, fitted: Tree, outline: Outline, data: Dataset) -> None:
        self.recipe, self.fitted, self.outline, self.data = recipe, fitted, outline, data
        self.wording = outline.wording

    def of_tree(self) -> Working:
        """The root and the next heaviest tests, then all that was cut back."""
        tests = np.flatnonzero(self.fitted.attributes != NONE)
        shown = np.union1d(tests[np.argsort(-self.fitted.weights[tests], kind="stable")[:_MOST_NODES]], [0])
        choices = [self._choice(int(node), _IN_BRIEF) for node in shown]
        steps = [step for own, _ in choices for step in own]
        decisions = self._replay.decisions
        if self.recipe.by_ratio:
            steps.append(self._removals_step(decisions[decisions["verdict"] != KEPT]))
        caption = ""
        if len(shown) < len(tests):
            caption = tr(
                "Of the tree's {all} tests, the {shown} with the most rows are shown. Ask the tree for any other node.",
                all=len(tests),
                shown=len(shown),
            )
        title = tr("How the tree was grown")
        return Working(key="working", title=title, caption=caption, steps=tuple(steps), answer=choices[0][1])

    def of_node(self, shown_node: int) -> Working:
        """For a node of the outline."""
        node, tree = int(self.outline.numbers[shown_node]), self.outline.tree
        title = self.wording.place(tree, shown_node)
        if node >= len(self.fitted):
            label = self.wording.schema.target.labels[tree.answers[shown_node]]
            text = tr("No training row took this branch, so it answers as its parent does: {label}.", label=label)
            return Working(key="node", title=title, steps=(WorkingStep(tr("An empty branch"), text),))
        steps, answer = self._choice(node, _IN_FULL)
        replay = self._replay
        own = replay.decisions[replay.decisions["node"] == replay.final.numbers[node]]
        steps += [self._decision_step(decision) for decision in own[-_MOST_DECISIONS:]]
        return Working(key="node", title=title, steps=tuple(steps), answer=answer)

    @cached_property
    def _replay(self) -> _Replay:
        induction = Induction(self.recipe, labelled(self.data))
        induction.grow()
        grown = induction.builder.snapshot()
        decisions = np.concatenate(induction.cut_back())
        final = induction.builder.snapshot()
        if not np.array_equal(final.tree.attributes, self.fitted.attributes):
            raise DataError(tr("The working needs the rows that the tree was grown from, and these are others."))
        places = np.full(len(induction.builder.nodes), NONE)
        places[grown.numbers] = np.arange(len(grown.numbers))
        return _Replay(induction, grown.tree, places, decisions, final)

    def _choice(self, node: int, detailed: int) -> tuple[list[WorkingStep], tuple[float, ...]]:
        """The steps by which a node of the fitted tree got its test, or none."""
        replay, place = self._replay, self.wording.place(self.fitted, node)
        is_test = self.fitted.attributes[node] != NONE
        grown = int(replay.places[(replay.final.sources if is_test else replay.final.numbers)[node]])
        if grown == NONE:
            return [
                WorkingStep(place, tr("This leaf holds rows that came only when pruning raised a branch above it."))
            ], ()
        steps = []
        if self.wording.place(replay.grown, grown) != place:
            text = tr(
                "Pruning raised a branch to this node or above it, which brought it more rows. "
                "What follows is how it was grown, in its old place."
            )
            steps, place = [WorkingStep(place, text)], self.wording.place(replay.grown, grown)
        induction = replay.induction
        rows, parts = replay.grown.router.reaching(induction.data.take(induction.growing), grown)
        positions = induction.growing[rows]
        working = SplitWorking(induction, self.wording, positions, parts * induction.training.weights[positions])
        return steps + working.steps(place, detailed), working.answer

    def _test_name(self, decision: Record) -> str:
        grown, node = self._replay.grown, self._replay.places[decision["source"]]
        attribute = self.wording.schema[int(grown.attributes[node])]
        if attribute.is_coded and not self.recipe.binary:
            return attribute.name
        return self.wording.condition_into(grown, node + 1)

    def _decision_step(self, decision: Record) -> WorkingStep:
        verdict, test = int(decision["verdict"]), self._test_name(decision)
        headings = {
            KEPT: tr("Pruning kept the test {test}", test=test),
            COLLAPSED: tr("The test {test} was collapsed", test=test),
            PRUNED: tr("Pruning removed the test {test}", test=test),
            RAISED: tr("Pruning put the largest branch in place of the test {test}", test=test),
        }
        leaf = f"{decision['leaf']:.4f}"
        if verdict != COLLAPSED and self.recipe.pruning == "error-based":
            added = decision["leaf"] - decision["errors"]
            leaf = tr(
                "{errors} in {rows} training rows + {added:.4f} for chance = {total}",
                errors=short_number(decision["errors"]),
                rows=short_number(decision["weight"]),
                added=added,
                total=leaf,
            )
        formulas = [f"{tr('Errors as a leaf')} = {leaf}", f"{tr('Errors as a subtree')} = {decision['tree']:.4f}"]
        if np.isfinite(decision["branch"]):
            formulas.append(f"{tr('Errors as the largest branch')} = {decision['branch']:.4f}")
        return WorkingStep(
            headings[verdict], self._collapse_rule() if verdict == COLLAPSED else self._pruning_rule(), tuple(formulas)
        )

    def _collapse_rule(self) -> str:
        return tr(
            "A subtree is collapsed into a leaf unless it makes over {slack} fewer errors on the training rows.",
            slack=COLLAPSE_SLACK,
        )

    def _pruning_rule(self) -> str:
        if self.recipe.pruning == "reduced-error":
            return tr(
                "Rows held back from growing: {rows}. From the leaves up, a subtree becomes a leaf "
                "unless it makes fewer errors on them.",
                rows=len(self._replay.induction.held_out),
            )
        return tr(
            "A leaf is expected to err at the upper end of the confidence interval of its training errors, at "
            "confidence {confidence}, and a subtree by the sum over its leaves. From the leaves up, the simplest "
            "choice wins unless it is expected to make over {slack} more errors.",
            confidence=self.recipe.confidence,
            slack=PRUNING_SLACK,
        )

    def _removals_step(self, removals: Array) -> WorkingStep:
        replay, recipe = self._replay, self.recipe
        rules = [self._collapse_rule()] if recipe.collapse and recipe.pruning != "reduced-error" else []
        rules += [] if recipe.pruning == "none" else [self._pruning_rule()]
        grown, kept = (int(np.count_nonzero(tree.attributes != NONE)) for tree in (replay.grown, self.fitted))
        text = " ".join([*rules, tr("Tests grown: {grown}. Tests kept: {kept}.", grown=grown, kept=kept)])
        shown = removals[np.argsort(-removals["weight"], kind="stable")[:_MOST_DECISIONS]]
        outcomes = {COLLAPSED: tr("collapsed"), PRUNED: tr("made a leaf"), RAISED: tr("largest branch raised")}
        columns = [
            Column(tr("Test"), [self._test_name(decision) for decision in shown]),
            Column(tr("Outcome"), [outcomes[verdict] for verdict in shown["verdict"]]),
            Column(tr("Rows"), shown["weight"].round(2)),
            Column(tr("Errors as a leaf"), shown["leaf"], ".2f"),
            Column(tr("Errors as a subtree"), shown["tree"], ".2f"),
        ]
        if np.isfinite(shown["branch"]).any():
            texts = [f"{errors:.2f}" if np.isfinite(errors) else "" for errors in shown["branch"]]
            columns.append(Column(tr("Errors as the largest branch"), shown["branch"], describe=texts.__getitem__))
        columns.append(
            Column(tr("Grown where"), [self.wording.rule(replay.grown, n) for n in replay.places[shown["source"]]])
        )
        caption = ""
        if len(shown) < len(removals):
            caption = tr(
                "Of {all} changes, the {shown} with the most rows are shown.", all=len(removals), shown=len(shown)
            )
        table = TableView(key="pruning", title=tr("Tests removed"), caption=caption, columns=tuple(columns))
        return WorkingStep(tr("What was cut back"), text, views=(table,) if len(shown) else ())
