"""Small builders that many tests share."""

import json

from galaxy_gui.testing.data import mixed, table

__all__ = ["mixed", "table", "weka_reference"]


def weka_reference(shared):
    """WEKA's results, by file name."""
    lines = (shared / "reference" / "weka.jsonl").read_text(encoding="utf-8").splitlines()
    return {entry["file"]: entry for entry in map(json.loads, lines)}
