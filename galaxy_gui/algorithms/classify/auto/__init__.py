"""The learner that searches other learners and their options within a time, and blends the best."""
