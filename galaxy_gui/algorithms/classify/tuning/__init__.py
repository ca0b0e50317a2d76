"""Choosing a learner's options inside its training rows."""
