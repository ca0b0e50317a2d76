"""What the single neuron and the multilayer perceptron share."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify.networks.inputs import MOST_SCALED_LABELS, InputEncoder, network_encoding
from galaxy_gui.algorithms.classify.networks.model import NetworkModel
from galaxy_gui.algorithms.classify.networks.network import Network, weight_count
from galaxy_gui.algorithms.classify.networks.training import Diverged, Examples, Schedule, train
from galaxy_gui.algorithms.classify.outputs import output_names, wanted_outputs
from galaxy_gui.algorithms.encoding import check_cells, number_scaling, width_of
from galaxy_gui.core import jobs
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, LimitError, Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.options import Option, OptionField
from galaxy_gui.core.schema import Schema

MAX_WEIGHTS = 50_000_000
_MOST_RESTARTS = 12
_SMALL_WEIGHT = 0.05
_BENT_SUM = 4

Rate = Annotated[float, Option(mark("Learning rate"), mark("How far the weights move after each row."), above=0)]
Momentum = Annotated[
    float,
    Option(mark("Momentum"), mark("The share of a weight's last move that is added to its next."), minimum=0, below=1),
]
Epochs = Annotated[
    int,
    Option(
        mark("Epochs"),
        mark("Passes through the training rows. 0 keeps the starting weights."),
        minimum=0,
        maximum=10**7,
    ),
]


@dataclass(frozen=True, kw_only=True)
class NetworkLearner(Learner):
    capabilities = Capabilities(numeric_class=True)
    in_course = True

    rate: Rate = 0.3
    momentum: Momentum = 0.2
    epochs: Epochs = 500
    validation: Annotated[
        float,
        Option(
            mark("Validation share (%)"),
            mark("Rows held back to stop training early. The weights that did best on them are kept."),
            minimum=0,
            below=100,
        ),
    ] = 0.0
    patience: Annotated[
        int,
        Option(
            mark("Patience"),
            mark("Stop after this many epochs without a better validation loss."),
            minimum=1,
            advanced=True,
        ),
    ] = 20
    beta: Annotated[
        float, Option(mark("Steepness β"), mark("The sigmoid is 1 / (1 + exp(−β × sum))."), above=0, advanced=True)
    ] = 1.0
    decay: Annotated[
        bool, Option(mark("Decay"), mark("Divide the learning rate by the epoch's number."), advanced=True)
    ] = False
    normalize: Annotated[
        bool,
        Option(
            mark("Scale the inputs"),
            mark("Map each input, and a numeric class, onto −1 to 1. Turn it off to follow a calculation by hand."),
            advanced=True,
        ),
    ] = True
    restart: Annotated[
        bool,
        Option(
            mark("Restart if it diverges"), mark("Start again at half the learning rate, and say so."), advanced=True
        ),
    ] = True
    seed: Annotated[
        int,
        Option(mark("Seed"), mark("Settles the starting weights and the order of the rows."), minimum=0, advanced=True),
    ] = 0

    @classmethod
    def options(cls) -> tuple[OptionField, ...]:
        """A learner's own options come before the shared ones."""
        return tuple(sorted(super().options(), key=lambda option: option.name in NetworkLearner.__dataclass_fields__))

    @abstractmethod
    def _hidden_sizes(self, inputs: int, schema: Schema) -> tuple[int, ...]: ...

    @abstractmethod
    def _activation(self, schema: Schema) -> str: ...

    @abstractmethod
    def _typed_weights(self, network: Network, names: Callable[[], tuple[str, ...]]) -> Network:
        """`network` with the starting weights that the user gave, if any. `names` gives its inputs."""

    def _sizes(self, inputs: int, schema: Schema) -> tuple[int, ...]:
        return inputs, *self._hidden_sizes(inputs, schema), len(output_names(schema.target))

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_cells(len(data), width_of(data.schema, MOST_SCALED_LABELS))
        if (count := weight_count(self._sizes(width_of(data.schema), data.schema))) > MAX_WEIGHTS:
            message = tr(
                "The network would have {count} weights; the limit is {limit}. Use fewer neurons.",
                count=count,
                limit=MAX_WEIGHTS,
            )
            raise LimitError(message)

    def _fit(self, data: Dataset) -> Model:
        data, schema, random = data.drop_zero_weight(), data.schema, np.random.default_rng(self.seed)
        encoding, centre, scale = network_encoding(data, self.normalize), 0.0, 1.0
        if self.normalize and not schema.target.is_categorical:
            _, centre, scale = number_scaling(data.target, None, "range")
        feed = InputEncoder(encoding, schema)
        network = self._random_network(self._sizes(len(encoding), schema), feed.width, schema, random)
        start = self._typed_weights(network, partial(encoding.names, schema))

        def examples(part: Dataset) -> Examples:
            wanted = (wanted_outputs(schema.target, part.target) - centre) / scale
            return Examples(feed.of(part), wanted, part.weights / part.weights.mean())

        held, others = self._held_back(data, random)
        validation = examples(data.take(held)) if len(held) else None
        build = partial(NetworkModel, schema=schema, encoding=encoding, centre=centre, scale=scale)
        model = self._trained(start, examples(data.take(others) if len(held) else data), validation, build)
        if self.validation and not len(held):
            note = Note(tr("There were too few rows to hold any back, so training did not stop early."))
            return replace(model, notes=(*model.notes, note))
        return model

    def _random_network(
        self, sizes: tuple[int, ...], width: int, schema: Schema, random: np.random.Generator
    ) -> Network:
        """`width` inputs count for a row."""
        network = Network(sizes, random.uniform(-1, 1, weight_count(sizes)), self._activation(schema), self.beta)
        # Small weights start a network off nearly linear. That suits numbers, but would stall on classes such as XOR.
        starts_bent = len(sizes) > 2 and schema.target.is_categorical
        for layer, below in enumerate((width, *sizes[1:-1]), 1):
            network.matrix(layer)[:] *= _BENT_SUM / (below + 1) if starts_bent else _SMALL_WEIGHT
        return network

    def _held_back(self, data: Dataset, random: np.random.Generator) -> tuple[Rows, Rows]:
        """Validation rows, evenly spaced through the rows sorted by class; and the others."""
        count = min(round(len(data) * self.validation / 100), len(data) - 1)
        is_held = np.zeros(len(data), bool)
        if count:
            order = random.permutation(len(data))
            order = order[np.argsort(data.target[order], kind="stable")]
            is_held[order[((np.arange(count) + 0.5) * len(data) / count).astype(int)]] = True
        return np.flatnonzero(is_held), np.flatnonzero(~is_held)

    def _trained(
        self, start: Network, examples: Examples, held: Examples | None, build: Callable[..., NetworkModel]
    ) -> NetworkModel:
        plan = Schedule(
            rate=self.rate,
            momentum=self.momentum,
            decay=self.decay,
            epochs=self.epochs,
            patience=self.patience,
            seed=self.seed,
        )
        notes: tuple[Note, ...] = ()
        epoch = 0
        for _ in range(1 + _MOST_RESTARTS * self.restart):
            try:
                for network, history in train(start, examples, held, plan):
                    model = partial(build, network=network, history=history, notes=notes)
                    jobs.preview(lambda model=model: model().views(None))  # type: ignore[misc]
                return model()
            except Diverged as diverged:
                epoch, plan = epoch or diverged.epoch, replace(plan, rate=plan.rate / 2)
            facts = {"epoch": epoch, "rate": short_number(self.rate)}
            text = tr(
                "Training diverged in epoch {epoch} at a learning rate of {rate}, and was started again at {lower}.",
                lower=short_number(plan.rate),
                **facts,
            )
            notes = (Note(text, doubt=True),)
        raise DataError(
            tr(
                "Training diverged in epoch {epoch}: the error grew without bound. Use a learning rate below "
                "{rate}, or scale the inputs.",
                **facts,
            )
        )
