"""Drawing rows: Java's random numbers, folds and fixed subsets."""
