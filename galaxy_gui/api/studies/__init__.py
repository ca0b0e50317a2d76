"""Ways to see how a learner behaves, beyond one test."""
