"""A whole tree in Graphviz's DOT language."""

from galaxy_gui.charts.text import one_line
from galaxy_gui.charts.theme import LIGHT, class_colour, mix
from galaxy_gui.charts.tree.outline import Outline, rows_text
from galaxy_gui.core.views import TreeView


def _quoted(*lines: str) -> str:
    """Graphviz reads backslash escapes and HTML entities even inside quotes."""
    escaped = (one_line(line).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'


def dot_text(view: TreeView) -> str:
    outline = Outline(view)
    lines = [
        "digraph tree {",
        f'  graph [label={_quoted(view.title)}, labelloc=t, fontname="Helvetica", ordering=out];',
        f'  node [shape=box, style="rounded,filled", fillcolor="{LIGHT.raised}", fontname="Helvetica"];',
        '  edge [fontname="Helvetica"];',
    ]
    for node, parent in enumerate(outline.parents):
        look = ""
        if outline.is_empty(node):
            look = ', style="rounded,dashed"'
        elif view.classes and not outline.descendants[node]:
            look = f', fillcolor="{mix(LIGHT.surface, class_colour(int(view.answers[node])), 0.25)}"'
        lines.append(f"  n{node} [label={_quoted(view.labels[node], f'({rows_text(outline.weights[node])})')}{look}];")
        if node:
            lines.append(f"  n{parent} -> n{node} [label={_quoted(view.branches[node])}];")
    return "\n".join([*lines, "}", ""])
