"""Simple linear regression and least squares."""
