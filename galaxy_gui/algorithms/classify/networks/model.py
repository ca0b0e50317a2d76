"""A trained network's text and pictures."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from galaxy_gui.algorithms.classify.networks import kernels, working
from galaxy_gui.algorithms.classify.networks.trained import TrainedNetwork
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import NetworkView, View, Working
from galaxy_gui.core.wording import aligned, sentences

_MOST_TEXT_LINES = 5000


@stored("network-model")
@dataclass(frozen=True, kw_only=True, eq=False)
class NetworkModel(TrainedNetwork):
    """The network, with its text, diagram and working."""

    def facts(self) -> dict[str, Any]:
        return {"layers": list(self.network.sizes), "epochs": self.history.kept, "weights": len(self.network.weights)}

    @property
    def title(self) -> str:
        if self.network.sizes[1:] == (1,):
            return tr("Single neuron")
        return tr("Network {layers}", layers="–".join(map(str, self.network.sizes)))

    def text(self) -> str:
        lines = list(islice(self._weight_lines(), _MOST_TEXT_LINES))
        scaling = tr("The weights apply to inputs scaled onto −1 to 1.") if self.scales_inputs else ""
        cut = tr("Only the first weights are listed.") if len(lines) == _MOST_TEXT_LINES else ""
        return "\n\n".join(
            [self.title, sentences(self.progress, scaling, self.many_labels_remark, cut), aligned(lines).strip()]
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

    def explain(self, data: Dataset) -> Working:
        return working.of_model(self)

    def explain_row(self, row: Dataset) -> Working:
        return working.of_row(self, row)
