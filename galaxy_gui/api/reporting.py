"""What a report of some results says, and in which order."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import TypeAlias

from galaxy_gui import __version__
from galaxy_gui.api.compare.comparison import Comparison
from galaxy_gui.api.naming import shared_setting, subject
from galaxy_gui.api.result import Result
from galaxy_gui.api.studies.study import Study
from galaxy_gui.api.trained import Predictor
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, GalaxyError, Stopped
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.specs.spec_text import field_text
from galaxy_gui.core.steps.preparation import Preparation
from galaxy_gui.core.views import Column, Page, RowsView, TableView, TextView, View, Working
from galaxy_gui.core.wording import sentences
from galaxy_gui.reports.comparison import distinguishing_names
from galaxy_gui.reports.description import size_text, values_text
from galaxy_gui.reports.document.blocks import Block, Document, TableBlock, cut, heading
from galaxy_gui.reports.document.composed import Exhibit, Report, part_blocks
from galaxy_gui.reports.document.fitting import (
    MOST_ROWS,
    facts,
    first_rows,
    headline,
    paragraph,
    table_block,
    table_blocks,
    view_blocks,
)

Results: TypeAlias = Result | Iterable[Result] | Mapping[str, Result] | Comparison
Shown: TypeAlias = Dataset | Result | Predictor | Comparison | Study | View
# These repeat the other pages, or are asked for apart.
_PAGES_LEFT_OUT = ("text", "working")
_MOST_ALTERNATIVES = 2
_LONGEST_ALTERNATIVE = 30
_MOST_NOTES = 10


def document_of(results: Results, title: str = "", working: bool = False) -> Document:
    """The data, then the comparison of runs of one kind, then each run."""
    byline = _byline()
    if isinstance(results, Comparison):
        content = (*_notes(results.notes), *_page_blocks(results.pages()))
        return Document(cut(title or tr("Learners compared")), byline, content)
    named = _named(results)
    sections: list[tuple[str, Iterable[Block]]] = [*_data_sections(named), *_comparisons(named)]
    sections += [(name, _run_blocks(result, working)) for name, result in named.items()]
    blocks: list[Block] = []
    for number, (name, section) in enumerate(sections):
        with jobs.stage(number / len(sections), (number + 1) / len(sections)):
            blocks += [heading(1, f"{number + 1}. {name}"), *section]
    return Document(cut(title or next(iter(named.values())).preparation.shown.name), byline, tuple(blocks))


def composed_document(report: Report, title: str = "") -> Document:
    blocks = (block for part in report.parts for block in part_blocks(part))
    return Document(cut(title or report.title or tr("Report")), _byline(), tuple(blocks))


def figures_exhibit(result: Result) -> Exhibit:
    """A run's headline. Its caption says how the run was tested, and what the reader should know of it."""
    notes = [str(note) for note in result.notes if note not in result.preparation.shown.notes][:_MOST_NOTES]
    setting = shared_setting([result])
    return Exhibit(subject([result]), (headline(result.headline()),), sentences(setting and setting + ".", *notes))


def _byline() -> str:
    return tr("Made with Galaxy {version} on {date}", version=__version__, date=date.today().isoformat())


def overview_of(thing: Shown) -> Document:
    """The little that a notebook shows under a cell. It takes no further fits, and few of the rows."""
    blocks: Iterable[Block]
    match thing:
        case Dataset():
            title = f"{thing.name}: {size_text(thing)}".removeprefix(": ")
            rows = table_block(first_rows(RowsView(key="rows", title="", data=thing)), len(thing))
            blocks = (*_notes(thing.notes), rows, *table_blocks(_attribute_table(thing), len(thing.schema)))
        case Result():
            title, first = thing.algorithm.spec, thing.pages()[0]
            blocks = (facts(thing.setting()), headline(thing.headline()), *_notes(thing.notes), *_content(first))
        case Predictor():
            title = " → ".join(each.spec for each in (*thing.steps, thing.algorithm))
            blocks = view_blocks(TextView(key="model", title="", text=str(thing)))
        case Comparison():
            title, blocks = tr("Learners compared"), (*_notes(thing.notes), *_content(thing.pages()[0]))
        case Study():
            title, blocks = "", (block for view in thing.views for block in view_blocks(view))
        case _:
            title, blocks = "", view_blocks(thing)
    return Document(cut(title), "", tuple(blocks))


def _named(results: Result | Iterable[Result] | Mapping[str, Result]) -> dict[str, Result]:
    if isinstance(results, Mapping):
        given = list(results.values())
    else:
        given = list(results) if isinstance(results, Iterable) else [results]
    if not given or not all(isinstance(result, Result) for result in given):
        raise DataError(tr("A report takes one or more results of evaluate, cluster or associate."))
    if isinstance(results, Mapping):
        return {str(name): result for name, result in results.items()}
    names = distinguishing_names([result.algorithm for result in given])
    numbered = (name if names.count(name) == 1 else f"{name} #{number}" for number, name in enumerate(names, 1))
    return dict(zip(numbered, given, strict=True))


def _data_sections(named: Mapping[str, Result]) -> Iterator[tuple[str, Iterable[Block]]]:
    """One for each data set with its steps."""
    users: dict[object, list[str]] = {}
    for name, result in named.items():
        made = result.preparation
        described = tuple(tuple(column.values) for column in _attribute_table(made.shown).columns)
        users.setdefault((made.shown.name, size_text(made.shown), made.steps, described), []).append(name)
    for names in users.values():
        preparation = named[names[0]].preparation
        name = preparation.shown.name
        title = tr("Data: {name}, after its steps", name=name) if preparation.steps else tr("Data: {name}", name=name)
        yield title, _data_blocks(preparation, names if len(users) > 1 else ())


def _data_blocks(preparation: Preparation, users: Sequence[str]) -> Iterator[Block]:
    data, steps = preparation.shown, preparation.steps
    yield facts(
        {tr("Size"): size_text(data)}
        | ({} if steps else {tr("Steps"): tr("none")})
        | ({tr("Used by"): "; ".join(users)} if users else {})
    )
    yield from _notes(data.notes)
    if steps:
        columns = (
            Column(tr("Step"), [f"{number}. {tr(step.title)}" for number, step in enumerate(steps, 1)], is_text=True),
            Column(tr("Settings"), [_settings(step) for step in steps], is_text=True),
        )
        yield from table_blocks(TableView(key="steps", title=tr("Steps, in order"), columns=columns))
    yield from table_blocks(_attribute_table(data), len(data.schema))


def _attribute_table(data: Dataset) -> TableView:
    shown = data.schema.attributes[:MOST_ROWS]
    columns = (
        Column(tr("Attribute"), [each.name for each in shown], is_text=True),
        Column(tr("Type"), [tr(each.kind) for each in shown]),
        Column(tr("Role"), [tr(each.role) for each in shown]),
        Column(tr("Missing"), [int(data.missing(each.name).sum()) for each in shown]),
        Column(tr("Values"), [values_text(data, index) for index in range(len(shown))], is_text=True),
    )
    return TableView(key="attributes", title=tr("Attributes"), columns=columns)


def _notes(notes: Sequence[object]) -> Iterator[Block]:
    yield from (paragraph(str(note), is_note=True) for note in notes[:_MOST_NOTES])
    if len(notes) > _MOST_NOTES:
        yield paragraph(tr_n("{n} more note", "{n} more notes", len(notes) - _MOST_NOTES), is_note=True)


def _comparisons(named: Mapping[str, Result]) -> Iterator[tuple[str, Iterable[Block]]]:
    """Of runs that are scored by the same measures."""
    kinds: dict[Hashable, list[str]] = {}
    for name, result in named.items():
        kinds.setdefault(result.score_kind, []).append(name)
    for names in kinds.values():
        if len(names) > 1:
            title = tr_n("Comparison of {n} run", "Comparison of {n} runs", len(names))
            yield title, _page_blocks(type(named[names[0]]).comparison(names, [named[name] for name in names]))


def _run_blocks(result: Result, working: bool) -> Iterator[Block]:
    algorithm = result.algorithm
    yield facts({tr("Algorithm"): tr(algorithm.title), tr("Settings"): _settings(algorithm)} | result.setting())
    yield headline(result.headline())
    yield from _notes([note for note in result.notes if note not in result.preparation.shown.notes])
    yield from _page_blocks(result.pages())
    for view in result.working() if working else ():
        yield from view_blocks(view)


def _settings(algorithm: Algorithm) -> str:
    """A spec with the defaults too, seeds among them, but without the options that are unset or have no effect."""
    values, changed = algorithm.values(), algorithm.settings()
    shown = (
        option
        for option in algorithm.options()
        if option.is_enabled(values) and (option.key in changed or values[option.name] not in (None, (), ""))
    )
    texts = (f"{each.key}={field_text(each, values[each.name], full=True)}" for each in shown)
    return " ".join([algorithm.name, *texts])


def _page_blocks(pages: Sequence[Page]) -> Iterator[Block]:
    for page in pages:
        if page.key not in _PAGES_LEFT_OUT and (blocks := _content(page)):
            yield from (heading(2, page.title), *blocks)


def _content(page: Page) -> list[Block]:
    """A page that cannot be made says why, and the rest of the report stands."""
    try:
        views = [view for view in page.views() if not isinstance(view, Working)]
    except Stopped:
        raise
    except GalaxyError as error:
        return [paragraph(str(error), is_note=True)]
    blocks = [block for view in (views if page.stacked else _best_of(views)) for block in view_blocks(view)]
    return [
        replace(each, title="") if isinstance(each, TableBlock) and each.title == page.title else each
        for each in blocks
    ]


def _best_of(alternatives: Sequence[View]) -> list[View]:
    """The first, and the costs. The others say the same another way, so they come only if they are short."""
    others = [view for view in alternatives[1:_MOST_ALTERNATIVES] if not isinstance(view, TextView)]
    others += [view for view in alternatives[1:] if isinstance(view, TextView) or view.key == "cost"]
    return [*alternatives[:1], *(view for view in others if _length(view) <= _LONGEST_ALTERNATIVE)]


def _length(view: View) -> int:
    return view.text.count("\n") if isinstance(view, TextView) else len(view) if isinstance(view, TableView) else 0
