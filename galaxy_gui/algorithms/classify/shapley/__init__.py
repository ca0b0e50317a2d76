"""Shapley values: each attribute's share in how far a model's answer for a row is from its average answer."""
