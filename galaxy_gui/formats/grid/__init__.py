"""The rules that make a data set of a grid of text cells, wherever the grid came from."""
