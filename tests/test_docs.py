"""The manual's examples run, its links lead somewhere, and its reference is current."""

import os
import re
import shlex
import subprocess
import sys

import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.cli.app import COMMANDS
from galaxy_gui.core.runtime.locations import DOCS
from galaxy_gui.gui.manual import anchor, contents
from galaxy_gui.reports.reference import reference_markdown

PAGES = [DOCS.parent / "README.md", *sorted(DOCS.rglob("*.md"))]
ADDING = DOCS / "adding-algorithms.md"
# The examples of the first release's manual. They are a promise to its readers, so they are never edited.
RELEASED = DOCS.parent / "tests" / "released_manual"


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def commands(text):
    lines = (
        shlex.split(line, comments=True)
        for line in text.replace("\\\n", " ").splitlines()
        if line.startswith("galaxy ")
    )
    # A cluster's address is only an example. tests/api has a real one.
    return [words[1:] for words in lines if words[1] in COMMANDS and "--scheduler" not in words]


def has_examples(page):
    return page.name != ADDING.name and any(language == "python" or commands(text) for language, text in blocks(page))


def outdated_pages():
    """The released pages with an example that today's page no longer runs for them."""
    current = {(page.name, block) for page in PAGES for block in blocks(page)}
    return [page for page in sorted(RELEASED.iterdir()) if {(page.name, block) for block in blocks(page)} - current]


def page_id(page):
    return f"{page.parent.name}/{page.stem}" if page.parent.parent in (DOCS, RELEASED.parent) else page.stem


def as_case(page):
    is_first_read = page.stem in ("README", "tour", "teachers", "classify") or page.parent == RELEASED
    return pytest.param(page, id=page_id(page), marks=() if is_first_read else pytest.mark.thorough)


@pytest.mark.parametrize("page", [as_case(page) for page in PAGES + outdated_pages() if has_examples(page)])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(DOCS.parent), prepend=os.pathsep)
    for name in ("credit-g", "iris", "glass", "vote", "diabetes", "supermarket"):
        if f"{name}.arff" in page.read_text(encoding="utf-8"):
            gx.save(gx.sample(name), f"{name}.arff")
    (tmp_path / "wyniki.csv").write_text("średnia;grade\n4,5;5\n3,0;3\n", encoding="cp1250")
    names = {"gx": gx}
    for language, text in blocks(page):
        if language == "python":
            exec(text, names)
        for words in commands(text):
            # As a reader runs it: this process has imported much that a command may forget to.
            done = subprocess.run([sys.executable, "-m", "galaxy_gui", *words], capture_output=True, encoding="utf-8")
            assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_links_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")(?!https:)([^)#"]*)#?([^)"]*)', page.read_text(encoding="utf-8"))
    for path, fragment in links:
        target = page.parent / path if path else page
        assert target.exists(), path
        if fragment:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert fragment in map(anchor, headings), f"{path}#{fragment}"


def test_the_contents_list_every_page():
    listed = [DOCS / f"{page}.md" for _, pages in contents() for page in pages]
    assert sorted([DOCS / "index.md", *listed]) == PAGES[1:]


def test_the_labs_answer_key_is_what_galaxy_gives():
    """The key's WEKA column was printed by WEKA 3.9.7."""
    step = {"filters": ["discretize method=fayyad-irani"]}
    settings = {"3": {"test": "train"}, "7": {**step, "fit_once": True}, "8": step}
    line = re.compile(r"^\| (\d) \| `(.+)`.*? \| (.+) \| (.+) \|$", re.MULTILINE)
    key, polish = (line.findall((folder / "teachers.md").read_text("utf-8")) for folder in (DOCS, DOCS / "pl"))
    assert len(key) == 8
    assert polish == key
    for task, scheme, weka, galaxy in key:
        scores = gx.evaluate(gx.sample("diabetes"), scheme, **settings.get(task, {})).to_dict()
        assert f"{scores['accuracy']:.4%} ({scores['kappa']:.4f})" == weka == galaxy


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if page.relative_to(DOCS.parent).as_posix() not in readme] == []


def test_the_reference_is_current():
    written = (DOCS / "algorithms.md").read_text(encoding="utf-8")
    assert written == reference_markdown(registry.algorithms()), "run packaging/make_reference.py"


@pytest.mark.parametrize("page", [ADDING, RELEASED / ADDING.name], ids=page_id)
def test_another_package_adds_the_documented_learner(page, tmp_path):
    # The page's first example in each language.
    example = dict(reversed(blocks(page)))
    (tmp_path / "nearest_mean.py").write_text(example["python"], encoding="utf-8")
    # What pip would write for that pyproject.toml, and a broken neighbour.
    record = tmp_path / "nearest_mean-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: nearest-mean\nVersion: 1\n")
    declared = example["toml"].replace("project.entry-points.", "").replace('"', "")
    (record / "entry_points.txt").write_text(declared + "broken = absent_module:Thing\n")
    script = """
import galaxy_gui as gx
from sklearn.neighbors import NearestCentroid
iris = gx.sample("iris").to_pandas()
gx.train(iris, "nearest-mean power=2").save("m.gxmodel")
expected = NearestCentroid().fit(iris.iloc[:, :4], iris["class"]).predict(iris.iloc[:, :4])
assert gx.load_model("m.gxmodel").predict(iris)["predicted"].tolist() == expected.tolist()
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "absent_module:Thing is passed over" in done.stderr
