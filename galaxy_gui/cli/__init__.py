"""Thin commands over the API and the charts."""
