"""Several runs side by side."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.options import OptionField
from galaxy_gui.core.specs.spec_text import field_text
from galaxy_gui.core.views import Column, Metric, TableView
from galaxy_gui.core.wording import sentences

_EMPTY = (None, "", ())


class RankedFigures(NamedTuple):
    """Each run's figures, led by the one that ranks the runs. `caption` says how they were scored."""

    figures: Sequence[Sequence[Metric]]
    lower_wins: bool = False
    caption: str = ""


def distinguishing_names(algorithms: Sequence[Algorithm], by_weka: bool = True) -> list[str]:
    """Each algorithm's name with the options in which it differs from its namesakes, or from the defaults if alone.

    With `by_weka`, one that is nearer to the defaults of one of its WEKA names goes by that name.
    """
    starts = [_nearest_defaults(algorithm, by_weka) for algorithm in algorithms]
    names = []
    for algorithm, (name, defaults) in zip(algorithms, starts, strict=True):
        namesakes = [other for other, start in zip(algorithms, starts, strict=True) if start[0] == name]
        differing = _differing(algorithm, [other.values() for other in namesakes]) or _differing(algorithm, [defaults])
        # An empty value says nothing, unless the default has something in it.
        shown = (each for each in differing if getattr(algorithm, each.name) not in _EMPTY or defaults[each.name])
        names.append(" ".join([name, *(f"{each.name}={_short_text(algorithm, each, by_weka)}" for each in shown)]))
    return names


def _nearest_defaults(algorithm: Algorithm, by_weka: bool) -> tuple[str, dict[str, object]]:
    own = {option.name: option.default for option in algorithm.options()}
    starts = [(algorithm.name, own), *((weka.short, own | dict(weka.defaults)) for weka in algorithm.weka if by_weka)]
    return min(starts, key=lambda start: len(_differing(algorithm, [start[1]])))


def _differing(algorithm: Algorithm, others: Sequence[Mapping[str, object]]) -> list[OptionField]:
    values = algorithm.values()
    enabled = (option for option in algorithm.options() if option.is_enabled(values))
    return [option for option in enabled if any(other[option.name] != values[option.name] for other in others)]


def _short_text(algorithm: Algorithm, option: OptionField, by_weka: bool) -> str:
    members = (member for slot, member in algorithm.members() if slot.field.name == option.name)
    names = [distinguishing_names([member])[0] for member in members if by_weka]
    listed = ",".join(f"({name})" if " " in name else name for name in names)
    return listed or field_text(option, getattr(algorithm, option.name))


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
