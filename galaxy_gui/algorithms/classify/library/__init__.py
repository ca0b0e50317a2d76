"""Learners that scikit-learn fits."""
