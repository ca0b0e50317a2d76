"""Write the reference pages: `python packaging/make_reference.py`.

docs/algorithms.md and the last table of docs/weka.md come from the algorithms' declarations, and docs/api.md from the
docstrings of `gx`.
"""

import inspect
import re
from collections.abc import Iterator
from textwrap import dedent
from typing import Any

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.absent import NEAREST
from galaxy_gui.core.runtime.locations import DOCS
from galaxy_gui.reports.reference import reference_markdown

_INTRODUCTION = """# Python reference

Every name of `import galaxy_gui as gx`. [Commands and Python](commands.md) is the place to start.
`packaging/make_reference.py` writes this page from the docstrings."""
_HEADINGS = {"Args": "Parameter", "Attributes": "Attribute"}
_DIFFERENCES, _NAMES = "## Where figures may differ", "## Every name"
_PLUG_IN_BASES = (gx.Learner, gx.Model, gx.Filter, gx.Transform, gx.Clusterer, gx.ClusterModel)


def docstring_parts(thing: Any) -> dict[str, str]:
    """The sections by their headings. What comes before them is under ""."""
    text, *rest = re.split(r"^(Args|Attributes|Returns|Example):\n", inspect.cleandoc(thing.__doc__ or ""), flags=re.M)
    return {"": text.strip()} | {name: dedent(body).strip() for name, body in zip(rest[::2], rest[1::2], strict=True)}


def entries(section: str) -> dict[str, str]:
    """The meaning of each name in a list of parameters or attributes."""
    return {name: " ".join(text.split()) for name, text in re.findall(r"^(\w+): (.*(?:\n .*)*)", section, re.M)}


def api_markdown() -> str:
    groups: dict[str, list[str]] = {"Functions": [], "Classes and modules": [], "Errors": []}
    for name in gx.__all__:  # type: ignore[attr-defined]
        thing = getattr(gx, name)
        is_error = inspect.isclass(thing) and issubclass(thing, Exception)
        groups["Functions" if inspect.isfunction(thing) else "Errors" if is_error else "Classes and modules"] += [name]
    parts = [_INTRODUCTION]
    parts += (f"**{title}:** " + ", ".join(f"[{n}](#{n.lower()})" for n in names) for title, names in groups.items())
    for title, names in groups.items():
        parts += [f"## {title}", *(part for name in names for part in _described(name, getattr(gx, name)))]
    return "\n\n".join(parts) + "\n"


def _described(name: str, thing: Any) -> Iterator[str]:
    parts = docstring_parts(thing)
    yield f"### {name}"
    if "Args" in parts:
        yield f"`gx.{_call(name, thing.__init__ if inspect.isclass(thing) else thing)}`"
    yield parts[""]
    for section, heading in _HEADINGS.items():
        if section in parts:
            yield _table(heading, entries(parts[section]))
    if "Returns" in parts:
        yield "**Returns:** " + parts["Returns"]
    if inspect.isclass(thing) and (methods := _methods(thing)):
        yield _table("Method", methods)
    yield f"```pycon\n{parts.get('Example', '')}\n```"


def _methods(owner: type) -> dict[str, str]:
    """Those that have a docstring, by its first paragraph. A plug-in also writes the ones that are abstract."""
    found = {}
    for name, method in inspect.getmembers(owner, inspect.isfunction):
        is_shown = not name.startswith("_") or (owner in _PLUG_IN_BASES and hasattr(method, "__isabstractmethod__"))
        is_inherited = name not in vars(owner) and issubclass(owner, gx.Result)
        if is_shown and not is_inherited and method.__doc__ and method.__module__.startswith(gx.__name__):
            found[_call(name, method)] = " ".join(method.__doc__.split("\n\n")[0].split())
    return found


def _call(name: str, function: Any) -> str:
    """Without the types, which editors show."""
    given = inspect.signature(function).parameters.values()
    plain = [each.replace(annotation=each.empty) for each in given if each.name != "self"]
    return f"{name}{inspect.Signature(plain)}"


def _table(heading: str, meanings: dict[str, str]) -> str:
    rows = (f"| `{name}` | " + meaning.replace("|", r"\|") + " |" for name, meaning in meanings.items())
    return "\n".join([f"| {heading} | Meaning |", "|---|---|", *rows])


def weka_markdown() -> str:
    """The page as it is written, with its table of names made anew."""
    written = (DOCS / "weka.md").read_text(encoding="utf-8").partition(_NAMES)[0]
    differing = set(re.findall(r"`(\w+)", "".join(re.findall(r"^\|[^|]*", written.partition(_DIFFERENCES)[2], re.M))))
    rows = {(name, nearest, "Absent; this is the nearest") for name, nearest in NEAREST.items()}
    for cls in registry.algorithms():
        rows |= {(w.short, cls.name, "May differ; see above" if w.short in differing else "Same") for w in cls.weka}
    table = [f"| {name} | `{own}` | {figures} |" for name, own, figures in sorted(rows)]
    return "\n".join([f"{written}{_NAMES}", "", "| WEKA | Galaxy | Figures |", "|---|---|---|", *table, ""])


if __name__ == "__main__":
    algorithms = reference_markdown(registry.algorithms())
    for page, text in {"algorithms.md": algorithms, "api.md": api_markdown(), "weka.md": weka_markdown()}.items():
        (DOCS / page).write_text(text, encoding="utf-8", newline="\n")
