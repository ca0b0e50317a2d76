"""Lessons on the statistical view of learning."""

from galaxy_gui.core.i18n import mark
from galaxy_gui.workspace.lessons.lesson import Lesson

_STATISTICS = mark("The statistical view")

LESSONS = (
    Lesson(
        key="regression",
        topic=_STATISTICS,
        title=mark("Linear regression"),
        text=mark(
            "Simple regression fits a line to the one attribute that explains most. Choose least squares to use them "
            "all, and compare the correlation coefficients."
        ),
        sample="cpu",
        specs=("simple-linear",),
        test="cv:10",
        page="model",
    ),
    Lesson(
        key="regions",
        topic=_STATISTICS,
        title=mark("A line, 1-NN and 15-NN"),
        text=mark(
            "Least squares can only draw a line. One neighbour wraps every point, noise included. Fifteen neighbours "
            "lie between the two. Select one run to move its options with a slider."
        ),
        sample="two-clouds",
        specs=("linear", "knn k=1", "knn k=15"),
        test="cv:10",
        page="boundary",
    ),
    Lesson(
        key="overfitting",
        topic=_STATISTICS,
        title=mark("Overfitting"),
        text=mark(
            "With few neighbours the score on the training rows is high and the cross-validated one is low. The gap "
            "is what the model has learned by heart. The best k is where the cross-validated curve peaks."
        ),
        sample="two-clouds",
        specs=("knn k=15",),
        test="cv:10",
        page="studies",
    ),
    Lesson(
        key="losses",
        topic=_STATISTICS,
        title=mark("Mean or median"),
        text=mark(
            "Loan amounts are skewed, so their mean and median differ. Answering with the neighbours' mean gives the "
            "smaller squared error, and with their median the smaller absolute error."
        ),
        sample="credit-g",
        steps=("set-role attributes=credit_amount role=class",),
        specs=("knn k=25 average=mean", "knn k=25 average=median"),
        test="cv:10",
        page="summary",
    ),
    Lesson(
        key="costs",
        topic=_STATISTICS,
        title=mark("A loss matrix"),
        text=mark(
            "A bad loan taken for good costs 5, and the opposite mistake 1. The answer is the class of least expected "
            "loss, even if it is the less likely one. With equal costs this is the Bayes classifier."
        ),
        sample="credit-g",
        specs=("min-cost learner=naive-bayes losses=0,1;5,0",),
        test="cv:10",
        subject="row",
    ),
    Lesson(
        key="curse",
        topic=_STATISTICS,
        title=mark("The curse of dimensionality"),
        text=mark(
            "To hold a share r of a cube in p dimensions takes an edge of r^(1/p). In ten dimensions even 1% of the "
            "rows spans most of every axis, so the nearest neighbours are no longer near."
        ),
        tool="neighbourhoods",
    ),
    Lesson(
        key="bias",
        topic=_STATISTICS,
        title=mark("Bias and variance"),
        text=mark(
            "The error is variance plus squared bias. As dimensions are added, the nearest row drifts off the peak "
            "and 1-NN's bias tends to 1. Where the truth is a line, least squares has no bias and its variance grows "
            "slowly."
        ),
        tool="bias-variance",
    ),
)
