"""Learners that scikit-learn or LightGBM fits. Their models hold plain arrays, and predict without either."""
