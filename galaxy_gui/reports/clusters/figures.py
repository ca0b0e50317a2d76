"""A clustering's figures, by name."""

from galaxy_gui.core.clusterer import NOISE, Partition
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.views import Metric
from galaxy_gui.evaluation.agreement import Agreement
from galaxy_gui.evaluation.silhouette import Silhouettes

_FACTS = {
    "total_distance": mark("Total distance"),
    "log_likelihood": mark("Log-likelihood a row"),
    "bic": mark("BIC"),
    "eps": mark("Radius"),
    "nodes": mark("Nodes"),
    "merges": mark("Merges"),
    "splits": mark("Splits"),
}


def cluster_figures(
    partition: Partition, silhouettes: Silhouettes, agreement: Agreement | None
) -> tuple[tuple[Metric, ...], tuple[Metric, ...]]:
    """The headline, and the rest."""
    headline = [
        Metric(
            tr("Silhouette"),
            silhouettes.mean,
            ".3f",
            remark=tr("sampled") if silhouettes.is_sampled else "",
            help=tr("From −1 to 1: how much nearer rows are to their own cluster than to the next."),
        ),
        Metric(tr("Clusters"), partition.model.count),
    ]
    error = Metric(
        tr("Squared error"),
        partition.sse,
        ",.0f" if 1e4 <= partition.sse < 1e12 else ".6g" if partition.sse >= 100 else "",
        help=tr("The squared distances from rows to their centres, added up. More clusters nearly always lower it."),
    )
    rest = [Metric(tr(_FACTS.get(key, key)), value) for key, value in partition.facts.items()]
    if partition.model.finds_noise:
        noise = float((partition.labels == NOISE).mean())
        headline.append(Metric(tr("Noise"), noise, ".1%", help=tr("The share of rows that are in no cluster.")))
        rest.append(error)
    else:
        headline.append(error)
    if agreement is not None:
        text = tr("The share of rows in the cluster that is paired with their class.")
        headline.append(Metric(tr("Match to classes"), agreement.right / agreement.total, ".1%", help=text))
    if partition.iterations is not None:
        rest.insert(0, Metric(tr("Iterations"), partition.iterations))
    return tuple(headline), tuple(rest)
