import numpy as np
import pandas as pd
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.core.wrapping import with_class


def table(rows, gaps=0.0, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.random((rows, 3)).round(2), columns=list("abc"))
    frame["shop"] = random.choice(list("wxyz"), rows)
    is_yes = (frame.a > 0.5) ^ ((frame.b > 0.3) & frame.shop.isin(["w", "x"]))
    frame = frame.mask(random.random(frame.shape) < gaps)
    return gx.load(frame.assign(y=np.where(is_yes, "yes", "no")), target="y")


@pytest.mark.parametrize("gaps", [0, 0.1])
def test_batches_of_rules_find_the_concept_and_count_each_row_once(gaps):
    trained = gx.train(table(3000, gaps), "part batch_above=500")
    rules, new = trained.model.rules, table(500, seed=1)
    assert (trained.predict(new)["predicted"] == new.to_pandas()["y"]).mean() > 0.98
    assert rules.weights[rules.attributes < 0].sum() == pytest.approx(3000)
    assert "batches" in trained.model.notes[0].text


def test_wekas_name_and_small_tables_take_no_batches():
    assert registry.parse("PART").batch_above is None
    assert not gx.train(table(3000), "part").model.notes


def test_a_tree_on_other_classes_and_weights_shares_ranks_but_not_answers():
    fold = table(400).take(np.arange(50, 350))
    changed = with_class(fold, (fold.column("c") > 0.6).astype(np.int32)).reweighted(np.resize([0, 0.5, 2], 300))
    c45 = registry.parse("c45")
    assert c45.fit(changed).text() == c45.fit(changed.replace()).text() != c45.fit(fold).text()
