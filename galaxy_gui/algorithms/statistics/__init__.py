"""Statistics of columns that steps, learners and reports share."""
