"""The Associate tab."""

from collections.abc import Callable
from functools import partial

from galaxy_gui.api.association import associate
from galaxy_gui.api.result import Result
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.rule_miner import RuleMiner
from galaxy_gui.gui.tabs.learning.tab import LearningTab
from galaxy_gui.workspace.state import DataState


class AssociateTab(LearningTab):
    key = "associate"
    title = mark("Associate")
    icon_name = "shopping-cart"
    family = RuleMiner
    first_spec = "apriori"
    invitation = mark("Press Start to find the items that come together.\nThe rules will appear here, the best first.")

    def job(self, state: DataState, algorithm: Algorithm) -> Callable[[], Result]:
        assert isinstance(algorithm, RuleMiner)
        return partial(associate, state.source, algorithm, filters=state.steps)
