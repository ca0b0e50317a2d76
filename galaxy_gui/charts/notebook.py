"""Data, results and views as pieces of HTML."""

from galaxy_gui.api.reporting import Shown, overview_of
from galaxy_gui.core.views import View
from galaxy_gui.reports.document.web_page import html_text


def to_html(thing: Shown) -> str:
    """What Jupyter shows of something, as a piece of HTML. Long tables and texts are cut short, and say so.

    Args:
        thing: A data set, result, model, comparison, study or view.

    Returns:
        HTML that needs no other file and holds no script.

    Example:
        >>> "150 rows" in gx.to_html(gx.sample("iris"))
        True
    """
    return html_text(overview_of(thing), _svg_text, "notebook.html")


def _svg_text(view: View) -> str:
    # Tables need no Qt.
    from galaxy_gui.charts.export import svg_text

    return svg_text(view)
