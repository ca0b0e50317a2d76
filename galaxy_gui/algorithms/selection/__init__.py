"""Ways to judge inputs, alone or as a subset, for the `select` step."""
