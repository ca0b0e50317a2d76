"""Distances between rows of numbers and labels with missing values, for k-NN and every clusterer."""
