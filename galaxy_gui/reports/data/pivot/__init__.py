"""Cross-tabulations and summaries by group."""
