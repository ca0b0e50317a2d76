"""The compiled loops that build trees.

They allocate nothing and keep all their state in the arrays of `layout`, so they can return at any step: to report
progress, to stop, or to ask for longer arrays. `builder.Builder` calls them again until they are done.

They call each other across files, which numba's cache does not notice: after editing one, delete the `__pycache__`
folders here and one level up.
"""
