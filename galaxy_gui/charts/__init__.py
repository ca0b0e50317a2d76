"""Drawings of the view types, on screen and in files."""
