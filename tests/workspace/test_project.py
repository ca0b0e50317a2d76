import json
import zipfile
from contextlib import suppress

import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.formats import archive
from galaxy_gui.formats.archive.snapshots import Snapshots
from galaxy_gui.workspace.project import PROJECT_FILE, Project, recover_project
from galaxy_gui.workspace.runs import Run
from galaxy_gui.workspace.state import DataState, Origin
from tests.archives import object_array, rewrite, with_document
from tests.helpers import mixed


@pytest.fixture
def saved(tmp_path):
    data, path = gx.sample("weather.numeric"), tmp_path / "work.gxproject"
    gx.save_project(path, data, [gx.evaluate(data, "c45")], filters="discretize")
    return path


def named_rows(count):
    names = Attribute("name", Kind.TEXT, tuple(f"Person ż{n}" for n in range(count)), Role.IDENTIFIER)
    return Dataset.of([(names, np.arange(count)), *mixed(count).items()])


def test_every_family_reopens_the_same_without_its_source(tmp_path):
    source = tmp_path / "dane ż.csv"
    gx.save(mixed(missing=0.1), source, decimal=",")
    state = DataState.opened(Origin(source, overrides={"decimal": ","})).with_class("c0").with_step("impute")
    results = [
        gx.evaluate(state.source, "naive-bayes", filters=state.steps, seed=7),
        gx.cluster(state.source, "kmeans k=2"),
        gx.associate(state.source, filters="discretize"),
    ]
    runs = tuple(Run(number, result, 1.5, f"run <{number}>", state) for number, result in enumerate(results))
    Project(state, runs).save(tmp_path / "p.gxproject")
    source.unlink()
    project = gx.load_project(tmp_path / "p.gxproject")
    assert project.state.data.to_pandas().equals(state.data.to_pandas())
    assert (project.data.schema, project.steps) == (state.source.schema, state.steps)
    assert project.state.reading.settings == state.reading.settings
    assert list(project.results) == ["run <0>", "run <1>", "run <2>"]
    for before, after in zip(results, project.results.values(), strict=True):
        assert (after.to_dict(), str(after)) == (before.to_dict(), str(before))
        assert after.rows().data.to_pandas().equals(before.rows().data.to_pandas())
        assert [view.key for page in after.pages() for view in page.views()] == [
            view.key for page in before.pages() for view in page.views()
        ]
    assert project.results["run <0>"].model.predict(state.source).equals(results[0].model.predict(state.source))


def test_more_runs_do_not_repeat_the_data_or_its_names(tmp_path):
    data = named_rows(3000)
    gx.save_project(tmp_path / "p.gxproject", data, [gx.evaluate(data, "zeror", seed=seed) for seed in range(3)])
    with zipfile.ZipFile(tmp_path / "p.gxproject") as file:
        content = b"".join(map(file.read, file.namelist()))
    assert content.count(b'2999"') == content.count(data.column("x0").tobytes()) == 1
    assert gx.load_project(tmp_path / "p.gxproject").data.schema == data.schema


def without_result(members):
    document = json.loads(members["content.json"])
    document["content"]["fields"]["runs"][0]["fields"]["result"] = 3
    return {"content.json": json.dumps(document)}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (with_document(version=99), "newer Galaxy"),
        (with_document(format="galaxy-model"), "another kind"),
        (with_document(content=[1, 2]), "damaged"),
        (with_document(content={"same": 4}), "damaged"),
        (with_document(content={"spec": "c99"}), "lacks"),
        (without_result, "damaged"),
        (object_array, "damaged"),
    ],
)
def test_a_file_that_is_not_right_gets_its_reason(saved, change, message):
    rewrite(saved, change)
    with pytest.raises(gx.GalaxyError, match=f"work.gxproject.*{message}"):
        gx.load_project(saved)


def test_a_cut_or_altered_file_is_an_error_or_harmless(saved):
    whole, expected = saved.read_bytes(), str(gx.load_project(saved).results["c45"])
    for place in range(0, len(whole), 97):
        saved.write_bytes(whole[:place])
        with pytest.raises(gx.GalaxyError, match=r"damaged|Cannot read"):
            gx.load_project(saved)
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        with suppress(gx.GalaxyError):
            assert str(gx.load_project(saved).results["c45"]) == expected


def test_past_the_size_limit_a_project_is_neither_opened_nor_written(saved, monkeypatch):
    project, before = gx.load_project(saved), saved.read_bytes()
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(LimitError, match="unpacks to more"):
        gx.load_project(saved)
    with pytest.raises(LimitError, match="larger than"):
        project.save(saved)
    assert saved.read_bytes() == before


def test_a_snapshot_writes_only_what_is_new_and_drops_what_is_gone(tmp_path):
    def files():
        return {path.name: path.stat().st_ino for path in tmp_path.iterdir() if path.suffix != ".json"}

    state, snapshots = DataState(source=named_rows(2000)), Snapshots(tmp_path, PROJECT_FILE)
    snapshots.write(Project(state).content())
    of_the_data = files()
    run = Run(1, gx.evaluate(state.source, "zeror"), 0.0, state=state)
    snapshots.write(Project(state, (run,)).content())
    assert files().items() > of_the_data.items()
    assert b"".join(path.read_bytes() for path in tmp_path.iterdir()).count(state.source.column("x0").tobytes()) == 1
    assert str(recover_project(tmp_path).runs[0].result) == str(run.result)
    snapshots.write(Project(state).content())
    assert files() == of_the_data
    assert recover_project(tmp_path).data.to_pandas().equals(state.source.to_pandas())
