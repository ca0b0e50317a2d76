"""Clusters as tables, charts and text."""
