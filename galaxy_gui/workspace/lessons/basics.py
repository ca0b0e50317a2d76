"""Lessons on data, measures and tests."""

from galaxy_gui.core.i18n import mark
from galaxy_gui.workspace.lessons.lesson import Lesson

_DATA = mark("Data")
_MEASURES = mark("Measures and tests")

LESSONS = (
    Lesson(
        key="scales",
        topic=_DATA,
        title=mark("Scales, roles and coding"),
        text=mark(
            "Day only names a row, so it is an identifier and takes no part in learning. Humidity has been given an "
            "order, Temperature is coded as 0 and 1, and Outlook as one column a label. Undo or edit the steps to "
            "compare."
        ),
        sample="play-tennis",
        steps=(
            "order-labels attribute=Humidity labels=low,normal,high",
            "binary attributes=Temperature",
            "one-hot attributes=Outlook",
        ),
        tab="preprocess",
        page="rows",
    ),
    Lesson(
        key="missing",
        topic=_DATA,
        title=mark("Missing values"),
        text=mark(
            "Members who did not vote have had their gaps filled with the most frequent vote. Edit the step to use "
            "the label “unknown” instead, or swap it for one that drops such rows, and watch the counts change."
        ),
        sample="vote",
        steps=("impute",),
        tab="preprocess",
        page="rows",
    ),
    Lesson(
        key="cuts",
        topic=_DATA,
        title=mark("Discretizing and rounding"),
        text=mark(
            "The same readings stand three times: as measured, rounded, and cut at 15 and 30. Each interval is closed "
            "on the left, so exactly 15 is mild and exactly 30 is hot."
        ),
        sample="temperatures",
        steps=("round attributes=rounded", "discretize attributes=band method=cuts cuts=15,30 names=cold,mild,hot"),
        tab="preprocess",
        page="rows",
    ),
    Lesson(
        key="tests",
        topic=_MEASURES,
        title=mark("Training rows flatter"),
        text=mark(
            "One neighbour is always right about the rows that it has stored. Choose cross-validation or a percentage "
            "split under Test and press Start to see how it does on rows that it has not seen."
        ),
        sample="diabetes",
        specs=("knn k=1",),
        page="summary",
    ),
    Lesson(
        key="confusion",
        topic=_MEASURES,
        title=mark("The confusion matrix"),
        text=mark(
            "Accuracy is the diagonal over the total. Further down, each class is set against all the others, which "
            "gives its TP, FN, FP and TN. Type any matrix to check your own sums."
        ),
        tool="matrix",
        typed={"matrix": "10 2 3; 0 8 5; 1 1 8"},
    ),
    Lesson(
        key="kappa",
        topic=_MEASURES,
        title=mark("Kappa"),
        text=mark(
            "Being right 60% of the time sounds fair, until you see how often guessing in the same proportions would "
            "be. Type a matrix with one empty column, as ZeroR gives, and kappa falls to 0."
        ),
        tool="matrix",
        typed={"matrix": "25 35; 5 35"},
    ),
    Lesson(
        key="rare",
        topic=_MEASURES,
        title=mark("When accuracy misleads"),
        text=mark(
            "One patient in a hundred is ill, and ZeroR calls everyone healthy. Its accuracy is splendid and it is of "
            "no use: look at the TP rate and the precision of the ill class."
        ),
        sample="screening",
        specs=("zeror",),
        page="summary",
    ),
    Lesson(
        key="roc",
        topic=_MEASURES,
        title=mark("ROC curves"),
        text=mark(
            "OneR only says yes or no, so its curve is one point joined to the corners. The network gives a score, "
            "and each threshold on it is another point. Select the network alone to drag its threshold."
        ),
        sample="diabetes",
        specs=("oner", "mlp"),
        test="cv:10",
        page="curves",
    ),
)
