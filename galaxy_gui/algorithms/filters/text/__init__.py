"""The parts of the `word-counts` step."""
