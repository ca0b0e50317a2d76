"""Dendrograms, networks and rule diagrams."""
