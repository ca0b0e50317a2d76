"""Grows trees by the fall in entropy or variance: stumps, REP trees, random trees and the trees of a forest.

Tests often tie on paper, and in WEKA rounding then decides. To grow the same trees, the tests that could win are worked
out once more by the plain formula, from sums taken in the order in which WEKA sorts the rows.
"""
