"""Every filter passes the contract suite, in each of its ways of working."""

import pytest

from galaxy_gui import registry
from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.steps.reshaping import TableStep
from galaxy_gui.testing import checks, options
from galaxy_gui.testing.filters import suitable_data

SPECS = [
    "discretize",
    "discretize method=equal-width bins=40",
    "discretize method=fayyad-irani",
    "discretize attributes=x0 cuts=-1,1 names=low,mid,high",
    *(f"impute method={method}" for method in ("mean", "median", "mode", "unknown")),
    *("normalize", "standardize", "round", "one-hot", "binary", "pca", "date-parts", "word-counts words=4"),
    *(f"select top=2 measure={measure}" for measure in ("auto", "gain-ratio", "chi-square", "correlation")),
    *(f"select top=2 measure={measure}" for measure in ("relief", "oner", "cfs", "wrapper")),
    *("drop-missing", "drop-duplicates attributes=c0,c1", "sample"),
    *(f"balance method={method}" for method in ("oversample", "undersample", "weights")),
    "keep-rows attribute=x0 test=above value=0",
    *("add-cluster", "outlier-score"),
    "remove attributes=x0",
    "rename attribute=x0 to=first",
    "set-role attributes=c0 role=class",
    "set-role attributes=x0 role=ignored",
    "set-missing attributes=c0 codes=low",
    "set-type",
    "set-type attributes=note type=nominal",
    "set-type attributes=c0 type=text",
    "set-type attributes=digits type=numeric",
    "order-labels attribute=c0 labels=high,mid",
    "merge-labels attribute=c0 labels=low,mid",
    "edit-cell row=3 attribute=c0 value=other",
    "delete-rows rows=2,5-9",
    *("formula name=new expression=log(x0)", 'formula name=first expression="word(note, 1)"'),
    "formula name=quiet expression=lower(note)",
    *("formula-each expression=(x-median(x))/sd(x)", "keep-rows expression=x0>mean(x0)"),
    *("sample replace=true by_class=true bias=1", "Resample -no-replacement -Z 60", "shuffle", "keep-part"),
    *("balance method=limit ratio=1", "smote", "SMOTE", "add-noise attribute=c0", "remove-rows attribute=x0"),
    *(
        "reorder attributes=c0",
        "remove-useless percent=4",
        "add-attribute",
        "add-predictions learner=naive-bayes probabilities=true error=true",
    ),
    *("Center", "normalize each=row", "discretize binary=true", "PrincipalComponents", "random-projection labels=true"),
]
STEPS = [registry.parse(spec) for spec in SPECS]
# The awkward data sets that a filter rightly refuses.
REFUSES = {
    "pca": ["no rows", "one row"],
    "add-cluster": ["no rows", "infinite"],
    "outlier-score": ["no rows", "infinite"],
    "select top=2 measure=wrapper": ["infinite"],
    "edit-cell": ["no rows", "one row", "duplicates"],
    "add-predictions": ["no rows", "infinite"],
    "delete-rows": ["no rows", "one row"],
}
# Their columns are made from many others, or from none.
MIXING = (
    "pca",
    "add-cluster",
    "outlier-score",
    "add-attribute",
    "add-predictions",
    "random-projection",
    "normalize each=row",
)
CHECKS = [check for step in STEPS for check in checks(step, refuses=REFUSES.get(step.spec, REFUSES.get(step.name, ())))]


def test_every_filter_is_covered():
    # Steps that make the table itself keep no row's id. They have test_tables.py.
    others = {cls for cls in registry.algorithms(Family.FILTER) if not issubclass(cls, TableStep)}
    assert {type(step) for step in STEPS} == others


@pytest.mark.parametrize("check", [check for check in CHECKS if check.function not in options.CHECKS], ids=str)
def test_contract(check):
    check()


@pytest.mark.parametrize("step", [step for step in STEPS if not step.spec.startswith(MIXING)], ids=str)
def test_a_column_made_from_one_other_needs_no_more(step):
    data = suitable_data()
    transform = step.fit(data)
    assert {len(transform.needs(frozenset([name]))) for name in transform.apply(data).schema.names} == {1}
