from itertools import pairwise

import galaxy_gui as gx
from galaxy_gui.algorithms.associate.fp_growth import FPGrowth


def test_the_tree_and_pattern_bases_of_the_papers_example(tmp_path):
    """The five baskets of Han, Pei and Yin (2000)."""
    file = tmp_path / "paper.basket"
    file.write_text("\n".join(map(",".join, ("facdgimp", "abcflmo", "bfhjo", "bcksp", "afcelpmn"))))
    data, miner = gx.load(file), FPGrowth(min_support=0.6)
    data = gx.apply_filters(data, "reorder attributes=f,c,a,b,m,p keep_others=true")
    steps = {step.heading: step for step in miner.explain(data, miner.mine(data)).steps}
    tree = steps["The FP-tree"].views[1]
    nodes = [f"{label}: {rows:g}" for label, rows in zip(tree.labels, tree.counts[:, 0], strict=True)]
    links = {(nodes[parent], node) for parent, node in zip(tree.parents[1:], nodes[1:], strict=True)}
    trunk = ["All rows: 5", "f: 4", "c: 3", "a: 3", "m: 2", "p: 2"]
    assert set(pairwise(trunk)) | {("All rows: 5", "c: 1"), ("a: 3", "b: 1")} <= links
    assert len(tree.parents) == 12
    assert steps["Itemsets that end in p"].text.endswith(": c (3).")
    assert steps["Itemsets that end in b"].text.startswith("No item")
