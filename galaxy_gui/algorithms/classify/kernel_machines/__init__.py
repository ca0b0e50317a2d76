"""Learners that compare rows through a kernel: support vector machines, Gaussian processes, the voted perceptron."""
