import zipfile

import pytest

import galaxy_gui as gx
from galaxy_gui.core.schema import Role
from tests.archives import object_array, rewrite, with_document
from tests.helpers import table


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "m.gxmodel"
    gx.train(gx.sample("iris"), "c45").save(path)
    return path


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (with_document(version=99), "newer Galaxy"),
        (with_document(format="galaxy-project"), "another kind"),
        (with_document(content={"type": "os.system", "fields": {}}), "lacks"),
        (with_document(content=[1, 2]), "holds no model"),
        (object_array, "damaged"),
        (lambda members: {"arrays/0.npy": members["arrays/0.npy"][:-8]}, "damaged"),
    ],
)
def test_a_file_that_is_not_right_gets_its_reason(saved, change, message):
    rewrite(saved, change)
    with pytest.raises(gx.GalaxyError, match=message):
        gx.load_model(saved)


def test_damage_anywhere_is_an_error_or_harmless(saved):
    whole, iris = saved.read_bytes(), gx.sample("iris")
    expected, refused = gx.load_model(saved).predict(iris), 0
    for place in range(0, len(whole), 29):
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert gx.load_model(saved).predict(iris).equals(expected)
        except gx.GalaxyError:
            refused += 1
    assert refused


def test_a_model_file_does_not_carry_peoples_names(tmp_path):
    (tmp_path / "d.csv").write_text(
        "name,x,y\n" + "".join(f"Person number {n},{n % 7},{'ab'[n % 2]}\n" for n in range(40))
    )
    gx.train(tmp_path / "d.csv", "c45").save(tmp_path / "m.gxmodel")
    assert b"Person" not in zipfile.ZipFile(tmp_path / "m.gxmodel").read("content.json")


def test_a_failed_save_names_the_place(tmp_path):
    with pytest.raises(gx.GalaxyError, match="absent"):
        gx.train(gx.sample("iris"), "zeror").save(tmp_path / "absent" / "m.gxmodel")


def test_an_identifier_that_a_step_makes_an_input_keeps_its_labels(tmp_path):
    data = table(shop=["north", "south", "east"] * 4, y=["a", "b", "c"] * 4)
    data = data.replace(data.schema.with_role("shop", Role.IDENTIFIER))
    gx.train(data, "c45", filters=["set-role attributes=shop role=input"]).save(tmp_path / "m.gxmodel")
    answers = gx.load_model(tmp_path / "m.gxmodel").predict(table(target=None, shop=["east", "north"]))
    assert answers["predicted"].tolist() == ["c", "a"]


def test_a_step_that_does_not_fit_its_model_is_found_on_opening(saved):
    gx.train(gx.sample("iris"), "c45", filters="impute").save(saved)
    rewrite(saved, lambda members: {"content.json": members["content.json"].replace(b'"fills": [', b'"fills": [[], ')})
    with pytest.raises(gx.GalaxyError, match="damaged"):
        gx.load_model(saved)
