"""Data with its steps, sorted into what is done once and what each fold must do again."""

from collections.abc import Iterable
from dataclasses import dataclass

from galaxy_gui.core import jobs
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored

REPLAYED = (Effect.FIXED, Effect.LEARNED)


@dataclass(frozen=True, eq=False)
class Stage:
    """A step fitted on all rows, and the data that it leaves."""

    step: Filter
    transform: Transform
    data: Dataset


def run_step(step: Filter, data: Dataset) -> Stage:
    step.check(data)
    with jobs.stage(0, 0.5):
        transform = step.fit(data)
    with jobs.stage(0.5, 1):
        return Stage(step, transform, transform.apply(data))


def run_steps(steps: Iterable[Filter], data: Dataset) -> tuple[Stage, ...]:
    listed, stages = tuple(steps), []
    for position, step in enumerate(listed):
        with jobs.stage(position / len(listed), (position + 1) / len(listed)):
            stages.append(run_step(step, data))
        data = stages[-1].data
    return tuple(stages)


@stored("preparation")
@dataclass(frozen=True, kw_only=True, eq=False)
class Preparation:
    """`data` has been through the `settled` steps only. `shown` is the same rows after the `refitted` ones too.

    Tests deal and score by `shown`'s class, and hand `data`'s rows to the learner, so no fold sees a
    value that was worked out with the help of its test rows. `to_shown` are the transforms that made `shown`.
    """

    source: Schema
    steps: tuple[Filter, ...]
    fit_once: bool
    settled: tuple[Transform, ...]
    refitted: tuple[Filter, ...]
    data: Dataset
    shown: Dataset
    to_shown: tuple[Transform, ...] = ()


def prepare(source: Dataset, steps: tuple[Filter, ...], fit_once: bool = False) -> Preparation:
    """With `fit_once`, every step is settled on all rows, as in WEKA, and tests can see the answers."""
    per_fold = (position for position, step in enumerate(steps) if step.effect in (Effect.LEARNED, Effect.TRAINING))
    first = len(steps) if fit_once else next(per_fold, len(steps))
    with jobs.stage(0, 0.5):
        early = run_steps(steps[:first], source)
    data = early[-1].data if early else source
    with jobs.stage(0.5, 1):
        shown, to_shown = _without_balancing(steps[first:], data)
    if any(step.effect is Effect.ROWS for step in steps[first:]):
        data = data.take(data.positions_of(shown.row_ids))
    return Preparation(
        source=source.schema,
        steps=steps,
        fit_once=fit_once,
        settled=tuple(stage.transform for stage in early if stage.step.effect in REPLAYED),
        refitted=tuple(step for step in steps[first:] if step.effect is not Effect.ROWS),
        data=data,
        shown=shown,
        to_shown=to_shown,
    )


def _without_balancing(steps: tuple[Filter, ...], data: Dataset) -> tuple[Dataset, tuple[Transform, ...]]:
    """The rows to test on, and the transforms that made them.

    Each step is still fitted on the balanced rows, so it makes the columns and labels that the next one names.
    """
    balanced, transforms = data, []
    for step in steps:
        stage = run_step(step, balanced)
        if step.effect in REPLAYED:
            transforms.append(stage.transform)
        if step.effect is not Effect.TRAINING:
            if data is balanced:
                data = stage.data
            else:
                data = (stage.transform if step.effect in REPLAYED else step.fit(data)).apply(data)
        balanced = stage.data
    return data, tuple(transforms)


def replayed(transforms: Iterable[Transform], data: Dataset) -> Dataset:
    for transform in transforms:
        jobs.checkpoint()
        data = transform.apply(data)
    return data


def needed_by(transforms: tuple[Transform, ...], outputs: frozenset[str]) -> frozenset[str]:
    for transform in reversed(transforms):
        outputs = transform.needs(outputs)
    return outputs
