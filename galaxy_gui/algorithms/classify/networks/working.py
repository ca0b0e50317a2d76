"""A network at the board: sums, activations and one update by backpropagation."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.networks.kernels import ERRORS, OUTPUTS, SLOPES, SUMS
from galaxy_gui.algorithms.classify.networks.network import Network
from galaxy_gui.algorithms.classify.networks.trained import TrainedNetwork
from galaxy_gui.algorithms.classify.outputs import outputs_step, wanted_outputs
from galaxy_gui.algorithms.classify.showing import operand
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Working, WorkingStep
from galaxy_gui.core.wording import sentences

_MOST_NEURONS = 12


def of_model(model: TrainedNetwork) -> Working:
    history = model.history
    text = tr("In each epoch the rows come in a new random order, and the weights move after each one.")
    if model.as_weka:
        text = tr(
            "The rows are shuffled once. Each epoch takes them in that order, and the weights move after each one."
        )
    rule = (
        tr("sum = Σ weight × input + bias"),
        tr("error of an output = wanted − output"),
        *(
            (tr("error of a hidden neuron = Σ δ × weight, over the neurons that it feeds"),)
            * (len(model.network.sizes) > 2)
        ),
        tr("δ = error × slope"),
        tr("move = rate × δ × input + momentum × last move"),
    )
    losses = tuple(
        tr("Mean squared error at epoch {epoch}: {loss}", epoch=epoch, loss=short_number(history.training[epoch]))
        for epoch in sorted({0, history.kept})
    )
    steps = (
        WorkingStep(tr("The rule"), text, rule),
        WorkingStep(tr("The epochs"), model.progress, losses, (model.loss_plot(),)),
    )
    return Working(
        key="working", title=tr("How the network learned"), steps=steps, answer=(history.training[history.kept],)
    )


def of_row(model: TrainedNetwork, row: Dataset) -> Working:
    network, target, inputs = model.network, model.schema.target, model.encoding.matrix(row)[0]
    units, scores, layers = network.units_for(inputs), model.scores(row), range(1, len(network.sizes))
    outputs = units[OUTPUTS, network.span(layers[-1])]
    steps = [_inputs_step(model, row, inputs), *(_layer_step(model, layer, units) for layer in layers)]
    if target.is_categorical:
        steps.append(outputs_step(target, outputs, scores[0]))
    else:
        stretched = f"{short_number(model.scale)} × {operand(outputs[0])}"
        unscaled = f"{short_number(model.centre)} + {stretched} = {short_number(scores[0])}"
        is_scaled = (model.centre, model.scale) != (0, 1)
        text = tr("The output is scaled back to the class's own units.")
        steps.append(showing.answer_step(target, scores[0], text * is_scaled, (unscaled,) * is_scaled))
    if not row.missing(target.name)[0]:
        wanted = wanted_outputs(target, row.target, not model.as_weka)[0]
        steps += _update_steps(model, inputs, (wanted - model.centre) / model.scale)
    caption = showing.shown_part(
        _MOST_NEURONS, max(network.sizes[1:]), tr("At most {shown} neurons of a layer are shown.")
    )
    return Working(
        key="row",
        title=tr("How the network answers"),
        caption=caption,
        steps=tuple(steps),
        answer=tuple(scores.ravel()),
    )


def _inputs_step(model: TrainedNetwork, row: Dataset, inputs: Floats) -> WorkingStep:
    def line(name: str, value: float, centre: float, scale: float) -> str:
        scaling = f"({short_number(value * scale + centre)} − {operand(centre)}) / {short_number(scale)} = "
        return f"{name}: {scaling * model.scales_inputs}{short_number(value)}"

    encoding = model.encoding
    filling = (
        tr("A missing value gives inputs of 0.")
        if model.as_weka
        else tr("A missing value counts as its training mean.")
    )
    text = sentences(
        tr("A label is 1 where it holds and 0 elsewhere.") if (encoding.codes >= 0).any() else "",
        filling if any(row.missing(index)[0] for index in encoding.spans) else "",
        tr("Each input is scaled so that its training range becomes −1 to 1.") if model.scales_inputs else "",
        model.many_labels_remark,
    )
    lines = map(line, model.unit_names[0], inputs, encoding.centres, encoding.scales)
    return WorkingStep(tr("Inputs"), text, showing.bounded(lines, len(inputs)))


def _layer_step(model: TrainedNetwork, layer: int, units: Floats) -> WorkingStep:
    network, is_last = model.network, layer == len(model.network.sizes) - 1
    below, own = units[OUTPUTS, network.span(layer - 1)], units[:, network.span(layer)]
    formulas = []
    for unit, name in enumerate(model.unit_names[layer][:_MOST_NEURONS]):
        *weights, bias = network.matrix(layer)[unit]
        terms = [f"{operand(weight)} × {operand(value)}" for weight, value in zip(weights, below, strict=True)]
        total = own[SUMS, unit]
        activation = {
            "identity": "",
            "step": f"[{short_number(total)} ≥ 0] = ",
            "sigmoid": f"1 / (1 + exp(−{short_number(network.beta)} × {operand(total)})) = ",
        }[network.activation if is_last else "sigmoid"]
        formulas += [
            tr(
                "sum({name}) = {terms} = {sum}",
                name=name,
                terms=showing.chain([*terms, operand(bias)]),
                sum=short_number(total),
            ),
            tr("output({name}) = {value}", name=name, value=activation + short_number(own[OUTPUTS, unit])),
        ]
    heading = tr("Output layer") if is_last else tr("Hidden layer {number}", number=layer)
    text = tr("Each neuron adds up weight × input and its bias, and passes the sum through its activation.")
    return WorkingStep(heading, text, tuple(formulas))


def _update_steps(model: TrainedNetwork, inputs: Floats, wanted: Floats) -> list[WorkingStep]:
    rate, layers = model.history.rate, range(len(model.network.sizes) - 1, 0, -1)
    after, units = model.network.updated(inputs, wanted, rate)
    errors = sentences(
        tr("The row has a class, so the network could learn from it. An output's error is wanted − output."),
        tr("A hidden neuron's error is the sum of δ × weight over the neurons that it feeds.")
        if len(layers) > 1
        else "",
        tr("δ is the error times the activation's slope: β × output × (1 − output) for a sigmoid, and otherwise 1."),
    )
    moves = tr(
        "Each weight moves by rate × δ × its input, and a bias has the input 1. In training, momentum also adds "
        "a share of the last move. The model itself is left as it is."
    )
    deltas = tuple(
        line for layer in layers for line in islice(_delta_lines(model, layer, units, wanted), _MOST_NEURONS)
    )
    lines = (line for layer in layers for line in _move_lines(model, layer, units, after))
    return [
        WorkingStep(tr("Learning from this row: errors"), errors, deltas),
        WorkingStep(tr("Learning from this row: new weights"), moves, showing.bounded(lines, len(after.weights))),
    ]


def _delta_lines(model: TrainedNetwork, layer: int, units: Floats, wanted: Floats) -> Iterator[str]:
    network, is_last = model.network, layer == len(model.network.sizes) - 1
    own, deltas = units[:, network.span(layer)], units[ERRORS] * units[SLOPES]
    for unit, name in enumerate(model.unit_names[layer]):
        output = own[OUTPUTS, unit]
        if is_last:
            error = f"{short_number(wanted[unit])} − {operand(output)}"
        else:
            fed = zip(deltas[network.span(layer + 1)], network.matrix(layer + 1)[:, unit], strict=True)
            error = showing.chain([f"{operand(delta)} × {operand(weight)}" for delta, weight in fed])
        is_sigmoid = not is_last or network.activation == "sigmoid"
        slope = f"{short_number(network.beta)} × {operand(output)} × (1 − {operand(output)})" if is_sigmoid else "1"
        yield f"δ({name}) = ({error}) × {slope} = {short_number(deltas[network.span(layer)][unit])}"


def _move_lines(model: TrainedNetwork, layer: int, units: Floats, after: Network) -> Iterator[str]:
    network, rate = model.network, short_number(model.history.rate)
    sources = (*model.unit_names[layer - 1], tr("(bias)"))
    values, deltas = (
        np.append(units[OUTPUTS, network.span(layer - 1)], 1),
        (units[ERRORS] * units[SLOPES])[network.span(layer)],
    )
    for unit, name in enumerate(model.unit_names[layer]):
        for source, value, old, new in zip(
            sources, values, network.matrix(layer)[unit], after.matrix(layer)[unit], strict=True
        ):
            move = f"{rate} × {operand(deltas[unit])} × {operand(value)}"
            yield f"{source} → {name}: {short_number(old)} + {move} = {short_number(new)}"
