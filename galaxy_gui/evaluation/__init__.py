"""Dealing rows into tests, and scoring predictions."""
