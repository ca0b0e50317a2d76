"""A trained network: its answers, text and pictures."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.networks import kernels, working
from galaxy_gui.algorithms.classify.networks.inputs import MOST_SCALED_LABELS, Feed
from galaxy_gui.algorithms.classify.networks.network import Network
from galaxy_gui.algorithms.classify.networks.training import History
from galaxy_gui.algorithms.classify.outputs import as_scores, output_names
from galaxy_gui.algorithms.encoding import Encoding
from galaxy_gui.core.arrays import Floats
from galaxy_gui.core.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.learner import Model
from galaxy_gui.core.parallel import parallel_map
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, Guide, Layer, Line, NetworkView, PlotView, View, Working
from galaxy_gui.core.wording import aligned, sentences

_MOST_TEXT_LINES = 5000


@stored("network-model")
@dataclass(frozen=True, kw_only=True, eq=False)
class NetworkModel(Model):
    """A numeric answer is `centre` + `scale` × the output."""

    encoding: Encoding
    network: Network
    centre: float
    scale: float
    history: History

    def __post_init__(self) -> None:
        self.encoding.check(self.schema)
        if (self.network.sizes[0], self.network.sizes[-1]) != (
            len(self.encoding),
            len(output_names(self.schema.target)),
        ):
            raise ValueError("a network that does not fit the attributes")
        if not 0 <= self.history.kept < len(self.history.training):
            raise ValueError("a kept epoch outside the history")

    @cached_property
    def unit_names(self) -> tuple[tuple[str, ...], ...]:
        """By layer. Hidden neurons are numbered on through the layers."""
        numbers = iter(range(1, sum(self.network.sizes) + 1))
        hidden = (tuple(f"h{next(numbers)}" for _ in range(size)) for size in self.network.sizes[1:-1])
        return self.encoding.names(self.schema), *hidden, output_names(self.schema.target)

    def scores(self, data: Dataset) -> Floats:
        outputs, feed = np.empty((len(data), self.network.sizes[-1])), Feed(self.encoding, self.schema)

        def answer(rows: slice) -> None:
            outputs[rows] = self.network.outputs(feed.of(data.part(rows)))

        parallel_map(answer, feed.first.row_blocks(len(data)))
        with np.errstate(over="ignore", invalid="ignore"):
            return as_scores(self.schema.target, self.centre + self.scale * outputs)

    def facts(self) -> dict[str, Any]:
        return {"layers": list(self.network.sizes), "epochs": self.history.kept, "weights": len(self.network.weights)}

    @property
    def title(self) -> str:
        if self.network.sizes[1:] == (1,):
            return tr("Single neuron")
        return tr("Network {layers}", layers="–".join(map(str, self.network.sizes)))

    @property
    def progress(self) -> str:
        kept, run = self.history.kept, len(self.history.training) - 1
        if len(self.history.validation):
            return tr(
                "The weights are those of epoch {kept} of {run}, the best on the validation rows.", kept=kept, run=run
            )
        return tr_n("Trained for {n} epoch.", "Trained for {n} epochs.", run)

    def text(self) -> str:
        lines = list(islice(self._weight_lines(), _MOST_TEXT_LINES))
        scaling = tr("The weights apply to inputs scaled onto −1 to 1.") if self.scales_inputs else ""
        cut = tr("Only the first weights are listed.") if len(lines) == _MOST_TEXT_LINES else ""
        return "\n\n".join(
            [self.title, sentences(self.progress, scaling, self.many_labels_remark, cut), aligned(lines).strip()]
        )

    @property
    def scales_inputs(self) -> bool:
        return bool(self.encoding.centres.any() or (self.encoding.scales != 1).any())

    @property
    def many_labels_remark(self) -> str:
        if len(Feed(self.encoding, self.schema).first) == len(self.encoding):
            return ""
        return tr(
            "An attribute with over {count} labels keeps inputs of 0 and 1, which are all 0 where it is missing.",
            count=MOST_SCALED_LABELS,
        )

    def _weight_lines(self) -> Iterator[tuple[str, str]]:
        for layer in range(1, len(self.network.sizes)):
            activation = self.network.activation if layer == len(self.network.sizes) - 1 else "sigmoid"
            sources = (*self.unit_names[layer - 1], tr("(bias)"))
            for name, weights in zip(self.unit_names[layer], self.network.matrix(layer), strict=True):
                yield from (("", ""), (f"{name} ({tr(activation)})", ""))
                yield from (
                    (f"    {source}", short_number(weight)) for source, weight in zip(sources, weights, strict=True)
                )

    def views(self, data: Dataset | None) -> tuple[View, ...]:
        """Without `data`, for a network that is still training."""

        def activate(row: int) -> tuple[Floats, ...]:
            assert data is not None
            units = self.network.units_for(self.encoding.matrix(data.take([row]))[0])
            return tuple(units[kernels.OUTPUTS, self.network.span(layer)] for layer in range(len(self.network.sizes)))

        matrices = [self.network.matrix(layer) for layer in range(1, len(self.network.sizes))]
        diagram = NetworkView(
            key="network",
            title=self.title,
            caption=self.progress,
            inputs=self.unit_names[0],
            outputs=self.unit_names[-1],
            weights=tuple(matrix[:, :-1] for matrix in matrices),
            biases=tuple(matrix[:, -1] for matrix in matrices),
            row_count=0 if data is None else len(data),
            activate=None if data is None else activate,
        )
        return diagram, self.loss_plot()

    def loss_plot(self) -> PlotView:
        history = self.history
        epochs = np.arange(len(history.training), dtype=float)
        few = len(epochs) <= showing.MOST_BARS
        layers: list[Layer] = [Line(x=epochs, y=history.training, name=tr("Training"), colour=0, markers=few)]
        if len(history.validation):
            layers.append(Line(x=epochs, y=history.validation, name=tr("Validation"), colour=1, markers=few))
            layers.append(Guide(x=history.kept, name=tr("Weights kept")))
        return PlotView(
            key="loss",
            title=tr("Loss by epoch"),
            caption=tr("Each training row's error is taken just before the network learns from it."),
            x=Axis(tr("Epoch")),
            y=Axis(tr("Mean squared error")),
            layers=tuple(layers),
        )

    def explain(self, data: Dataset) -> Working:
        return working.of_model(self)

    def explain_row(self, row: Dataset) -> Working:
        return working.of_row(self, row)
