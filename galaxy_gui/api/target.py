"""Making sure that prepared data has a class, and that its steps leave the class fair to test on."""

from galaxy_gui.algorithms.filters.drop_missing import DropMissing
from galaxy_gui.algorithms.filters.impute import Filling, Impute
from galaxy_gui.api.data import load, steps_for_two_valued_class
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Fix, Note
from galaxy_gui.core.filter import Effect, Filter
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.preparation import REPLAYED, Preparation, needed_by, prepare
from galaxy_gui.core.spec_text import quoted


def prepare_with_class(data: Dataset, steps: tuple[Filter, ...], fit_once: bool) -> Preparation:
    """If there is no class, as when the last column is ignored, the last input takes its place."""
    preparation = prepare(data, steps, fit_once)
    if preparation.shown.schema.class_index is None and data.schema.class_index is None and data.schema.inputs:
        name = data.schema[data.schema.inputs[-1]].name
        note = Note(tr("No class was chosen, so the last input, “{name}”, is the class.", name=name))
        data = load(data, target=name).with_notes(note)
        preparation = prepare(data, steps_for_two_valued_class(data) + steps, fit_once)
    if preparation.shown.schema.class_index is not None:
        _refuse_inputs_made_from_the_class(preparation)
        return _without_made_up_classes(data, preparation)
    return preparation


def _without_made_up_classes(data: Dataset, preparation: Preparation) -> Preparation:
    """Gaps may have been filled in an attribute before it became the class. Those values are no answers to score."""
    steps, names = preparation.steps, frozenset([preparation.shown.schema.target.name])
    places = [place for place, step in enumerate(steps) if step.effect in REPLAYED]
    for place, transform in reversed(list(zip(places, preparation.settled + preparation.to_shown, strict=True))):
        if len(names := transform.needs(names)) != 1:
            break
        step, (name,) = steps[place], names
        if isinstance(step, Impute) and isinstance(transform, Filling) and name in transform.names:
            if step.effect is Effect.FIXED or (name in step.attributes and not step.invert):
                continue  # The user asked for a label of their own, or for this very attribute.
            steps = (*steps[:place], DropMissing(attributes=(name,)), *steps[place:])
    if steps == preparation.steps:
        return preparation
    note = Note(tr("Rows whose class a step would have filled in are left out."))
    mended = prepare(data.with_notes(note), steps, preparation.fit_once)
    return mended if len(mended.shown) < len(preparation.shown) else preparation


def _refuse_inputs_made_from_the_class(preparation: Preparation) -> None:
    """A step may have worked an attribute into others before it became the class."""
    schema, transforms = preparation.shown.schema, preparation.settled + preparation.to_shown
    target, inputs = frozenset([schema.target.name]), [schema[index].name for index in schema.inputs]
    for start in reversed(range(len(transforms))):
        later, target = target, transforms[start].needs(target)
        is_used = target <= needed_by(transforms[start:], frozenset(inputs))
        if len(target) != 1 or (is_used and target != later):
            return  # This step made the class, so before it there was nothing to give away.
        if is_used:
            name = next(name for name in inputs if target <= needed_by(transforms[start:], frozenset([name])))
            message = tr(
                "A step made “{name}” from what is now the class, so it would give the answer away.", name=name
            )
            raise DataError(message, Fix(tr("Ignore it"), f"set-role attributes={quoted(name)} role=ignored"))
