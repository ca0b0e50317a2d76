"""The manual as a static site: `sphinx-build -W -c packaging/site docs build/site`, with the `docs` extra.

Sphinx's search runs from a plain folder, with no server and no network.
"""

import re
from typing import Any

project = "Galaxy"
extensions = ["myst_parser"]
myst_heading_anchors = 4
highlight_language = "text"
html_theme = "furo"
html_title = "Galaxy's manual"
html_copy_source = False
html_show_copyright = False


def _adapt(app: Any, page: str, source: list[str]) -> None:
    """The pages are plain Markdown, which the window shows too, so what only Sphinx needs is added here."""
    # The rest of the repository is not in the site.
    if "/" not in page:
        source[0] = re.sub(r"\[([^]]+)\]\(\.\./[^)]+\)", r"\1", source[0])
    if page == "index":
        for section in source[0].split("\n## ")[1:]:
            entries = [f"{title} <{name}>" for title, name in re.findall(r"^- \[(.+?)\]\((.+?)\.md\)", section, re.M)]
            caption = section.partition("\n")[0]
            source[0] += "\n".join(["\n```{toctree}", ":hidden:", f":caption: {caption}", *entries, "```\n"])


def setup(app: Any) -> None:
    app.connect("source-read", _adapt)
