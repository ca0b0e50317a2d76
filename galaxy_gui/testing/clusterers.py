"""What every clusterer owes its users."""

import json
import warnings
from functools import partial

import numpy as np

import galaxy_gui as gx
from galaxy_gui.core.clusterer import Clusterer
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.testing.case import (
    Case,
    about,
    assert_input_is_left_alone,
    is_refused,
    it_accepts_ordinary_data,
    scratch_file,
)
from galaxy_gui.testing.data import allows, awkward_data_for, mixed_for, sparse_and_plain
from galaxy_gui.testing.stopping import assert_heeds_stop


def suitable_data(clusterer: Clusterer) -> Dataset:
    return mixed_for(clusterer.capabilities, rows=90)


def refitting_and_assigning_give_the_same_clusters(case: Case[Clusterer]) -> None:
    partition = case.algorithm.fit(case.data)
    np.testing.assert_array_equal(case.algorithm.fit(case.data).labels, partition.labels)
    np.testing.assert_array_equal(partition.model.assign(case.data), partition.labels)


def it_leaves_its_input_alone(case: Case[Clusterer]) -> None:
    assert_input_is_left_alone(lambda data: case.algorithm.fit(data).model.assign(data), case)


def a_row_gets_the_same_cluster_alone_or_in_a_batch(case: Case[Clusterer]) -> None:
    data, rows = case.data, list(range(0, len(case.data), 4))
    model = case.algorithm.fit(data.take(range(len(data) * 2 // 3))).model
    alone = [model.assign(data.take([row]).replace())[0] for row in rows]
    np.testing.assert_array_equal(alone, model.assign(data)[rows])
    assert len(model.assign(data.take([]))) == 0, "clusters for no rows"


def it_sees_neither_identifiers_nor_a_class_of_labels(case: Case[Clusterer]) -> None:
    rows, is_asked = len(case.data), case.algorithm.use_class == "yes"
    bare = case.data.with_columns(
        (a, c) for a, c in case.data.items() if is_asked or not (a.role is Role.CLASS and a.is_coded)
    )
    names = Attribute("row's name", Kind.NOMINAL, tuple(map(str, range(rows))), Role.IDENTIFIER)
    wide = case.data.with_columns([(names, np.arange(rows)), *case.data.items()])
    np.testing.assert_array_equal(case.algorithm.fit(wide).labels, case.algorithm.fit(bare).labels)


def a_saved_model_answers_identically(case: Case[Clusterer]) -> None:
    result = gx.cluster(case.data, case.algorithm, filters=["standardize"] * case.algorithm.capabilities.numeric_inputs)
    with scratch_file() as path:
        result.model.save(path)
        loaded = gx.load_model(path)
    answers = loaded.predict(case.algorithm.inputs(case.data).to_pandas().iloc[:, ::-1])
    assert answers["cluster"].equals(result.rows().data.to_pandas()["cluster"]), "other clusters"


def sparse_columns_give_the_same_clusters(case: Case[Clusterer]) -> None:
    sparse, plain = (case.algorithm.fit(data).labels for data in sparse_and_plain(case.data))
    np.testing.assert_array_equal(sparse, plain)


def it_heeds_stop(case: Case[Clusterer]) -> None:
    # Not `fit`, so that only the clusterer's own checkpoints count.
    assert_heeds_stop(case.algorithm._fit, case.algorithm.inputs(case.data))


def awkward_data_is_answered_or_refused_as_declared(case: Case[Clusterer]) -> None:
    accepts, cluster = case.algorithm.capabilities, partial(gx.cluster, clusterer=case.algorithm)
    for name, data in awkward_data_for(accepts).items():
        with about(name), warnings.catch_warnings(action="error"):
            if not is_refused(case.algorithm, data, cluster, name in case.refuses or not allows(accepts, data)):
                result = cluster(data)
                figures = json.loads(json.dumps(result.to_dict(), allow_nan=False))
                assert sum(figures["sizes"]) + figures["noise"] == data.weights.sum(), "rows are lost"
                assert len(figures["centres"]) == len(figures["sizes"]), "not one centre for each cluster"
                pages = (page for page in result.pages() if page.key != "sweep" or len(data) < 3)
                assert all(page.views() for page in pages), "an empty page"


CHECKS = (
    it_accepts_ordinary_data,
    refitting_and_assigning_give_the_same_clusters,
    it_leaves_its_input_alone,
    a_row_gets_the_same_cluster_alone_or_in_a_batch,
    it_sees_neither_identifiers_nor_a_class_of_labels,
    a_saved_model_answers_identically,
    sparse_columns_give_the_same_clusters,
    it_heeds_stop,
    awkward_data_is_answered_or_refused_as_declared,
)
