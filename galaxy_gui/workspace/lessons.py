"""The course's topics, each with its data and settings in place."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from galaxy_gui.core.i18n import mark

DATA = mark("Data")
MEASURES = mark("Measures and tests")
SIMPLE = mark("ZeroR, OneR and naive Bayes")
NEIGHBOURS = mark("Nearest neighbours")
TREES = mark("Trees")
GROUPS = mark("Clusters and rules")
NETWORKS = mark("Neurons and networks")
STATISTICS = mark("The statistical view")


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """Either a `sample` with its steps and runs, or a `tool`: "matrix", "neighbourhoods" or "bias-variance".

    `typed` is a row for the what-if form, or under "matrix" the tool's starting matrix.
    """

    key: str
    topic: str
    title: str
    text: str
    sample: str = ""
    steps: tuple[str, ...] = ()
    tab: str = "classify"
    specs: tuple[str, ...] = ()
    test: str = "train"
    page: str = "working"
    subject: str = "model"
    study: str = "sweep"
    typed: Mapping[str, str] = field(default_factory=dict)
    tool: str = ""


_FIVE_DAYS = "delete-rows rows=5,7"

LESSONS = (
    Lesson(
        key="scales",
        topic=DATA,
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
        topic=DATA,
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
        topic=DATA,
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
        topic=MEASURES,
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
        topic=MEASURES,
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
        topic=MEASURES,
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
        topic=MEASURES,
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
        topic=MEASURES,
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
    Lesson(
        key="zeror",
        topic=SIMPLE,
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
        topic=SIMPLE,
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
        topic=SIMPLE,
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
        topic=SIMPLE,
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
        topic=NEIGHBOURS,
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
        topic=NEIGHBOURS,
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
        topic=TREES,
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
        topic=TREES,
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
    Lesson(
        key="kmeans",
        topic=GROUPS,
        title=mark("k-means"),
        text=mark(
            "Each round gives every point to its nearest centre, then moves each centre to the mean of its points. "
            "Press Step until nothing moves. Other starting centres can end elsewhere."
        ),
        sample="kmeans-points",
        tab="cluster",
        specs=("kmeans k=2 normalize=false centres=1,1;2.5,2.5",),
    ),
    Lesson(
        key="kmedoids",
        topic=GROUPS,
        title=mark("k-medoids"),
        text=mark(
            "A centre must now be one of the rows: the member with the least summed distance to the others. No mean "
            "is taken, so any distance will do."
        ),
        sample="kmeans-points",
        tab="cluster",
        specs=("kmedoids k=2 normalize=false distance=manhattan centres=0,0;2,2",),
    ),
    Lesson(
        key="apriori",
        topic=GROUPS,
        title=mark("Apriori"),
        text=mark(
            "A set can be frequent only if all its subsets are, so each level is built from the last. Then every way "
            "to split a frequent set is tried as a rule. Raise the confidence to 0.8 and one rule drops out."
        ),
        sample="baskets",
        tab="associate",
        specs=("apriori min_support=0.3 min_confidence=0.7",),
    ),
    Lesson(
        key="neuron",
        topic=NETWORKS,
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
        topic=NETWORKS,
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
        topic=NETWORKS,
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
        topic=NETWORKS,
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
    Lesson(
        key="regression",
        topic=STATISTICS,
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
        topic=STATISTICS,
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
        topic=STATISTICS,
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
        topic=STATISTICS,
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
        topic=STATISTICS,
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
        topic=STATISTICS,
        title=mark("The curse of dimensionality"),
        text=mark(
            "To hold a share r of a cube in p dimensions takes an edge of r^(1/p). In ten dimensions even 1% of the "
            "rows spans most of every axis, so the nearest neighbours are no longer near."
        ),
        tool="neighbourhoods",
    ),
    Lesson(
        key="bias",
        topic=STATISTICS,
        title=mark("Bias and variance"),
        text=mark(
            "The error is variance plus squared bias. As dimensions are added, the nearest row drifts off the peak "
            "and 1-NN's bias tends to 1. Where the truth is a line, least squares has no bias and its variance grows "
            "slowly."
        ),
        tool="bias-variance",
    ),
)
