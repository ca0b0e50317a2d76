"""The inputs in order of what they say about the class."""

import numpy as np

from galaxy_gui.algorithms.statistics.ranking import MEASURES, check_measure, rank
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Axis, Bars, Column, PlotView, TableView

_MOST_BARS = 18


def ranking_views(data: Dataset, measure: str) -> tuple[PlotView, TableView]:
    check_measure(measure, data)
    ranking = rank(data, measure)
    names, heading = ranking.names[:_MOST_BARS], tr(MEASURES[ranking.measure])
    count = len(ranking.names)
    caption = tr("The best {shown} of {count} inputs.", shown=len(names), count=count) if count > len(names) else ""
    if not ranking.scores.any():
        caption = tr("Every input scores 0: alone, none tells the classes apart. A missing value counts for nothing.")
    chart = PlotView(
        key="ranking",
        title=tr("Ranking: what each input says about {name}", name=data.schema.target.name),
        caption=caption,
        x=Axis(heading),
        y=Axis("", labels=names, inverted=True),
        layers=(
            Bars(
                centres=np.arange(len(names), dtype=float), heights=ranking.scores[None, : len(names)], horizontal=True
            ),
        ),
    )
    columns = (
        Column(tr("Rank"), np.arange(count) + 1),
        Column(tr("Attribute"), ranking.names, is_text=True),
        Column(heading, ranking.scores, ".4f"),
    )
    return chart, TableView(key="ranks", title=tr("As a table"), columns=columns)
