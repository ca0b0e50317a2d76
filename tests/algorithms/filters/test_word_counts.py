"""Counts of words, against scikit-learn and against what WEKA 3.9.7 printed."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.filters.text import tokenizer
from galaxy_gui.core.schema import Attribute, Kind, Role


def documents(texts, classes=None, name="t"):
    labels = tuple(dict.fromkeys(text for text in texts if text is not None))
    codes = [-1 if text is None else labels.index(text) for text in texts]
    attributes = [Attribute(name, Kind.TEXT, labels), Attribute("C", Kind.NOMINAL, ("x", "y", "z"), Role.CLASS)]
    return gx.Dataset(attributes, [codes, classes or [0] * len(texts)])


def columns(spec, data):
    made = gx.apply_filters(data, spec)
    return {a.name.removeprefix("t:"): column.tolist() for a, column in made.items() if not a.is_coded}


SMALL = documents(
    ["b a a Zed c c c, running", "b d e-f the The n", None, "g g a h", "q b q r", ""], [1, 0, 0, -1, 1, 2]
)
MESSAGES = ["win cash now", "see you at lunch", "cash prize, win!", "lunch with you", "you win lunch", "a prize"]


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("", "The b d e-f n the Zed a c q r running"),
        ("-M 2", "a b c q"),
        ("-M 2 -O -P w_", "w_a w_b w_c w_g w_q"),
        ("-W 1 -L", "the c"),
        ("-W 1 -tokenizer weka.core.tokenizers.AlphabeticTokenizer", "The b d e f n the c"),
    ],
)
def test_wekas_words_are_chosen_in_each_class_with_their_ties(flags, names):
    assert list(columns(f"StringToWordVector {flags}", SMALL)) == names.split()


@pytest.mark.parametrize(
    ("flags", "values"),
    [
        ("-C -I", [0.510826, 0.510826, 0, 0, 0.510826, 0]),
        ("-T -I -N 1", [0.196209, 0.175927, 0, 0, 0.274134, 0]),
        ("-C -N 2", [0.412457, 0.67354, 0, 0, 0.67354, 0]),
    ],
)
def test_wekas_values(flags, values):
    assert columns(f"StringToWordVector {flags}", SMALL)["b"] == pytest.approx(values, abs=1e-6)


def test_n_grams_and_tf_idf_agree_with_scikit_learn_across_blocks(monkeypatch):
    monkeypatch.setattr(tokenizer, "_BLOCK_ROWS", 7)
    random = np.random.default_rng(1)
    texts = [" ".join(random.choice(["Ab,", "ab", "żółw", "c-d", "7"], size)) for size in random.integers(0, 6, 40)]
    peer = CountVectorizer(token_pattern=r"\w+", ngram_range=(1, 3))
    counts = peer.fit_transform(texts).toarray()
    made = columns("word-counts words=9999 ngrams=3 tf_idf=true", documents(texts))
    assert list(made) == list(peer.get_feature_names_out())
    np.testing.assert_allclose(np.array(list(made.values())).T, counts * np.log(40 / (counts > 0).sum(axis=0)))


def test_stop_words_go_before_stemming_and_n_grams():
    english = columns("word-counts stop_words=english stemmer=english ngrams=2", documents(["The calls of CALLING"]))
    assert english == {"call": [2], "call call": [1]}
    polish = columns("word-counts stop_words=polish stemmer=polish", documents(["Książka się z książkami"]))
    assert list(polish.values()) == [[2]]


def test_a_fold_learns_nothing_from_the_other_rows():
    data, step = documents(MESSAGES, [0, 1] * 3), registry.parse("StringToWordVector -C -I -N 1")
    fold = step.fit(data.take(range(4))).apply(data)
    alone = step.fit(documents(MESSAGES[:4], [0, 1] * 2)).apply(data)
    assert "a" not in fold.schema
    pd.testing.assert_frame_equal(fold.to_pandas(), alone.to_pandas())


def test_a_saved_model_cuts_and_weighs_new_text_alike(tmp_path):
    data = documents(MESSAGES, [0, 1] * 3)
    step = "word-counts stemmer=english stop_words=english ngrams=2 tf_idf=true same_length=true log_counts=true"
    model = gx.train(data, "multinomial-bayes", filters=step)
    model.save(tmp_path / "text.model")
    new = pd.DataFrame({"t": ["Winning the cash", "lunches", "unheard of"]})
    answers = gx.load_model(tmp_path / "text.model").predict(new)
    pd.testing.assert_frame_equal(answers, model.predict(new))
    assert answers["predicted"].tolist()[:2] == ["x", "y"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("StringToWordVector -stopwords-handler weka.core.stopwords.Rainbow", "stop_words=english"),
        ("StringToWordVector -stemmer weka.core.stemmers.LovinsStemmer", "stemmer=english"),
        ("StringToWordVector -tokenizer weka.core.tokenizers.CharacterNGramTokenizer", "cannot take"),
        ("word-counts min_ngram=2", "shortest n-gram"),
    ],
)
def test_what_cannot_be_done_is_refused(spec, message):
    with pytest.raises(gx.GalaxyError, match=message):
        gx.apply_filters(SMALL, spec)


@pytest.mark.parametrize("plan", [{"test": "cv:3"}, {"test": "cv:3", "fit_once": True}, {"test": "file"}])
def test_predictions_keep_each_text_beside_its_words(plan):
    data = documents(MESSAGES, [0, 1] * 3)
    plan = {"test": documents(MESSAGES[::-1], [1, 0] * 3)} if plan["test"] == "file" else plan
    rows = gx.evaluate(data, "multinomial-bayes", filters="word-counts", **plan).rows().data.to_pandas()
    assert sorted(rows["t"]) == sorted(MESSAGES)
    assert rows["t:win"].tolist() == [text.count("win") for text in rows["t"]]
