"""Lessons, and made-up data to learn on."""
