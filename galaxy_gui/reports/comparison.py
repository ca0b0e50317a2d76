"""Several runs side by side."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.specs.spec_text import field_text
from galaxy_gui.core.views import Column, Metric, TableView
from galaxy_gui.core.wording import sentences

_EMPTY = (None, "", ())


class RankedFigures(NamedTuple):
    """Each run's figures, led by the one that ranks the runs. `caption` says how they were scored."""

    figures: Sequence[Sequence[Metric]]
    lower_wins: bool = False
    caption: str = ""


def distinguishing_names(algorithms: Sequence[Algorithm]) -> list[str]:
    """Each algorithm's name with the options in which it differs from its namesakes, or from the defaults if alone."""
    names = []
    for algorithm in algorithms:
        namesakes = [other for other in algorithms if type(other) is type(algorithm)]
        values = algorithm.values()
        differing = [
            (option, field_text(option, values[option.name]))
            for option in algorithm.options()
            if any(getattr(other, option.name) != values[option.name] for other in namesakes)
            and option.is_enabled(values)
        ]
        # An empty value says nothing, unless the default has something in it.
        shown = [
            f"{option.name}={text}" for option, text in differing if values[option.name] not in _EMPTY or option.default
        ]
        names.append(" ".join([algorithm.name, *shown]) if differing else algorithm.spec)
    return names


def score_table(names: Sequence[str], ranked: RankedFigures, settings: Sequence[Mapping[str, str]]) -> TableView:
    """The runs, best first. Settings that differ between them are shown, since they bear on the scores."""
    figures, lower_wins, how = ranked
    by_label = [{figure.label: figure for figure in run} for run in figures]
    labels = {figure.label: figure for run in figures for figure in run}
    values = {
        label: np.array([run[label].value if label in run else np.nan for run in by_label], float) for label in labels
    }
    first = next(iter(values.values()))
    order = np.argsort(first if lower_wins else -first, kind="stable")
    differing = [key for key in settings[0] if len({run.get(key) for run in settings}) > 1]
    columns = (
        Column(tr("Run"), [names[run] for run in order]),
        *(Column(label, values[label][order], figure.style, figure.help) for label, figure in labels.items()),
        *(Column(key, [settings[run].get(key, "") for run in order]) for key in differing),
    )
    caption = sentences(
        tr("Ranked by: {measure}.", measure=next(iter(labels))),
        how,
        tr("The runs differ in: {settings}.", settings=", ".join(differing)) if differing else "",
    )
    return TableView(key="scores", title=tr("Scores, best first"), caption=caption, columns=columns, emphasised=(0,))
