"""Writes a report, with its charts, as PDF, HTML or Word."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from galaxy_gui.api.compare.comparison import Comparison
from galaxy_gui.api.reporting import Results, composed_document, document_of
from galaxy_gui.api.result import Result
from galaxy_gui.charts.application import application
from galaxy_gui.charts.composing import compose
from galaxy_gui.charts.export import svg_text
from galaxy_gui.charts.pdf.pages import pdf_bytes
from galaxy_gui.core import jobs
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.files import writing
from galaxy_gui.reports.document.blocks import Document
from galaxy_gui.reports.document.composed import Report
from galaxy_gui.reports.document.web_page import html_text


def report(
    results: Results | Report | Iterable[Any], path: str | os.PathLike[str], *, title: str = "", working: bool = False
) -> None:
    """Write a report, with its charts, as PDF, HTML or Word.

    Args:
        results: One result, a list of them, a dict of them by name, or a comparison, for a report of all that they
            hold. Or a `Report`, or a list of the parts that `compose` takes, for a report of just those.
        path: Where to write. It ends in .pdf, .html or .docx.
        title: The heading. By default it is the data's name.
        working: Add the calculations, step by step.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "c45")
        >>> gx.report(result, "iris.html", title="Homework 1")
    """
    extension = Path(path).suffix.lower()
    if extension not in (".html", ".htm", ".pdf", ".docx"):
        raise FileError(tr("Cannot write a report as {path}. End the name with .pdf, .html or .docx.", path=path))
    application()
    with writing(path) as scratch:
        with jobs.stage(0, 0.5, tr("Gathering the results")):
            document = _document(results, title, working)
        with jobs.stage(0.5, 1, tr("Drawing")):
            scratch.write_bytes(_content(document, extension))


def _document(given: Results | Report | Iterable[Any], title: str, working: bool) -> Document:
    if isinstance(given, Report):
        return composed_document(given, title)
    if isinstance(given, Result | Mapping | Comparison):
        return document_of(given, title, working)
    parts: list[Any] = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else []
    if all(isinstance(part, Result) for part in parts):
        return document_of(parts, title, working)
    return composed_document(compose(parts), title)


def _content(document: Document, extension: str) -> bytes:
    if extension == ".docx":
        from galaxy_gui.charts.word import word_bytes

        return word_bytes(document)
    return pdf_bytes(document) if extension == ".pdf" else html_text(document, svg_text).encode()
