"""Every text is marked and translated, and the language changes nothing that programs read."""

import ast
import json
import re
import runpy
import string
import threading
from pathlib import Path

import polib
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.cli.app import run_command
from galaxy_gui.core import i18n
from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.i18n import CATALOGUES, ENGLISH, LANGUAGES, mark_as, retranslated, tr, tr_n

tool = runpy.run_path(str(Path(__file__).parents[1] / "packaging" / "translations.py"))
TRANSLATED = [code for code in LANGUAGES if code != ENGLISH]
REMEDY = "see docs/languages.md"


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    gx.set_language(ENGLISH)


@pytest.fixture(scope="module")
def sources():
    return list(tool["sources"]())


@pytest.fixture(scope="module")
def extracted():
    return tool["extracted"]()


@pytest.fixture(scope="module", params=TRANSLATED)
def catalogue(request):
    return polib.pofile(CATALOGUES / f"{request.param}.po")


def fields_of(template):
    return {(name, style) for _, name, style, _ in string.Formatter().parse(template) if name is not None}


def test_every_text_is_translated(catalogue, extracted):
    translated = {(tool["key"](entry), entry.msgid_plural) for entry in catalogue.translated_entries()}
    assert [key for key, entry in extracted.items() if (key, entry.msgid_plural) not in translated] == [], REMEDY


def test_no_translation_is_stale(catalogue, extracted):
    assert [entry.msgid for entry in catalogue if tool["key"](entry) not in extracted] == [], REMEDY


def test_translations_have_the_same_fields_and_every_plural_form(catalogue):
    count = int(re.search(r"nplurals=(\d)", catalogue.metadata["Plural-Forms"])[1])
    for entry in catalogue.translated_entries():
        if entry.msgid_plural:
            wanted = [entry.msgid, *[entry.msgid_plural] * (count - 1)]
            assert list(map(fields_of, entry.msgstr_plural.values())) == list(map(fields_of, wanted)), entry.msgid
        else:
            assert fields_of(entry.msgstr) == fields_of(entry.msgid), entry.msgid


def test_polish_has_its_own_quotation_marks():
    for entry in polib.pofile(CATALOGUES / "pl.po"):
        for text in (entry.msgstr, *entry.msgstr_plural.values()):
            assert "“" not in text
            assert text.count("„") == text.count("”"), text


def test_templates_are_never_put_together(sources):
    """What is built at run time is in no catalogue."""
    built = [
        f"{path}:{node.lineno}"
        for path, tree in sources
        for templates in tool["marking_calls"](tree)
        for node in templates.values()
        if isinstance(node, ast.JoinedStr | ast.BinOp | ast.IfExp)
    ]
    assert built == []


def test_nothing_is_translated_at_import(sources):
    def early_calls(node):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            children = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        else:
            children = ast.iter_child_nodes(node)
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("tr", "tr_n"):
            yield node.lineno
        for child in children:
            yield from early_calls(child)

    assert [f"{path}:{line}" for path, tree in sources for line in early_calls(tree)] == []


_PROSE = re.compile(r"(?<![\w=-])[A-Za-z]+,? [a-z]{2,}(?![\w=-])")
_FOR_DEVELOPERS = re.compile(r"(Value|Type|Attribute|Runtime|NotImplemented)Error|log.*|_log.*|warnings\..*")
# Code, markup, and words that are looked for in data.
_NOT_FOR_USERS = {
    "algorithms/classify/library/boosting.py": "end of trees",
    "algorithms/filters/text/stop_words.py": "a an the|ja mnie",
    "algorithms/formulas/evaluation.py": "column, percent",
    "algorithms/formulas/functions.py": r"^abs sqrt|^\w+(, \S+)+$",
    "charts/application.py": "Qt application",
    "cli/weka/classifiers.py": "^===|on t(est|raining) ",
    "core/runtime/stoppable.py": "import serve",
    "charts/tree/dot.py": "digraph tree",
    "formats/grid/date_spellings.py": "january february|luty marzec|stycznia lutego",
    "formats/grid/numbers.py": "brak danych",
    "formats/grid/identifiers.py": "code number",
    "formats/naming.py": "^row (weight|group)$",
    "formats/signatures.py": "Unix compress",
    "formats/workbook.py": "table of",
    "reports/weka_text.py": "",
    "reports/reference.py": "Algorithm reference|Written by|starting from",
    "workspace/scripts.py": "import galaxy_gui",
}


def unmarked_prose(node):
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_search_words = isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in ("keywords", "paper")
    children = list(ast.iter_child_nodes(node))
    if is_docstring or is_search_words or isinstance(node, ast.Assert):
        return
    if isinstance(node, ast.Call):
        if _FOR_DEVELOPERS.fullmatch(ast.unparse(node.func)):
            return
        templates = node.args[: len(tool["MARKERS"].get(ast.unparse(node.func), ()))]
        children = [child for child in children if child not in templates]
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and _PROSE.search(node.value):
        yield node
    for child in children:
        yield from unmarked_prose(child)


def test_no_sentence_escapes_marking(sources):
    escaped = [
        f"{path}:{node.lineno}: {node.value}"
        for path, tree in sources
        for node in unmarked_prose(tree)
        if not re.search(_NOT_FOR_USERS.get(path.as_posix(), "^$"), node.value)
    ]
    assert escaped == []


def test_the_check_finds_an_unmarked_sentence():
    tree = ast.parse('say(tr("It is {how}.", how="very bad"), f"{n} rows were lost.", "knn k=3")')
    assert [node.value for node in unmarked_prose(tree)] == ["very bad", " rows were lost."]


def test_polish_has_three_plural_forms():
    gx.set_language("pl")
    said = [tr_n("{n} row", "{n} rows", n) for n in (0, 1, 2, 5, 12, 22, 101)]
    assert said == ["0 wierszy", "1 wiersz", "2 wiersze", "5 wierszy", "12 wierszy", "22 wiersze", "101 wierszy"]


def test_a_context_tells_meanings_apart():
    tab = mark_as("tab", "Cluster")
    assert tr(tab) == "Cluster"
    gx.set_language("pl")
    assert (tr(tab), tr("Cluster")) == ("Grupowanie", "Skupienie")


def test_text_can_be_said_again_with_the_text_inside_it():
    said = tr("Note: {text}", text=tr("The data has no rows."))
    gx.set_language("pl")
    assert retranslated(said) == "Uwaga: Dane nie mają wierszy."


def test_english_for_json_leaves_other_threads_alone():
    gx.set_language("pl")
    said = []
    with i18n.in_english():
        thread = threading.Thread(target=lambda: said.append(tr("Rows")))
        thread.start()
        thread.join()
        said.append(tr("Rows"))
    assert said == ["Wiersze", "Rows"]


def test_an_unknown_language_is_refused():
    with pytest.raises(gx.GalaxyError, match="en, pl"):
        gx.set_language("xx")


@pytest.mark.parametrize(
    ("name", "code"), [("pl_PL.UTF-8", "pl"), ("pl-PL", "pl"), ("Polish_Poland", "pl"), ("de_DE", "en"), ("", "en")]
)
def test_system_names_of_languages(name, code):
    assert i18n.language_of(name) == code


def test_commands_follow_the_system_except_for_json(monkeypatch, capsys):
    def printed(*more):
        assert run_command(["classify", "sample:iris", "--learner", "oner", "--test", "train", *more]) == 0
        return capsys.readouterr().out

    english = printed("--json", "--explain")
    monkeypatch.setenv("LANGUAGE", "pl_PL")
    assert "Confusion matrix" in printed()
    monkeypatch.delenv("GALAXY_LANGUAGE")
    assert "Macierz pomyłek" in printed()
    assert printed("--json", "--explain") == english


def in_every_language(make):
    made = []
    for code in LANGUAGES:
        gx.set_language(code)
        made.append(json.dumps(make(), default=str))
    return made


def content(data):
    return data.name, data.to_dict(), data.to_pandas().to_csv()


@pytest.mark.parametrize(
    "text",
    [
        "1,2,a\n3,4,b\n5,6,a\n",
        "Title\n\nid;x;x;;when;c\nr1;1,5;2%;;01/02/2024;Yes\nr2;2,5;3%;;03/04/2024;yes\nr3;NA;4%;;05/06/2024;No\n",
        "milk,bread\nmilk\nbread,eggs,milk\neggs,Milk\nbread\n",
    ],
)
def test_files_are_read_the_same(text, tmp_path):
    (tmp_path / "data.csv").write_text(text)
    assert len(set(in_every_language(lambda: content(gx.load(tmp_path / "data.csv"))))) == 1


def names_of(family):
    return [cls.briefly().spec for cls in registry.algorithms() if cls.family is family]


@pytest.mark.parametrize(
    "spec",
    ["add-cluster", "balance", "discretize", "impute method=unknown attributes=pension", "one-hot", "pca", "select"],
)
def test_steps_make_the_same_data(spec):
    assert len(set(in_every_language(lambda: content(gx.apply_filters(gx.sample("labor"), [spec]))))) == 1


@pytest.mark.parametrize("name", names_of(Family.LEARNER))
def test_learners_give_the_same_json_and_predictions(name):
    samples = map(gx.sample, ("labor", "weather.nominal", "cpu", "iris"))
    data = next(each for each in samples if registry.parse(name).refusal(each) is None)

    def run():
        result = gx.evaluate(data, name, test="train")
        result.text()
        return result.to_dict(), result.predictor.predict(data).to_csv()

    first, *others = in_every_language(run)
    assert others == [first]


@pytest.mark.parametrize("name", names_of(Family.CLUSTERER))
def test_clusterers_give_the_same_json_and_rows(name):
    def run():
        result = gx.cluster(gx.sample("labor"), name)
        result.text()
        return result.to_dict(), content(result.rows().data)

    first, *others = in_every_language(run)
    assert others == [first]


@pytest.mark.parametrize(
    "run",
    [
        lambda: gx.associate(gx.sample("weather.nominal"), "apriori"),
        lambda: gx.learning_curve(gx.evaluate(gx.sample("iris"), "oner")),
        lambda: gx.compare([gx.sample("iris")], ["zeror", "id3"], repeats=2, cache=False),
    ],
    ids=["rules", "study", "comparison"],
)
def test_other_results_give_the_same_json(run):
    first, *others = in_every_language(lambda: run().to_dict())
    assert others == [first]


def test_long_counts_are_grouped_as_each_language_does():
    def counts():
        return [i18n.tr_n("{n} row", "{n} rows", count) for count in (9999, 1_000_000)]

    assert counts() == ["9999 rows", "1,000,000 rows"]
    i18n.set_language("pl")
    try:
        assert counts() == ["9999 wierszy", "1\u00a0000\u00a0000 wierszy"]
        assert "50\u00a0680" in i18n.tr("{items} and {count:,} more", items="a", count=50_680)
    finally:
        i18n.set_language("en")
