"""The data sets that come with Galaxy. Each file states its own roles, such as an identifier or no class."""

from dataclasses import dataclass
from pathlib import Path

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError, suggestion
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.runtime.locations import RESOURCES
from galaxy_gui.formats import read

COURSE = mark("Course examples")
CLASSIC = mark("Classic data sets")


@dataclass(frozen=True)
class Sample:
    """`title`, `summary` and `group` are marked for translation."""

    name: str
    title: str
    summary: str
    group: str
    extension: str = ".arff"

    @property
    def path(self) -> Path:
        return RESOURCES / "samples" / (self.name + self.extension)


_SAMPLES = (
    Sample("iris", mark("Iris"), mark("Three flowers, four measurements: a first tree or clustering."), CLASSIC),
    Sample("credit-g", mark("German credit"), mark("Loans, good and bad: a large tree and unequal costs."), CLASSIC),
    Sample("diabetes", mark("Diabetes"), mark("Two overlapping classes: ROC curves and neural networks."), CLASSIC),
    Sample("weather.nominal", mark("Weather"), mark("Fourteen days in labels: small enough to check."), CLASSIC),
    Sample("weather.numeric", mark("Weather in numbers"), mark("The same days, to show numeric cuts."), CLASSIC),
    Sample("contact-lenses", mark("Contact lenses"), mark("Every case listed once: ID3 and rules."), CLASSIC),
    Sample("vote", mark("Congress votes"), mark("Yes, no and missing votes: naive Bayes and rules."), CLASSIC),
    Sample("glass", mark("Glass"), mark("Uneven classes of glass: nearest neighbours and scaling."), CLASSIC),
    Sample("soybean", mark("Soybean"), mark("Nineteen diseases: a large confusion matrix."), CLASSIC),
    Sample("labor", mark("Labour contracts"), mark("Few rows, many gaps: missing values and pruning."), CLASSIC),
    Sample("breast-cancer", mark("Breast cancer"), mark("Noisy labels: the baseline is hard to beat."), CLASSIC),
    Sample("ionosphere", mark("Ionosphere"), mark("Radar echoes in 34 numbers: selection and PCA."), CLASSIC),
    Sample("segment-challenge", mark("Image segments"), mark("Seven kinds of surface: comparing learners."), CLASSIC),
    Sample("cpu", mark("CPU performance"), mark("A number to predict: regression."), CLASSIC),
    Sample("supermarket", mark("Supermarket"), mark("Real shopping baskets: association rules."), CLASSIC, ".arff.gz"),
    Sample("play-tennis", mark("Play tennis"), mark("Seven days: ZeroR, OneR and naive Bayes by hand."), COURSE),
    Sample("students", mark("Students"), mark("Six students' grades: entropy, gain and ID3 by hand."), COURSE),
    Sample("knn-points", mark("Points on a line"), mark("How the vote of the neighbours changes with k."), COURSE),
    Sample("kmeans-points", mark("Points on a plane"), mark("Seven points: k-means, step by step."), COURSE),
    Sample("baskets", mark("Five baskets"), mark("Four items: Apriori by hand."), COURSE),
    Sample("temperatures", mark("Temperatures"), mark("Seven readings: rounding and named cuts."), COURSE),
    Sample("screening", mark("A rare illness"), mark("One case in a hundred: when accuracy misleads."), COURSE),
    Sample("two-points", mark("Two points"), mark("Euclidean and Manhattan distance by hand."), COURSE),
    Sample("neuron", mark("Three inputs"), mark("One neuron's weighted sum by hand."), COURSE),
    Sample("and", mark("AND"), mark("One neuron can learn it."), COURSE),
    Sample("or", mark("OR"), mark("One neuron can learn this too."), COURSE),
    Sample("xor", mark("XOR"), mark("No line divides it, so it takes a hidden layer."), COURSE),
    Sample("two-clouds", mark("Two clouds"), mark("Decision regions: a line beside 1-NN and 15-NN."), COURSE),
)


def samples() -> tuple[Sample, ...]:
    return _SAMPLES


def load_sample(name: str) -> Dataset:
    by_name = {sample.name: sample for sample in _SAMPLES}
    if name not in by_name:
        raise FileError(tr("There is no sample named “{name}”.", name=name) + suggestion(name, by_name))
    return read(by_name[name].path).data
