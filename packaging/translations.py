"""Keep the catalogues in step with the source: `python packaging/translations.py --help`."""

import argparse
import ast
import json
from collections.abc import Iterator
from pathlib import Path

import polib

from galaxy_gui import registry
from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.i18n import CATALOGUES
from galaxy_gui.core.runtime.locations import PACKAGE
from galaxy_gui.core.schema import Kind, Role, Scale

# What each marking function's leading arguments are.
MARKERS = {"mark": ("msgid",), "tr": ("msgid",), "mark_as": ("msgctxt", "msgid"), "tr_n": ("msgid", "msgid_plural")}


def sources() -> Iterator[tuple[Path, ast.Module]]:
    for path in sorted(PACKAGE.rglob("*.py")):
        # The contract suite speaks only to programmers.
        if path.parent != PACKAGE / "testing":
            yield path.relative_to(PACKAGE), ast.parse(path.read_text(encoding="utf-8"))


def marking_calls(tree: ast.AST) -> Iterator[dict[str, ast.expr]]:
    """The templates that each call is given."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in MARKERS:
            yield dict(zip(MARKERS[node.func.id], node.args, strict=False))


def extracted() -> dict[str, polib.POEntry]:
    """All text that users may see, by `key`."""
    entries: dict[str, polib.POEntry] = {}
    for parts in _texts():
        entry = polib.POEntry(**parts)
        if entry.msgid_plural or key(entry) not in entries:
            entries[key(entry)] = entry
    return entries


def _texts() -> Iterator[dict[str, str]]:
    for _, tree in sources():
        for templates in marking_calls(tree):
            literals = {part: str(node.value) for part, node in templates.items() if isinstance(node, ast.Constant)}
            if len(literals) == len(templates):
                yield literals
    # These are English in specs and files, and go through `tr` where they are shown.
    choices = [choice for cls in registry.algorithms() for field in cls.options() for choice in field.choices]
    yield from ({"msgid": str(word)} for word in (*choices, *Family, *Kind, *Role, *Scale))


def key(entry: polib.POEntry) -> str:
    return f"{entry.msgctxt}|{entry.msgid}" if entry.msgctxt else entry.msgid


def update(path: Path, given: dict[str, str | list[str]]) -> list[polib.POEntry]:
    """Add new text, drop what is gone, and fill in the translations given. Returns what is still untranslated."""
    catalogue = polib.pofile(path, wrapwidth=0)
    known: dict[str, str | list[str]] = {
        key(entry): list(entry.msgstr_plural.values()) or entry.msgstr for entry in catalogue
    }
    known |= given
    entries = extracted()
    for name, entry in entries.items():
        translation = known.get(name, "")
        if entry.msgid_plural:
            entry.msgstr_plural = dict(enumerate(translation if isinstance(translation, list) else [""]))
        elif isinstance(translation, str):
            entry.msgstr = translation
    catalogue[:] = [entries[name] for name in sorted(entries)]
    catalogue.save(str(path), newline="\n")
    return [entry for entry in entries.values() if not entry.translated()]


def main() -> None:
    parser = argparse.ArgumentParser(description="Update a catalogue, and print what it lacks as JSON to fill in.")
    parser.add_argument("language", help="such as pl")
    parser.add_argument("--merge", type=Path, metavar="FILE", help="the printed JSON, with translations as its values")
    arguments = parser.parse_args()
    given = json.loads(arguments.merge.read_text(encoding="utf-8")) if arguments.merge else {}
    lacking = update(CATALOGUES / f"{arguments.language}.po", given)
    blanks = {key(entry): [entry.msgid, entry.msgid_plural] if entry.msgid_plural else "" for entry in lacking}
    print(json.dumps(blanks, ensure_ascii=False, indent=0))


if __name__ == "__main__":
    main()
