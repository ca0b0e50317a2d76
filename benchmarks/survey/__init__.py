"""Every reader, writer, step, learner, clusterer, page and export on every shape, by all three routes."""
