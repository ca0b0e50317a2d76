"""What deserves a look in a data set, each with a step that mends it. Ordinary data gives nothing."""

import math
from collections.abc import Iterator

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, code_totals
from galaxy_gui.core.data.cells import readable_number
from galaxy_gui.core.data.groups import group_columns, group_numbers
from galaxy_gui.core.data.keys import value_codes
from galaxy_gui.core.dataset import Dataset, is_missing
from galaxy_gui.core.errors import Fix, Note
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.schema import Kind
from galaxy_gui.core.specs.spec_text import quoted, value_text
from galaxy_gui.core.wording import listed

_SAMPLED_ROWS, _MOST_INPUTS = 20_000, 1000
# With fewer rows, anything may be chance. The shape of a number takes more to tell.
_FEWEST_ROWS, _FEWEST_FOR_SHAPE, _FEWEST_VALUES = 40, 250, 12
# An input gives the class away if it leaves this share of the class's variety: of labels, and of numbers.
_LEFT_OF_LABELS, _LEFT_OF_NUMBERS = 0.1, 0.02
_FEWEST_DUPLICATES, _STRONG_SKEW = 4, 2
# A class is rare below this part of an even share, and cannot be tested in ten folds below this many rows.
_RARE, _TESTABLE, _FEWEST_FOR_RARITY = 0.1, 10, 120


def findings_in(data: Dataset) -> tuple[Note, ...]:
    """The gravest first."""
    # The rows of a long basket table repeat by nature, and it has no class to speak of.
    if len(data) < _FEWEST_ROWS or any((fix.step or "").startswith("baskets ") for n in data.notes for fix in n.fixes):
        return ()
    # In a random order, so that ties and neighbours owe nothing to the file's.
    sample = data.take(np.random.default_rng(0).choice(len(data), min(len(data), _SAMPLED_ROWS), replace=False))
    names = [data.schema[at].name for at in data.schema.inputs if not data.is_sparse[at]][:_MOST_INPUTS]
    with np.errstate(all="ignore"):
        constants = [name for name in names if _is_constant(sample, name) and _is_constant(data, name)]
        return (
            *_on_giveaways(sample, names),
            *_on_duplicates(data, sample),
            *_on_rare_classes(data),
            *_on_constants(constants, len(data.schema.inputs)),
            *_on_shapes(data, sample, names),
        )


def _step(name: str, attributes: list[str], options: str = "") -> str:
    return f"{name} attributes={value_text(tuple(attributes))} {options}".strip()


def _on_giveaways(sample: Dataset, names: list[str]) -> Iterator[Note]:
    if sample.schema.class_index is None or sample.schema.target.kind is Kind.TEXT:
        return
    known = sample.take(np.flatnonzero(~is_missing(sample.target)))
    # A subject's rows, or a row's copies, agree in much. One of them is enough.
    subjects = [group_numbers(known.column(name)) for name in group_columns(known)]
    for groups in [*subjects, *([] if known.groups is None else [known.groups])][:1]:
        known = known.take(np.sort(np.unique(groups, return_index=True)[1]))
    classes, is_label = value_codes(known.target), sample.schema.has_classes
    shares = np.bincount(classes) / max(len(known), 1)
    if len(known) * (1 - shares @ shares) < _FEWEST_ROWS / 2:
        return
    # Numbers go by rank, so that a few large ones do not decide.
    values = classes if is_label else (shares.cumsum() - shares / 2)[classes]
    limit = _LEFT_OF_LABELS * (1 - shares @ shares) if is_label else _LEFT_OF_NUMBERS * 2 * values.var()

    def variety(name: str) -> float:
        """How much the class differs between rows that are neighbours in this input."""
        jobs.checkpoint()
        column = known.column(name)
        if known.schema[name].kind is Kind.NOMINAL:
            column = np.random.default_rng(0).permutation(len(known.schema[name].labels) + 1)[column]
        steps = np.diff(values[np.argsort(column, kind="stable")])
        return float(np.mean(steps != 0 if is_label else steps**2))

    if found := [name for name in names if variety(name) < limit]:
        text = tr_n(
            "{names} alone predicts “{target}” almost perfectly. If it is known only afterwards, scores will mislead.",
            "{names} each predict “{target}” almost perfectly. If they are known only afterwards, scores will mislead.",
            len(found),
            names=listed(found),
            target=sample.schema.target.name,
        )
        label = tr("Ignore it") if len(found) == 1 else tr("Ignore them")
        yield Note(text, Fix(label, _step("set-role", found, "role=ignored")), doubt=True)


def _on_duplicates(data: Dataset, sample: Dataset) -> Iterator[Note]:
    """Only of whole rows, and only far more than chance would repeat."""
    if data.groups is not None or data.is_sparse.any() or len(data.schema) > _MOST_INPUTS:
        return
    tallies = [np.unique(column, return_counts=True)[1] for column in sample.columns]
    if max(map(len, tallies), default=0) < 2 * _FEWEST_VALUES:
        return
    agreeing = math.prod(float(each @ (each - 1)) / len(sample) ** 2 for each in tallies)
    by_chance = 0 if any(each.kind is Kind.TEXT for each in data.schema) else agreeing * len(data) ** 2 / 2
    # Sums of random multiples tell rows apart, and need no compiled code.
    hashes, random = np.zeros(len(data), np.uint64), np.random.default_rng(0)
    for column in data.columns:
        jobs.checkpoint()
        bits = np.where(is_missing(column), np.nan, column + 0.0).view(np.uint64)
        hashes += (bits ^ bits >> np.uint64(32)) * (random.integers(2**63, dtype=np.uint64) | np.uint64(1))
    if (count := int(np.count_nonzero(np.diff(np.sort(hashes)) == 0))) >= _FEWEST_DUPLICATES + 30 * by_chance:
        text = tr_n("{n} row repeats an earlier one exactly.", "{n} rows repeat an earlier one exactly.", count)
        yield Note(text, Fix(tr("Drop the repeats"), "drop-duplicates positions=first-last"))


def _on_rare_classes(data: Dataset) -> Iterator[Note]:
    if not data.schema.has_classes or len(data) < _FEWEST_FOR_RARITY:
        return
    target = data.schema.target
    counts, weights = code_totals(data.target, len(target.labels)), data.label_weights(target.name)
    classes = np.count_nonzero(counts)
    if not len(rare := np.flatnonzero((counts > 0) & (weights * classes < _RARE * weights.sum()))):
        return
    labels = tuple(target.labels[code] for code in rare.tolist())
    text = tr_n(
        "The class {labels} is rare, with {count:,} of {rows:,} rows.",
        "The classes {labels} are rare, with {count:,} of {rows:,} rows in all.",
        len(rare),
        labels=listed(labels),
        count=int(counts[rare].sum()),
        rows=int(counts.sum()),
    )
    which = f"attribute={quoted(target.name)}"
    if counts[rare].min() >= _TESTABLE or classes - len(rare) < 2:
        fix = Fix(tr("Balance classes"), "balance")
    elif len(rare) > 1:
        fix = Fix(tr("Merge them"), f"merge-labels {which} labels={value_text(labels)} into=rare")
    else:
        fix = Fix(tr("Drop its rows"), f"keep-rows {which} test=is-not value={value_text(labels)}")
    yield Note(text, fix)


def _is_constant(data: Dataset, name: str) -> bool:
    """One value and gaps are two things to tell apart. Gaps alone under a label are an item that nobody bought."""
    column = data.column(name)
    return not data.schema[name].labels if is_missing(column).all() else bool((column == column[0]).all())


def _on_constants(names: list[str], inputs: int) -> Iterator[Note]:
    if 0 < len(names) < inputs:
        text = tr_n(
            "{names} is the same in every row.", "{names} are the same in every row.", len(names), names=listed(names)
        )
        yield Note(text, Fix(tr("Remove"), _step("remove", names)))


def _on_shapes(data: Dataset, sample: Dataset, inputs: list[str]) -> Iterator[Note]:
    schema, skewed, outlying = data.schema, [], {}
    target = [] if schema.class_index is None else [schema.target.name]
    for name in (name for name in (*inputs, *target) if schema[name].kind is Kind.NUMERIC):
        jobs.checkpoint()
        some, column = sample.column(name), data.column(name)
        some = np.sort(some[np.isfinite(some)])
        if len(some) < _FEWEST_FOR_SHAPE or np.count_nonzero(np.diff(some)) < _FEWEST_VALUES:
            continue
        if _is_skewed(some) and np.nanmin(column) >= 0:
            skewed.append(name)
        elif name not in target and len(far := _outliers(some, column)):
            outlying[name] = far
    if outlying:
        yield _on_outliers(outlying, len(data))
    for names in filter(None, ([name for name in skewed if name not in target], set(skewed).intersection(target))):
        yield _on_skew(data, list(names))


def _is_skewed(rising: Floats) -> bool:
    """Without the last hundredth, so that a few outliers do not count as skew."""
    most = rising[: -len(rising) // 100]
    return bool(most[len(most) // 2] > 0 and np.mean(((most - most.mean()) / most.std()) ** 3) > _STRONG_SKEW)


def _outliers(rising: Floats, column: Floats) -> Floats:
    """Twice as far beyond the middle 95% as that is wide, and farther where a long tail is to be expected."""
    low, middle, high = np.quantile(rising, (0.025, 0.5, 0.975))
    if not low < high or middle in (low, high):
        return rising[:0]
    tail = high * (high / middle) ** 1.5 if low >= 0 else -np.inf
    return column[(column < 3 * low - 2 * high) | (column > max(3 * high - 2 * low, tail))]


def _on_outliers(outlying: dict[str, Floats], rows: int) -> Note:
    first = next(iter(outlying.values()))
    text = tr_n(
        "{n} value of {names} lies very far from the rest: {value}.",
        "{n} values of {names} lie very far from the rest, such as {value}.",
        sum(map(len, outlying.values())),
        names=listed(list(outlying)),
        value=readable_number(first[np.argmax(abs(first))]),
    )
    percent = 1 if max(map(len, outlying.values())) < rows / 200 else 2.5
    capped = f"min(max(x,percentile(x,{percent})),percentile(x,{100 - percent}))"
    return Note(
        text, Fix(tr("Cap the extremes"), _step("formula-each", list(outlying), f"expression={quoted(capped)}"))
    )


def _on_skew(data: Dataset, names: list[str]) -> Note:
    if data.schema[names[0]].is_input:
        text = tr_n(
            "{names} is strongly skewed: a few large values outweigh the rest.",
            "{names} are strongly skewed: a few large values outweigh the rest.",
            len(names),
            names=listed(names),
        )
    else:
        text = tr(
            "The class, “{name}”, is strongly skewed. The learner log-class allows for that, and keeps its units.",
            name=names[0],
        )
    formula = "log(x)" if all(np.nanmin(data.column(name)) > 0 for name in names) else "log(x + 1)"
    logged = Fix(tr("Take the logarithm"), _step("formula-each", names, f"expression={quoted(formula)}"))
    learners = () if data.schema[names[0]].is_input else (Fix(tr("Use log-class"), options={"spec": "log-class"}),)
    return Note(text, logged, other_fixes=learners)
