"""Making sure that prepared data has a class, and that its steps leave the class fair to test on."""

from collections.abc import Iterator

from galaxy_gui.algorithms.filters.drop_missing import DropMissing
from galaxy_gui.algorithms.filters.impute import Filling
from galaxy_gui.algorithms.filters.set_role import SetRole
from galaxy_gui.api.data import load, steps_for_two_valued_class, with_group_role
from galaxy_gui.api.grouping import with_groups
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Fix, Note
from galaxy_gui.core.filter import Effect, Filter
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.steps.lineage import sharing_sources_with_class, sources_of
from galaxy_gui.core.steps.preparation import REPLAYED, Preparation, prepare
from galaxy_gui.core.wording import listed
from galaxy_gui.evaluation.splits import GroupChoice


def prepare_with_class(
    data: Dataset, steps: tuple[Filter, ...], fit_once: bool = False, groups: GroupChoice = None
) -> Preparation:
    """If there is no class, as when the last column is ignored, the last input takes its place."""
    if groups and (groups in data.schema or not steps):
        data = with_group_role(data, groups)
    elif groups:
        steps = (*steps, SetRole(attributes=(groups,), role="group"))
    preparation = prepare(data, steps, fit_once)
    if preparation.shown.schema.class_index is None and data.schema.class_index is None and data.schema.inputs:
        name = data.schema[data.schema.inputs[-1]].name
        note = Note(tr("No class was chosen, so the last input, “{name}”, is the class.", name=name))
        data = load(data, target=name).with_notes(note)
        preparation = prepare(data, steps_for_two_valued_class(data) + steps, fit_once)
    if preparation.shown.schema.class_index is not None:
        _refuse_giveaways(preparation.shown.schema)
        preparation = _without_made_up_classes(data, preparation)
    return with_groups(preparation, data, groups)


def class_fillings(preparation: Preparation) -> Iterator[tuple[int, str]]:
    """The places of the steps that guess values of what ends up as the class, the last first, and its name there.

    Such values are no answers to score. A label that the user gave to the gaps is no guess.
    """
    steps, names = preparation.steps, frozenset([preparation.shown.schema.target.name])
    places = [place for place, step in enumerate(steps) if step.effect in REPLAYED]
    # The steps that made the table come first, and have no transforms here.
    for place, transform in zip(places[::-1], (preparation.settled + preparation.to_shown)[::-1], strict=False):
        if len(names := transform.needs(names)) != 1:
            return
        (name,) = names
        if steps[place].effect is Effect.LEARNED and isinstance(transform, Filling) and name in transform.names:
            yield place, name


def _without_made_up_classes(data: Dataset, preparation: Preparation) -> Preparation:
    steps = preparation.steps
    for place, name in class_fillings(preparation):
        steps = (*steps[:place], DropMissing(attributes=(name,)), *steps[place:])
    if steps == preparation.steps:
        return preparation
    note = Note(tr("Rows whose class a step would have filled in are left out."))
    mended = prepare(data.with_notes(note), steps, preparation.fit_once)
    return mended if len(mended.shown) < len(preparation.shown) else preparation


def giveaways(schema: Schema) -> tuple[list[str], Fix]:
    """The inputs that share a source with the class, and the step that ignores them."""
    names = [each.name for each in sharing_sources_with_class(schema) if each.is_input]
    step = SetRole(attributes=tuple(names), role="ignored").spec
    return names, Fix(tr("Ignore it") if len(names) == 1 else tr("Ignore them"), step)


def _refuse_giveaways(schema: Schema) -> None:
    """A class that sums up several columns, as clusters do, may be described by them. The run then says so."""
    names, fix = giveaways(schema)
    if names and len(sources := sources_of(schema.target)) == 1:
        message = tr_n(
            "{names} and the class both come from “{source}”, so it would give the answer away.",
            "{names} and the class all come from “{source}”, so they would give the answer away.",
            len(names),
            names=listed(names),
            source=sources[0],
        )
        raise DataError(message, fix)
