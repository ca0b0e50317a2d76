"""Running a filter, a clusterer or a rule miner from WEKA's flags."""

from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from galaxy_gui.api.association import associate
from galaxy_gui.api.clustering import cluster
from galaxy_gui.api.data import save
from galaxy_gui.cli.paths import check_outputs
from galaxy_gui.cli.weka.flags import Flags, Printed
from galaxy_gui.core.clusterer import Clusterer
from galaxy_gui.core.data.matching import matched
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.rule_miner import RuleMiner
from galaxy_gui.core.steps.preparation import REPLAYED, run_step
from galaxy_gui.reports import weka_text


def apply_filter(step: Filter, flags: Flags) -> Printed:
    """In batch mode, the second file goes through the step as it was fitted on the first."""
    is_batch = "-b" in flags.given
    outputs = [flags.text("-o"), flags.text("-s")] if is_batch else flags.given.get("-o")
    check_outputs(Namespace(file=flags.text("-i"), test=flags.given.get("-r"), out=outputs))
    data = flags.data("-i")
    stage = run_step(step, data)
    notes = list(stage.data.notes)
    if is_batch:
        later = matched(flags.data("-r"), data.schema, frozenset(data.schema.names))
        later = stage.transform.apply(later) if step.effect in REPLAYED else later
        notes += [*later.notes, *save(later, flags.text("-s"))]
    if outputs:
        return "", [*notes, *save(stage.data, flags.text("-o"))]
    with TemporaryDirectory() as folder:
        notes += save(stage.data, file := Path(folder) / "filtered.arff")
        return file.read_text(encoding="utf-8"), notes


def find_clusters(clusterer: Clusterer, flags: Flags) -> Printed:
    data = flags.data("-t")
    result = cluster(data, clusterer, test=flags.data("-T") if "-T" in flags.given else None)
    class_name = "" if data.schema.class_index is None else data.schema.target.name
    return weka_text.clusters(result.to_dict(), class_name), result.notes


def find_rules(miner: RuleMiner, flags: Flags) -> Printed:
    result = associate(flags.data("-t", "last"), miner)
    return weka_text.rules(result.to_dict(), result.rules.itemsets.rows), result.notes
