"""The compiled loops that build trees.

They allocate nothing and keep all their state in the arrays of `layout`, so they can return at any step: to report
progress, to stop, or to ask for longer arrays. `builder.Builder` calls them again until they are done.
"""
