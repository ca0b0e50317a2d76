"""The searches behind logistic models: quasi-Newton, and boosting."""
