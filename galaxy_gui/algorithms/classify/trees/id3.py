"""ID3: the tree of the textbooks."""

from dataclasses import dataclass

from galaxy_gui.algorithms.classify.trees.induction import TreeSettings
from galaxy_gui.algorithms.classify.trees.model import TreeModel
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.learner import Learner, LearnerGroup, Model


@dataclass(frozen=True, kw_only=True)
class Id3(Learner):
    name = "id3"
    title = mark("ID3")
    summary = mark(
        "A decision tree that always tests the category with the highest information gain, and never prunes."
    )
    keywords = ("decision tree", "entropy", "information gain")
    weka = (WekaName("weka.classifiers.trees.Id3"),)
    paper = "J. R. Quinlan (1986). Induction of decision trees. Machine Learning 1(1), 81-106."
    group = LearnerGroup.TREES
    capabilities = Capabilities(numeric_inputs=False)
    in_course = True
    rank = 30

    def _fit(self, data: Dataset) -> Model:
        # One row is enough for a branch; ever smaller parts of rows with missing values are not.
        return TreeModel.grown(TreeSettings(min_leaf=float(data.drop_zero_weight().weights.min())), data)
