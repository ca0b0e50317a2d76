"""The single neuron and the multilayer perceptron."""
