"""galaxy report"""

from argparse import ArgumentParser, Namespace

from galaxy_gui.cli.progress import watched
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr
from galaxy_gui.workspace.project import load_project


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="PROJECT", help=tr("a saved project"))
    parser.add_argument("--out", metavar="FILE", required=True, help=tr("where to save it, as .pdf, .html or .docx"))
    parser.add_argument("--title", metavar="TEXT", default="", help=tr("in place of the report's own"))
    parser.add_argument("--runs", action="store_true", help=tr("report on every run, even if a report was composed"))
    parser.add_argument("--explain", action="store_true", help=tr("also show the working"))


def run(arguments: Namespace) -> None:
    from galaxy_gui.charts.report import report

    project = watched(lambda: load_project(arguments.file))
    content = project.results if arguments.runs or not project.report.parts else project.report
    if not content:
        raise DataError(tr("{path} holds no run to report on.", path=arguments.file))
    report(content, arguments.out, title=arguments.title, working=arguments.explain)
