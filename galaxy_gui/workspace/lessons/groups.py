"""Lessons on clusters and rules."""

from galaxy_gui.core.i18n import mark
from galaxy_gui.workspace.lessons.lesson import Lesson

_GROUPS = mark("Clusters and rules")

LESSONS = (
    Lesson(
        key="kmeans",
        topic=_GROUPS,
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
        topic=_GROUPS,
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
        topic=_GROUPS,
        title=mark("Apriori"),
        text=mark(
            "A set can be frequent only if all its subsets are, so each level is built from the last. Then every way "
            "to split a frequent set is tried as a rule. Raise the confidence to 0.8 and one rule drops out."
        ),
        sample="baskets",
        tab="associate",
        specs=("apriori min_support=0.3 min_confidence=0.7",),
    ),
)
