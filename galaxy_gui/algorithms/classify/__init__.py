"""Learners that predict a class or a number."""
