"""The decision table: a look-up on a few attributes."""
