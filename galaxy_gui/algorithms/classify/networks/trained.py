"""A trained network: its answers, and the record of its training."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.networks.inputs import MOST_SCALED_LABELS, InputEncoder
from galaxy_gui.algorithms.classify.networks.network import Network
from galaxy_gui.algorithms.classify.networks.training import History
from galaxy_gui.algorithms.classify.outputs import as_scores, output_names
from galaxy_gui.algorithms.encoding import Encoding
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.learner import Model
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.views import Axis, Guide, Layer, Line, PlotView


@dataclass(frozen=True, kw_only=True, eq=False)
class TrainedNetwork(Model):
    """Weights, with the coding of inputs and outputs. A numeric answer is `centre` + `scale` × the output."""

    encoding: Encoding
    network: Network
    centre: float
    scale: float
    history: History
    # Whether it was made by WEKA's procedure, in which two classes have an output each.
    as_weka: bool = False

    def __post_init__(self) -> None:
        self.encoding.check(self.schema)
        if (self.network.sizes[0], self.network.sizes[-1]) != (
            len(self.encoding),
            len(output_names(self.schema.target, not self.as_weka)),
        ):
            raise ValueError("a network that does not fit the attributes")
        if not 0 <= self.history.kept < len(self.history.training):
            raise ValueError("a kept epoch outside the history")

    @cached_property
    def unit_names(self) -> tuple[tuple[str, ...], ...]:
        """By layer. Hidden neurons are numbered on through the layers."""
        numbers = iter(range(1, sum(self.network.sizes) + 1))
        hidden = (tuple(f"h{next(numbers)}" for _ in range(size)) for size in self.network.sizes[1:-1])
        return self.encoding.names(self.schema), *hidden, output_names(self.schema.target, not self.as_weka)

    def scores(self, data: Dataset) -> Floats:
        outputs, feed = (
            np.empty((len(data), self.network.sizes[-1])),
            InputEncoder(self.encoding, self.schema, self.as_weka),
        )

        def answer(rows: slice) -> None:
            outputs[rows] = self.network.outputs(feed.of(data.part(rows)))

        parallel_map(answer, feed.first.row_blocks(len(data)))
        with np.errstate(over="ignore", invalid="ignore"):
            return as_scores(self.schema.target, self.centre + self.scale * outputs)

    @property
    def progress(self) -> str:
        kept, run = self.history.kept, len(self.history.training) - 1
        if len(self.history.validation):
            return tr(
                "The weights are those of epoch {kept} of {run}, the best on the validation rows.", kept=kept, run=run
            )
        return tr_n("Trained for {n} epoch.", "Trained for {n} epochs.", run)

    @property
    def scales_inputs(self) -> bool:
        return bool(self.encoding.centres.any() or (self.encoding.scales != 1).any())

    @property
    def many_labels_remark(self) -> str:
        if len(InputEncoder(self.encoding, self.schema, self.as_weka).first) == len(self.encoding):
            return ""
        return tr(
            "An attribute with over {count} labels keeps inputs of 0 and 1, which are all 0 where it is missing.",
            count=MOST_SCALED_LABELS,
        )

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
