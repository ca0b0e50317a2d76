"""Learners that find rules."""
