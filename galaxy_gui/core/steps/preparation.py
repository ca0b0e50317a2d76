"""Data with its steps, sorted into what is done once and what each fold must do again."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.data.groups import group_numbers, merged_groups
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.schema import Role, Schema
from galaxy_gui.core.steps.lineage import sources_of, with_sources
from galaxy_gui.core.steps.relabelling import columns_with_named_labels
from galaxy_gui.core.steps.reshaping import Reshaping, TableStep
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
    if step.effect is Effect.LEARNED:
        memory.keep_reserve()
    with jobs.stage(0, 0.5):
        transform = step.fit(data)
    with jobs.stage(0.5, 1):
        made = with_sources(transform.apply(data), transform, data.schema)
    return Stage(step, transform, made.replace(row_ids=None) if step.effect is Effect.TABLE else made)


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

    If a refitted step drops rows, only those that it keeps are tested, and `all_rows` has the others too, for the
    steps before it. `stand_ins` then gives, for each of those, the position of the row that was kept in its place.
    `named_labels` has, by a refitted step's position, the columns that it made and whose labels later steps name.

    If steps make the table itself, as a join does, `table` is what they make, and `source` is its schema. They are
    then in `reshaping`, and not in `settled`.
    """

    source: Schema
    steps: tuple[Filter, ...]
    fit_once: bool
    settled: tuple[Transform, ...]
    refitted: tuple[Filter, ...]
    data: Dataset
    shown: Dataset
    to_shown: tuple[Transform, ...] = ()
    all_rows: Dataset | None = None
    stand_ins: Rows | None = None
    named_labels: dict[int, Dataset] = field(default_factory=dict)
    # The columns that the rows' `groups` come from.
    grouped_by: tuple[str, ...] = ()
    table: Dataset | None = None
    reshaping: Reshaping | None = None

    def with_dropped_rows(self, part: Dataset) -> Dataset:
        """Some rows of `data` with their share of the dropped ones, so that a fold can run every step in order."""
        if self.all_rows is None:
            return part
        if len(part) == len(self.data):
            return self.all_rows
        own = self.all_rows.positions_of(part.row_ids)
        is_in_part = np.zeros(len(self.all_rows), bool)
        is_in_part[own] = True
        dropped, leaders = self._dropped_rows
        joins = is_in_part[leaders].all(axis=0)
        if self.all_rows.times is not None:
            joins &= self.all_rows.times[dropped] <= self.all_rows.times[own].max(initial=-np.inf)
        return self.all_rows.take(np.r_[own, dropped[joins]])

    @cached_property
    def _dropped_rows(self) -> tuple[Rows, Rows]:
        """Their positions, and for each the two tested rows that it trains with: its twin, and one of its group."""
        assert self.all_rows is not None and self.stand_ins is not None
        tested = self.all_rows.positions_of(self.data.row_ids)
        dropped = np.delete(np.arange(len(self.all_rows)), tested)
        groups = np.arange(len(self.all_rows)) if self.all_rows.groups is None else self.all_rows.groups
        member = np.full(groups.max() + 1, -1)
        member[groups[tested]] = tested
        twins = self.stand_ins[dropped]
        kin = np.array([member[groups[twins]], member[groups[dropped]]])
        # Rows with no kin among the tested ones are spread evenly over them.
        anyone = np.where((kin < 0).all(axis=0), tested[twins % len(tested)], kin.max(axis=0))
        return dropped, np.where(kin < 0, anyone, kin)

    @cached_property
    def classes(self) -> Dataset:
        """The class as it is on screen, for every row that a fold may train on."""
        rows = self.shown if self.all_rows is None else replayed(self.to_shown, self.all_rows)
        return rows.only(np.array([rows.schema.class_index]))


def prepare(source: Dataset, steps: tuple[Filter, ...], fit_once: bool = False) -> Preparation:
    """With `fit_once`, every step is settled on all rows, as in WEKA, and tests can see the answers."""
    per_fold = (position for position, step in enumerate(steps) if step.effect in (Effect.LEARNED, Effect.TRAINING))
    first = len(steps) if fit_once else next(per_fold, len(steps))
    _refuse_late_tables(steps[first:])
    start = max((place + 1 for place, step in enumerate(steps[:first]) if isinstance(step, TableStep)), default=0)
    with jobs.stage(0, 0.25):
        source, reshaping = _reshaped(source, steps[:start]) if start else (source, None)
    with jobs.stage(0.25, 0.5):
        early = run_steps(steps[start:first], source)
    data = early[-1].data if early else source
    settled = tuple(stage.transform for stage in early if stage.step.effect in REPLAYED)
    preparation = Preparation(
        source=source.schema,
        steps=steps,
        fit_once=fit_once,
        settled=settled,
        refitted=steps[first:],
        data=data,
        shown=data,
        table=source if start else None,
        reshaping=reshaping,
    )
    with jobs.stage(0.5, 1):
        return _with_refitted_steps(preparation)


def _refuse_late_tables(refitted: tuple[Filter, ...]) -> None:
    for step in refitted:
        if step.effect is Effect.TABLE:
            message = tr(
                "{step} makes other rows, so it must come before {other}, which each fold runs again. Move it up.",
                step=step.name,
                other=refitted[0].name,
            )
            raise DataError(message)


def _reshaped(source: Dataset, steps: tuple[Filter, ...]) -> tuple[Dataset, Reshaping]:
    """The table that the steps make, and the way there for new rows."""
    data, attributes, transforms, open_labels = source, {each.name: each for each in source.schema}, [], set[str]()
    for step in steps:
        data = _with_removed_groups(data, source) if isinstance(step, TableStep) else data
        stage = run_step(step, data)
        transform = stage.transform if step.effect in REPLAYED else None
        if isinstance(step, TableStep):
            open_labels.update(each.name for each in data.schema if each.is_coded)
            if (transform := step.for_new_rows(stage.transform)) is None:
                # Columns that came with appended rows come with new rows too.
                attributes |= {
                    a.name: attributes.get(a.name, a) for a in stage.data.schema if a.name not in data.schema
                }
        if transform is not None:
            transforms.append((transform, step.effect))
        data = stage.data
        source = data if isinstance(step, TableStep) else source
    return data, Reshaping(
        source=Schema(tuple(attributes.values())),
        transforms=tuple(transform for transform, _ in transforms),
        open_labels=tuple(sorted(open_labels)),
        keeps_rows=all(effect is not Effect.TABLE for _, effect in transforms),
    )


def removed_groups(data: Dataset, source: Dataset) -> list[str]:
    """The columns of `source` that name groups, and that steps have left no trace of in `data`."""
    kept = {name for attribute in data.schema for name in sources_of(attribute)}
    return [each.name for each in source.schema if each.role is Role.GROUP and each.name not in kept]


def _with_removed_groups(data: Dataset, source: Dataset) -> Dataset:
    """A patient's rows stay together though the patient's number was removed."""
    if not (removed := removed_groups(data, source)):
        return data
    groupings = [group_numbers(source.column(name))[source.positions_of(data.row_ids)] for name in removed]
    return data.replace(groups=merged_groups(groupings if data.groups is None else [*groupings, data.groups]))


def _with_refitted_steps(start: Preparation) -> Preparation:
    """Test rows skip balancing. Each step is still fitted on the balanced rows, so it makes what the next one names."""
    steps, balanced, shown = start.refitted, start.data, start.data
    transforms, named_labels, stand_ins = [], {}, np.arange(len(shown))
    for position, step in enumerate(steps):
        stage, before = run_step(step, balanced), shown
        if step.effect in REPLAYED:
            transforms.append(stage.transform)
        if step.effect is Effect.ROWS and (firsts := step.stand_ins(shown)) is not None:
            places, kept_for = start.data.positions_of(shown.row_ids), np.arange(len(stand_ins))
            kept_for[places] = places[firsts]
            stand_ins = kept_for[stand_ins]
        if step.effect is not Effect.TRAINING:
            if shown is balanced:
                shown = stage.data
            elif step.effect in REPLAYED:
                shown = with_sources(stage.transform.apply(shown), stage.transform, shown.schema)
            else:
                shown = step.fit(shown).apply(shown)
        later = steps[position + 1 :] if step.effect is Effect.LEARNED else ()
        if named := columns_with_named_labels(before.schema, shown.schema, later):
            named_labels[position] = shown.only(np.array(named))
        balanced = stage.data
    done = replace(start, shown=shown, to_shown=tuple(transforms), named_labels=named_labels)
    if np.array_equal(shown.row_ids, start.data.row_ids):
        return done
    tested = start.data.take(start.data.positions_of(shown.row_ids))
    return replace(done, data=tested, all_rows=start.data, stand_ins=stand_ins)


def replayed(transforms: Iterable[Transform], data: Dataset) -> Dataset:
    for transform in transforms:
        jobs.checkpoint()
        data = transform.apply(data)
    return data


def needed_by(transforms: tuple[Transform, ...], outputs: frozenset[str]) -> frozenset[str]:
    for transform in reversed(transforms):
        outputs = transform.needs(outputs)
    return outputs
