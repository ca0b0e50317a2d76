"""Lessons on neurons and networks."""

from galaxy_gui.core.i18n import mark
from galaxy_gui.workspace.lessons.lesson import Lesson

_NETWORKS = mark("Neurons and networks")

LESSONS = (
    Lesson(
        key="neuron",
        topic=_NETWORKS,
        title=mark("One neuron's sum"),
        text=mark(
            "This neuron has typed weights and no training. It multiplies each input by its weight, adds the bias, "
            "and passes the sum through its activation. Try step and sigmoid too; below is one update by the delta "
            "rule."
        ),
        sample="neuron",
        specs=("perceptron activation=identity weights=1,3,-2 bias=2 epochs=0 normalize=false",),
        subject="row",
    ),
    Lesson(
        key="and",
        topic=_NETWORKS,
        title=mark("One neuron, one line"),
        text=mark(
            "A neuron divides the plane with a straight line, which is enough for AND and for OR. Choose the epochs "
            "under the chart and drag the slider to watch the line find its place."
        ),
        sample="and",
        specs=("perceptron activation=step",),
        page="boundary",
    ),
    Lesson(
        key="xor",
        topic=_NETWORKS,
        title=mark("XOR needs a hidden layer"),
        text=mark(
            "No straight line parts XOR's classes, so one neuron fails. A hidden layer draws several lines and "
            "combines them."
        ),
        sample="xor",
        specs=("perceptron activation=step", "mlp hidden=4 epochs=2000"),
        page="boundary",
    ),
    Lesson(
        key="backpropagation",
        topic=_NETWORKS,
        title=mark("Backpropagation and early stopping"),
        text=mark(
            "The weights change after every row. A share of the rows is held back, and training stops once the error "
            "on them keeps rising. Working shows one update for any row."
        ),
        sample="diabetes",
        specs=("mlp hidden=6 validation=25",),
        test="cv:10",
        page="model",
    ),
)
