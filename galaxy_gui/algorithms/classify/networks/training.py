"""Epoch after epoch, with an eye on the validation rows and on divergence."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.classify.networks import kernels
from galaxy_gui.algorithms.classify.networks.inputs import Inputs
from galaxy_gui.algorithms.classify.networks.network import Network, weight_count
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.stored import stored

# Weight updates between one look at progress and the next, and the most epochs, so that the picture moves.
_WORK_AT_ONCE = 4e7
_EPOCHS_AT_ONCE = 100
_ROW_OVERHEAD = 200
# A loss this many times that of the untrained network is divergence.
_RUNAWAY = 1000


class Diverged(Exception):
    def __init__(self, epoch: int) -> None:
        self.epoch = epoch


@dataclass(frozen=True, eq=False)
class Examples:
    """`shares` are the rows' weights, scaled to a mean of 1."""

    inputs: Inputs
    wanted: Floats
    shares: Floats

    def loss(self, network: Network) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            errors = network.outputs(self.inputs)
            errors -= self.wanted
            return float(self.shares @ np.vecdot(errors, errors) / errors.size)


@dataclass(frozen=True, kw_only=True)
class Schedule:
    rate: float
    momentum: float
    decay: bool
    epochs: int
    patience: int
    seed: int


@stored("network-history")
@dataclass(frozen=True, eq=False)
class History:
    """Mean squared errors by epoch, from 0 for the untrained network. `rate` is the one in use at epoch `kept`."""

    training: Floats
    validation: Floats
    kept: int
    rate: float


def train(
    start: Network, examples: Examples, held_back: Examples | None, plan: Schedule
) -> Iterator[tuple[Network, History]]:
    """The network to keep so far, every few milliseconds. The last is the trained one."""
    network, random = start.copy(), np.random.default_rng(plan.seed)
    moves, units, count = np.zeros_like(network.weights), network.blank_units(), len(examples.shares)
    training, validation = np.empty(plan.epochs + 1), np.empty(plan.epochs + 1 if held_back else 0)
    training[0] = examples.loss(network)
    if held_back:
        validation[0] = held_back.loss(network)
    runaway = _RUNAWAY * (training[0] + np.vdot(examples.wanted, examples.wanted) / examples.wanted.size)
    rates = plan.rate / np.arange(1, plan.epochs + 2) if plan.decay else np.full(plan.epochs + 1, plan.rate)
    work = weight_count((sum(part.shape[1] for part in examples.inputs), *network.sizes[1:])) + _ROW_OVERHEAD
    at_once = 1 if held_back else int(np.clip(_WORK_AT_ONCE / count / work, 1, _EPOCHS_AT_ONCE))
    best, kept, done = start, 0, 0
    while True:
        yield best, History(training[: done + 1], validation[: done + 1], kept, float(rates[kept]))
        if done == plan.epochs or done - kept >= plan.patience:
            return
        now = rates[done : min(done + at_once, plan.epochs)]
        orders = np.tile(np.arange(count), (len(now), 1))
        random.permuted(orders, axis=1, out=orders)
        rows, losses = (*examples.inputs, examples.wanted, examples.shares), np.zeros(len(now))
        kernels.run_epochs(*network.parts, *rows, orders, now, plan.momentum, moves, units, losses, jobs.stop_flag())
        jobs.checkpoint((done + len(now)) / plan.epochs)
        losses /= examples.wanted.size
        sound = losses <= runaway
        sound[-1] &= np.isfinite(network.weights).all()
        if not sound.all():
            raise Diverged(done + int(sound.argmin()) + 1)
        training[done + 1 : done + len(now) + 1] = losses
        done += len(now)
        if held_back:
            validation[done] = held_back.loss(network)
        if not held_back or validation[done] < validation[kept]:
            best, kept = network.copy(), done
