"""The window in which a tree is built by hand."""
