"""Learners that cover the rows with rules, one rule at a time."""
