"""A data set's views, with the choices that go above each."""

from collections.abc import Sequence

from galaxy_gui.algorithms.filters.select import FOR_NUMERIC_CLASS, MEASURES
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, SpecError, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute, Kind, Role, Schema
from galaxy_gui.core.views import Choice, Page, View
from galaxy_gui.reports.data.correlations import correlations
from galaxy_gui.reports.data.histograms import MOST_COLOURS, Histograms, histogram
from galaxy_gui.reports.data.ranking import select_for, selection_views
from galaxy_gui.reports.data.scatter import scatter, scatter_matrix
from galaxy_gui.reports.data.summary import statistics

_MATRIX_SIDE, _MOST_AXIS_LABELS = 5, 1000
# The choices that `data_view` fills with its attributes, in turn.
_ATTRIBUTE_CHOICES = ("attribute", "x", "y", "colour")


def data_pages(data: Dataset) -> tuple[Page, ...]:
    """Each page's first view has the page's key."""
    return (
        _attribute_page(data),
        Page(key="histograms", title=tr("Histograms"), build=lambda: (Histograms(data).grid(),)),
        _scatter_page(data),
        _matrix_page(data),
        Page(key="correlations", title=tr("Correlations"), build=lambda: (correlations(data),)),
        _ranking_page(data),
    )


def data_view(data: Dataset, key: str, attributes: Sequence[str] = ()) -> View:
    """`attributes` are the histogram's, or the scatter plot's x, y and colour."""
    pages = {page.key: page for page in data_pages(data)}
    if key not in pages:
        message = tr("Data has no chart “{kind}”. It has: {kinds}.", kind=key, kinds=", ".join(pages))
        raise SpecError(message + suggestion(key, pages))
    choices, chosen = (choice for choice in pages[key].choices if choice.name in _ATTRIBUTE_CHOICES), {}
    for choice, name in zip(choices, attributes, strict=False):
        if data.schema[name].name not in choice.options:
            raise DataError(tr("“{name}” has too many different values for this chart.", name=name))
        chosen[choice.name] = choice.options.index(name)
    return pages[key].views(**chosen)[0]


def measures_for(data: Dataset) -> tuple[str, ...]:
    return tuple(MEASURES) if data.schema.has_classes else FOR_NUMERIC_CLASS


def _attribute_page(data: Dataset) -> Page:
    names = data.schema.names

    def build(attribute: int) -> tuple[View, ...]:
        return (histogram(data, names[attribute]), statistics(data, names[attribute])) if names else ()

    choice = Choice("attribute", tr("Attribute"), names, data.schema.class_index or 0)
    return Page(key="histogram", title=tr("Attribute"), build=build, choices=(choice,))


def _drawable(schema: Schema) -> list[Attribute]:
    text = Kind.TEXT
    return [a for a in schema if a.kind is not text and len(a.labels) <= _MOST_AXIS_LABELS]


def _numbers_first(attributes: list[Attribute]) -> list[str]:
    return [a.name for a in attributes if not a.labels] + [a.name for a in attributes if a.labels]


def _class_colour(schema: Schema) -> str | None:
    """The class, if it can colour points."""
    if schema.class_index is None or schema.target.kind is Kind.TEXT or len(schema.target.labels) > MOST_COLOURS:
        return None
    return schema.target.name


def _nothing_to_draw() -> DataError:
    return DataError(tr("A scatter plot needs attributes that hold numbers, dates or labels."))


def _scatter_page(data: Dataset) -> Page:
    drawable = data.schema.derived(_drawable)
    names, colours = [a.name for a in drawable], [a.name for a in drawable if len(a.labels) <= MOST_COLOURS]
    likely = list(dict.fromkeys(_numbers_first([a for a in drawable if a.is_input])[:2] + _numbers_first(drawable)[:3]))
    by_class = [*colours, None].index(_class_colour(data.schema))

    def build(x: int = 0, y: int = 0, colour: int = 0, jitter: int = 0) -> tuple[View, ...]:
        if not names:
            raise _nothing_to_draw()
        return (scatter(data, names[x], names[y], [*colours, None][colour], bool(jitter)),)

    if not names:
        return Page(key="scatter", title=tr("Scatter"), build=build)
    choices = (
        Choice("x", tr("X"), names, names.index(likely[0])),
        Choice("y", tr("Y"), names, names.index(likely[:2][-1])),
        Choice("colour", tr("Colour"), [*colours, tr("(none)")], by_class),
        Choice("jitter", tr("Jitter")),
    )
    return Page(key="scatter", title=tr("Scatter"), build=build, choices=choices)


def _matrix_page(data: Dataset) -> Page:
    """Numbers come first, and the last group reaches back so that it is full."""
    drawable = data.schema.derived(_drawable)
    names = _numbers_first([a for a in drawable if a.is_input or (a.role is Role.CLASS and not a.is_coded)])
    starts = [max(min(start, len(names) - _MATRIX_SIDE), 0) for start in range(0, len(names), _MATRIX_SIDE)]
    groups = [names[start : start + _MATRIX_SIDE] for start in starts]
    colour = _class_colour(data.schema)

    def build(group: int = 0, jitter: int = 0) -> tuple[View, ...]:
        if not names:
            raise _nothing_to_draw()
        return (scatter_matrix(data, groups[group], colour, bool(jitter)),)

    which = Choice("group", tr("Attributes"), [f"{group[0]} … {group[-1]}" for group in groups])
    choices = (*([which] if len(groups) > 1 else []), Choice("jitter", tr("Jitter")))
    return Page(key="matrix", title=tr("Matrix"), build=build, choices=choices)


def _ranking_page(data: Dataset) -> Page:
    measures = measures_for(data)
    choice = Choice("measure", tr("Judge by"), [tr(MEASURES[measure]) for measure in measures])
    return Page(
        key="ranking",
        title=tr("Ranking"),
        build=lambda measure: selection_views(data, select_for(data, measures[measure])),
        choices=(choice,),
    )
