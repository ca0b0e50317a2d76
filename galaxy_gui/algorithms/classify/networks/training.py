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
RUNAWAY = 1000
_SMALL_MOVE, _FEW_TURNS = 1e-3, 3


class Diverged(Exception):
    def __init__(self, epoch: int) -> None:
        self.epoch = epoch


@dataclass(frozen=True, eq=False)
class Examples:
    """`shares` are the rows' weights, which multiply the learning rate."""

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
    """`as_weka` keeps the rows in their order, stops early by WEKA's rule, and takes only overflow for divergence."""

    rate: float
    momentum: float
    decay: bool
    epochs: int
    patience: int
    seed: int
    as_weka: bool


@stored("network-history")
@dataclass(frozen=True, eq=False)
class History:
    """Mean squared errors by epoch, from 0 for the untrained network. `rate` is the one in use at epoch `kept`."""

    training: Floats
    validation: Floats
    kept: int
    rate: float

    @property
    def is_jagged(self) -> bool:
        """Whether the loss jumps up and down. With the rows in one fixed order, that is the mark of chaos."""
        moves = np.diff(self.training[1:])
        directions = np.sign(moves) * (abs(moves) > _SMALL_MOVE * self.training[2:])
        return bool((directions[1:] * directions[:-1] < 0).sum() >= _FEW_TURNS)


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
    runaway = RUNAWAY * (training[0] + np.vdot(examples.wanted, examples.wanted) / examples.wanted.size)
    rates = plan.rate / np.arange(1, plan.epochs + 2) if plan.decay else np.full(plan.epochs + 1, plan.rate)
    work = weight_count((sum(part.shape[1] for part in examples.inputs), *network.sizes[1:])) + _ROW_OVERHEAD
    at_once = 1 if held_back else int(np.clip(_WORK_AT_ONCE / count / work, 1, _EPOCHS_AT_ONCE))
    # With validation rows, WEKA leaves out the last epoch.
    last = plan.epochs - (plan.as_weka and held_back is not None and plan.epochs > 1)
    best, kept, done, rises = start, 0, 0, 0
    while True:
        yield best, History(training[: done + 1], validation[: done + 1], kept, float(rates[kept]))
        if done == last or (rises > plan.patience if plan.as_weka else done - kept >= plan.patience):
            return
        now = rates[done : min(done + at_once, plan.epochs)]
        orders = np.tile(np.arange(count), (len(now), 1))
        if not plan.as_weka:
            random.permuted(orders, axis=1, out=orders)
        rows, losses = (*examples.inputs, examples.wanted, examples.shares), np.zeros(len(now))
        kernels.run_epochs(*network.parts, *rows, orders, now, plan.momentum, moves, units, losses, jobs.stop_flag())
        jobs.checkpoint((done + len(now)) / plan.epochs)
        losses /= examples.wanted.size
        sound = np.isfinite(losses) if plan.as_weka else losses <= runaway
        sound[-1] &= np.isfinite(network.weights).all()
        if not sound.all():
            raise Diverged(done + int(sound.argmin()) + 1)
        training[done + 1 : done + len(now) + 1] = losses
        done += len(now)
        if held_back:
            validation[done] = held_back.loss(network)
            rises = 0 if done == 1 or validation[done] < validation[done - 1] else rises + 1
        if not held_back or validation[done] < validation[kept] or (plan.as_weka and done == 1):
            best, kept = network.copy(), done
