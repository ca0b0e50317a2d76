"""A report as one HTML file that needs no other."""

from base64 import b64encode
from collections.abc import Callable

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from galaxy_gui.core import jobs
from galaxy_gui.core.data.spelling import FORMULA
from galaxy_gui.core.i18n import language, tr
from galaxy_gui.core.runtime.locations import RESOURCES
from galaxy_gui.core.views import View
from galaxy_gui.reports.document.blocks import Document, Drawn, Heading, Picture


def html_text(document: Document, draw: Callable[[View], str], template: str = "report.html") -> str:
    """`draw` gives a chart as SVG. As images, charts can be saved from the page and cannot affect it."""
    charts = [block for block in document.blocks if isinstance(block, Picture | Drawn)]
    images = {}
    for done, chart in enumerate(charts):
        jobs.checkpoint(done / len(charts))
        images[chart] = b64encode((chart.svg if isinstance(chart, Drawn) else draw(chart.view)).encode()).decode()
    environment = Environment(
        loader=FileSystemLoader(RESOURCES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.tests["formula"] = FORMULA.match
    sections = {n: each for n, each in enumerate(document.blocks) if isinstance(each, Heading) and each.level == 1}
    return environment.get_template(template).render(
        document=document, images=images, sections=sections, contents=tr("Contents"), language=language()
    )
