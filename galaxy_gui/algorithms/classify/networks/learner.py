"""What the single neuron and the multilayer perceptron share."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.networks.inputs import MOST_SCALED_LABELS, InputEncoder, network_encoding
from galaxy_gui.algorithms.classify.networks.model import NetworkModel
from galaxy_gui.algorithms.classify.networks.network import Network, weight_count
from galaxy_gui.algorithms.classify.networks.training import RUNAWAY, Diverged, Examples, History, Schedule, train
from galaxy_gui.algorithms.classify.outputs import output_names, wanted_outputs
from galaxy_gui.algorithms.encoding import Encoding, check_cells, number_scaling, width_of
from galaxy_gui.core import jobs
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, LimitError, Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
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


class Start(NamedTuple):
    """What training starts from: the coding of the inputs, a random network, and the rows to learn and to hold back."""

    encoding: Encoding
    network: Network
    learned: Dataset
    held: Dataset


@dataclass(frozen=True, kw_only=True)
class NetworkLearner(Learner):
    capabilities = Capabilities(numeric_class=True)
    group = LearnerGroup.FUNCTIONS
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

    @property
    def _as_weka(self) -> bool:
        return False

    @property
    def _scales_class(self) -> bool:
        return self.normalize

    def _sizes(self, inputs: int, schema: Schema) -> tuple[int, ...]:
        return inputs, *self._hidden_sizes(inputs, schema), len(output_names(schema.target, not self._as_weka))

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_cells(len(data), width_of(data.schema, None if self._as_weka else MOST_SCALED_LABELS))
        if (count := weight_count(self._sizes(width_of(data.schema), data.schema))) > MAX_WEIGHTS:
            message = tr(
                "The network would have {count} weights; the limit is {limit}. Use fewer neurons.",
                count=count,
                limit=MAX_WEIGHTS,
            )
            raise LimitError(message)

    def _fit(self, data: Dataset) -> Model:
        schema, as_weka = data.schema, self._as_weka
        (encoding, network, learned, held), centre, scale = self._start(data), 0.0, 1.0
        if self._scales_class and not schema.target.is_categorical:
            _, centre, scale = number_scaling(data.target, data.given_weights, "range")
        feed, start = (
            InputEncoder(encoding, schema, as_weka),
            self._typed_weights(network, partial(encoding.names, schema)),
        )

        def examples(part: Dataset) -> Examples:
            wanted = (wanted_outputs(schema.target, part.target, not as_weka) - centre) / scale
            return Examples(feed.of(part), wanted, part.weights / (1.0 if as_weka else part.weights.mean()))

        build = partial(NetworkModel, schema=schema, encoding=encoding, centre=centre, scale=scale, as_weka=as_weka)
        model = self._trained(start, examples(learned), examples(held) if len(held) else None, build)
        return replace(model, notes=(*model.notes, *self._notes(model.history)))

    def _notes(self, history: History) -> Iterator[Note]:
        if self.validation and not len(history.validation):
            yield Note(tr("There were too few rows to hold any back, so training did not stop early."))
        if self._as_weka and history.training[history.kept] > RUNAWAY * history.training[0]:
            text = tr("The error grew as training went on. Use a lower learning rate, or scale the inputs.")
            yield Note(text, doubt=True)
        if self._as_weka and history.is_jagged:
            yield Note(
                tr(
                    "The figures may differ from WEKA's. The error jumps up and down between epochs, and such "
                    "training magnifies the last digit of rounding. A lower learning rate steadies it."
                )
            )

    def _start(self, data: Dataset) -> Start:
        data, schema, random = data.drop_zero_weight(), data.schema, np.random.default_rng(self.seed)
        encoding = network_encoding(data, self.normalize)
        network = self._random_network(
            self._sizes(len(encoding), schema), InputEncoder(encoding, schema).width, schema, random
        )
        held, others = self._held_back(data, random)
        return Start(encoding, network, data.take(others) if len(held) else data, data.take(held))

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
            as_weka=self._as_weka,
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
