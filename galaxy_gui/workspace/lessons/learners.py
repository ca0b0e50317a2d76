"""Lessons on the simple learners, neighbours and trees."""

from galaxy_gui.core.i18n import mark
from galaxy_gui.workspace.lessons.lesson import Lesson

_SIMPLE = mark("ZeroR, OneR and naive Bayes")
_NEIGHBOURS = mark("Nearest neighbours")
_TREES = mark("Trees")
_FIVE_DAYS = "delete-rows rows=5,7"

LESSONS = (
    Lesson(
        key="zeror",
        topic=_SIMPLE,
        title=mark("ZeroR"),
        text=mark(
            "ZeroR counts the classes and always answers with the largest. A learner that cannot beat it has learned "
            "nothing."
        ),
        sample="play-tennis",
        steps=(_FIVE_DAYS,),
        specs=("zeror",),
    ),
    Lesson(
        key="oner",
        topic=_SIMPLE,
        title=mark("OneR"),
        text=mark(
            "OneR makes a rule from each attribute and keeps the one that gets most rows right. Day would be perfect "
            "and useless, which is why it is an identifier."
        ),
        sample="play-tennis",
        steps=(_FIVE_DAYS,),
        specs=("oner",),
    ),
    Lesson(
        key="bayes",
        topic=_SIMPLE,
        title=mark("Naive Bayes"),
        text=mark(
            "Each class's share is multiplied by one factor an attribute, and the products are scaled to sum to 1. "
            "Set Outlook to overcast to see one zero wipe out a class; Laplace smoothing prevents that."
        ),
        sample="play-tennis",
        specs=("naive-bayes laplace=0",),
        subject="row",
        typed={"Outlook": "sunny", "Temperature": "hot", "Humidity": "normal", "PlayTennis": "?"},
    ),
    Lesson(
        key="laplace",
        topic=_SIMPLE,
        title=mark("Laplace smoothing"),
        text=mark(
            "Here Humidity is the class, and its labels occur 4, 1 and 0 times. Adding 1 to every count gives even "
            "the unseen label a chance. Try other values of k."
        ),
        sample="play-tennis",
        steps=(_FIVE_DAYS, "set-role attributes=Humidity role=class"),
        specs=("naive-bayes laplace=1",),
    ),
    Lesson(
        key="distances",
        topic=_NEIGHBOURS,
        title=mark("Distances"),
        text=mark(
            "Euclid's distance is the straight line, the root of the summed squares. Switch the distance to "
            "Manhattan, which adds up the differences themselves, and press Start."
        ),
        sample="two-points",
        specs=("knn k=2 normalize=false",),
        subject="row",
    ),
    Lesson(
        key="votes",
        topic=_NEIGHBOURS,
        title=mark("The neighbours' vote"),
        text=mark(
            "The query is 3, and its three nearest rows vote. Set k to 1 or 5 and press Start: the query stays, and "
            "the answer changes."
        ),
        sample="knn-points",
        specs=("knn k=3 normalize=false",),
        subject="row",
        typed={"x": "3", "class": "?"},
    ),
    Lesson(
        key="gain",
        topic=_TREES,
        title=mark("Entropy, gain and ID3"),
        text=mark(
            "At each node, ID3 tests the attribute that lowers the entropy most; of two equal gains the earlier "
            "column wins. On the Model tab, click any node to see its rows and its sums."
        ),
        sample="students",
        specs=("id3",),
    ),
    Lesson(
        key="pruning",
        topic=_TREES,
        title=mark("C4.5 and pruning"),
        text=mark(
            "Three trees on the same noisy data: unpruned, pruned by estimated errors, and pruned against held-out "
            "rows. Select one and open Model to compare their sizes, or to read the tree as rules."
        ),
        sample="breast-cancer",
        specs=("c45 pruning=none", "c45", "c45 pruning=reduced-error"),
        test="cv:10",
        page="summary",
    ),
)
