"""Write docs/algorithms.md from the algorithms' declarations: `python packaging/make_reference.py`."""

from galaxy_gui import registry
from galaxy_gui.core.locations import DOCS
from galaxy_gui.reports.reference import reference_markdown

if __name__ == "__main__":
    (DOCS / "algorithms.md").write_text(reference_markdown(registry.algorithms()), encoding="utf-8", newline="\n")
