"""The one way to run anything. The window, the commands and `import galaxy_gui` all come through here."""

from galaxy_gui.core.algorithm import Family

# The name, in the top package, of the function that runs each family.
ENTRIES = {Family.LEARNER: "evaluate", Family.CLUSTERER: "cluster", Family.RULE_MINER: "associate"}
