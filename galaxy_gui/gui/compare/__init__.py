"""The window that compares learners over many data sets."""
