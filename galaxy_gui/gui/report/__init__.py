"""Composing a report."""
