"""WEKA's StringToWordVector as settings of `word-counts`."""

import re

from galaxy_gui.algorithms.filters.common.choosing import weka_filter
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.specs.spec_text import unquoted, words
from galaxy_gui.core.specs.weka_flags import only

# As WEKA writes them, so that a spec stays on one line.
DELIMITERS = r""" \r\n\t.,;:'"()?!"""
_ESCAPES = {r"\r": "\r", r"\n": "\n", r"\t": "\t"}
_TOKENIZERS: dict[str, tuple[dict[str, object], dict[str, str]]] = {
    "WordTokenizer": ({}, {"-delimiters": "delimiters"}),
    "AlphabeticTokenizer": ({"split": "a-z"}, {}),
    "NGramTokenizer": ({"ngrams": 3}, {"-delimiters": "delimiters", "-max": "ngrams", "-min": "min_ngram"}),
}


def unescaped(delimiters: str) -> str:
    return re.sub(r"\\[rnt]", lambda match: _ESCAPES[match.group()], delimiters)


def _scheme(text: str) -> tuple[str, dict[str, str]]:
    """A class's short name, and the value of each of its flags."""
    name, *rest = map(unquoted, words(text))
    return name.rpartition(".")[2], dict(zip(rest[::2], rest[1::2], strict=True))


def _tokenizer(text: str) -> dict[str, object]:
    name, flags = _scheme(text)
    if name not in _TOKENIZERS or not flags.keys() <= _TOKENIZERS[name][1].keys():
        raise ValueError(text)
    defaults, options = _TOKENIZERS[name]
    return defaults | {options[flag]: value if flag == "-delimiters" else int(value) for flag, value in flags.items()}


def _stemmer(text: str) -> dict[str, object]:
    name, flags = _scheme(text)
    if name not in ("NullStemmer", "SnowballStemmer"):
        raise _absent(name, "stemmer=english")
    return {"stemmer": None if name == "NullStemmer" else flags.get("-S", "porter")}


def _stop_words(text: str) -> dict[str, object]:
    name = text.strip().partition(" ")[0].rpartition(".")[2]
    if name != "Null":
        raise _absent(name, "stop_words=english")
    return {"stop_words": None}


def _absent(name: str, option: str) -> SpecError:
    message = tr(
        "Galaxy does not have WEKA's {name}. Write {option} in place of that flag; the words will differ a little.",
        name=name,
        option=option,
    )
    return SpecError(message)


STRING_TO_WORD_VECTOR = weka_filter(
    "unsupervised.attribute.StringToWordVector",
    {
        "positions": "first-last",
        "words": 1000,
        "presence": True,
        "keep": "commonest-by-class",
        "lowercase": False,
        "split": "delimiters",
        "pooled": True,
    },
    values={
        "-W": "words",
        "-M": lambda text: {"min_count": max(int(text), 1)},
        "-P": "prefix",
        # WEKA's help says that 2 scales only the test rows, but it scales them all.
        "-N": lambda text: {"same_length": ("0", "1", "2").index(text) > 0},
        "-prune-rate": only(-1),
        "-tokenizer": _tokenizer,
        "-stemmer": _stemmer,
        "-stopwords-handler": _stop_words,
    },
    switches={
        "-C": {"presence": False},
        "-T": {"log_counts": True},
        "-I": {"tf_idf": True},
        "-L": {"lowercase": True},
        "-O": {"keep": "commonest"},
    },
)
