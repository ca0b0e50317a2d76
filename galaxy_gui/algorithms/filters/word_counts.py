"""Free text as counts of words."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter
from galaxy_gui.algorithms.filters.common.columns import check_growth, new_attributes
from galaxy_gui.algorithms.filters.text.counting import WordCounting, row_lengths, sources
from galaxy_gui.algorithms.filters.text.stop_words import STOP_WORDS
from galaxy_gui.algorithms.filters.text.tokenizer import LONGEST_NGRAM, Split, Stemmer, TermCounts, Tokenizer
from galaxy_gui.algorithms.filters.text.vocabulary import Vocabulary, commonest, in_most_rows
from galaxy_gui.algorithms.filters.text.weka import DELIMITERS, STRING_TO_WORD_VECTOR, unescaped
from galaxy_gui.core.data.naming import free_names
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute, Kind, Role, Schema


@dataclass(frozen=True, kw_only=True)
class WordCounts(AttributeFilter):
    name = "word-counts"
    title = mark("Text to word counts")
    summary = mark("Replaces free text with a column for each of its commonest words.")
    keywords = ("bag of words", "vocabulary", "tokens", "TF-IDF", "stop words", "stemming", "n-grams")
    weka = (STRING_TO_WORD_VECTOR,)
    unsuitable = mark("{title} works on text other than the class, and “{name}” is not that.")
    rank = 45
    effect = Effect.LEARNED

    words: Annotated[
        int, Option(mark("Words"), mark("How many of the commonest to keep."), minimum=1, maximum=10_000_000)
    ] = 200
    min_rows: Annotated[
        int,
        Option(
            mark("Fewest rows"),
            mark("Rarer words are left out."),
            minimum=1,
            advanced=True,
            enabled_when={"keep": ("most-rows",)},
        ),
    ] = 1
    presence: Annotated[bool, Option(mark("Only 0 or 1"), mark("Whether the word is there, not how often."))] = False
    tf_idf: Annotated[
        bool,
        Option(mark("TF-IDF"), mark("Multiplies by ln(rows / rows with the word), so that rare words weigh more.")),
    ] = False
    stop_words: Annotated[
        Literal["english", "polish"] | None,
        Option(mark("Stop words"), mark("Leaves out this language's words of grammar, such as “the” and “of”.")),
    ] = None
    stemmer: Annotated[
        Stemmer | None,
        Option(mark("Stemmer"), mark("Cuts off endings, so that “calls” and “calling” count as “call”.")),
    ] = None
    ngrams: Annotated[
        int,
        Option(
            mark("Longest n-gram"),
            mark("With 2, pairs of neighbouring words are counted too."),
            minimum=1,
            maximum=LONGEST_NGRAM,
        ),
    ] = 1
    min_ngram: Annotated[
        int,
        Option(
            mark("Shortest n-gram"),
            mark("With 2, single words are not counted."),
            minimum=1,
            maximum=LONGEST_NGRAM,
            advanced=True,
        ),
    ] = 1
    log_counts: Annotated[
        bool, Option(mark("Logarithms of counts"), mark("Takes ln(1 + count) in place of the count."), advanced=True)
    ] = False
    same_length: Annotated[
        bool,
        Option(
            mark("Rows of one length"),
            mark("Scales each row's values to the mean Euclidean length of the training rows."),
            advanced=True,
        ),
    ] = False
    lowercase: Annotated[
        bool, Option(mark("Lower case"), mark("Counts “Free” and “free” as one word."), advanced=True)
    ] = True
    split: Annotated[
        Split,
        Option(
            mark("A word is"),
            mark("A run of letters and digits, a run of the letters a to z, or whatever lies between delimiters."),
            advanced=True,
        ),
    ] = "letters-digits"
    delimiters: Annotated[
        str,
        Option(
            mark("Delimiters"),
            mark("The characters that end a word."),
            advanced=True,
            enabled_when={"split": ("delimiters",)},
        ),
    ] = DELIMITERS
    keep: Annotated[
        Literal["most-rows", "commonest", "commonest-by-class"],
        Option(
            mark("Words to keep"),
            mark("Those in the most rows, or as in WEKA those that occur most often, in all or in each class."),
            advanced=True,
        ),
    ] = "most-rows"
    min_count: Annotated[
        int,
        Option(
            mark("Fewest occurrences"),
            mark("Rarer words are left out."),
            minimum=1,
            advanced=True,
            enabled_when={"keep": ("commonest", "commonest-by-class")},
        ),
    ] = 1
    pooled: Annotated[
        bool,
        Option(
            mark("All texts together"),
            mark("As in WEKA, the texts share one set of columns, which go last and are named by the word alone."),
            advanced=True,
        ),
    ] = False
    prefix: Annotated[
        str,
        Option(
            mark("Prefix"),
            mark("Goes before the word in each column's name."),
            advanced=True,
            enabled_when={"pooled": (True,)},
        ),
    ] = ""

    def sees_class(self, schema: Schema) -> bool:
        return self.keep == "commonest-by-class" and schema.has_classes

    def suits(self, attribute: Attribute) -> bool:
        return attribute.is_coded and attribute.role is not Role.CLASS

    def _is_default(self, attribute: Attribute) -> bool:
        return attribute.kind is Kind.TEXT and attribute.role is Role.INPUT

    def _choose(self, schema: Schema) -> tuple[str, ...]:
        names = super()._choose(schema)
        # WEKA's range of positions passes over labels.
        return tuple(
            name for name in names if not self.pooled or name in self.attributes or self._is_default(schema[name])
        )

    def check(self, data: Dataset) -> None:
        super().check(data)
        if self.min_ngram > self.ngrams:
            raise DataError(tr("The shortest n-gram must not be longer than the longest."))

    def fit(self, data: Dataset) -> Transform:
        names, tokenizer = self.chosen(data.schema), self._tokenizer()
        found = [tokenizer.count(data, own) for own in sources(names, self.pooled)]
        vocabularies = [self._vocabulary(own, data) for own in found]
        check_growth(sum(len(own.terms) for own in vocabularies), len(data), tr("Keep fewer words."), cells=0)
        counting = WordCounting(
            names=names,
            made=self._attributes(names, vocabularies, data),
            vocabularies=tuple(own.terms for own in vocabularies),
            presence=self.presence,
            tokenizer=tokenizer,
            pooled=self.pooled,
            log_counts=self.log_counts,
            idf=tuple(np.log(own.rows / own.rows_with) for own in vocabularies) if self.tf_idf else (),
        )
        if not self.same_length:
            return counting
        lengths = (row_lengths(counting.values(number, own)) for number, own in enumerate(found))
        return replace(counting, lengths=tuple(float(own.sum() / max(len(own), 1)) for own in lengths))

    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(
            split=self.split,
            delimiters=unescaped(self.delimiters),
            lowercase=self.lowercase,
            stop_words=STOP_WORDS[self.stop_words] if self.stop_words else (),
            stemmer=self.stemmer,
            shortest=min(self.min_ngram, self.ngrams),
            longest=self.ngrams,
        )

    def _vocabulary(self, found: TermCounts, data: Dataset) -> Vocabulary:
        if self.keep == "most-rows":
            return in_most_rows(found, self.words, self.min_rows)
        classes = data.target if self.sees_class(data.schema) else np.zeros(len(data), np.int32)
        return commonest(found, classes, self.words, self.min_count)

    def _attributes(
        self, names: tuple[str, ...], vocabularies: list[Vocabulary], data: Dataset
    ) -> tuple[tuple[Attribute, ...], ...]:
        if self.pooled:
            staying = set(data.schema.names).difference(names)
            wanted = ([self.prefix + term for term in own.terms] for own in vocabularies)
            return tuple(tuple(map(Attribute, free_names(own, staying))) for own in wanted)
        pairs = zip(names, vocabularies, strict=True)
        return new_attributes([[Attribute(f"{name}:{term}") for term in own.terms] for name, own in pairs], data)
