"""What a user reads of a model."""

from galaxy_gui import registry
from galaxy_gui.reports.plain import view_text


def fit(spec, data):
    return registry.parse(spec).fit(data)


def board(working):
    """On one line, so that a test need not know where the text wraps."""
    return " ".join(view_text(working).split())


def view(model, data, key):
    return next(view for view in model.views(data) if view.key == key)
