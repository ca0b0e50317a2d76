"""Writes a report, with its charts, as HTML or PDF."""

import os
from pathlib import Path

from galaxy_gui.api.reporting import Results, document_of
from galaxy_gui.charts.application import application
from galaxy_gui.charts.export import svg_text
from galaxy_gui.charts.pdf.pages import pdf_bytes
from galaxy_gui.core import jobs
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.files import writing
from galaxy_gui.reports.document.web_page import html_text


def report(results: Results, path: str | os.PathLike[str], *, title: str = "", working: bool = False) -> None:
    """Write a report, with its charts, as HTML or PDF.

    Args:
        results: One result, a list of them, a dict of them by name, or a comparison.
        path: Where to write. It ends in .html or .pdf.
        title: The heading. By default it is the data's name.
        working: Add the calculations, step by step.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "c45")
        >>> gx.report(result, "iris.html", title="Homework 1")
    """
    extension = Path(path).suffix.lower()
    if extension not in (".html", ".htm", ".pdf"):
        raise FileError(tr("Cannot write a report as {path}. End the name with .html or .pdf.", path=path))
    application()
    with writing(path) as scratch:
        with jobs.stage(0, 0.5, tr("Gathering the results")):
            document = document_of(results, title, working)
        with jobs.stage(0.5, 1, tr("Drawing")):
            scratch.write_bytes(pdf_bytes(document) if extension == ".pdf" else html_text(document, svg_text).encode())
