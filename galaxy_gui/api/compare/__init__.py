"""Comparing learners over many data sets, on one machine or a cluster."""
