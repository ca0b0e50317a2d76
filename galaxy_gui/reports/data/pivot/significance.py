"""Whether groups really differ, and by how much: the test that fits, from scipy."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import json_number
from galaxy_gui.core.i18n import mark, tr

# Cohen's bounds for a small, a medium and a large effect.
_CORRELATION, _DISTANCE, _VARIANCE = (0.1, 0.3, 0.5), (0.2, 0.5, 0.8), (0.01, 0.06, 0.14)
_SIZES = (mark("a negligible effect"), mark("a small effect"), mark("a medium effect"), mark("a large effect"))
_ALPHA = 0.05
_MOST_DRAWN_CELLS, _CELLS_A_TURN, _DRAWS = 2000, 20_000, 1999


@dataclass(frozen=True)
class GroupTest:
    """`name` and `effect_name` are marked text. `bounds` part the sizes of the effect."""

    name: str
    symbol: str
    statistic: float
    freedom: tuple[float, ...]
    p: float
    effect_name: str
    effect: float
    bounds: tuple[float, ...]

    def __str__(self) -> str:
        freedom = ", ".join(f"{each:.0f}" if each % 1 == 0 or each > 100 else f"{each:.1f}" for each in self.freedom)
        figures = f"{self.symbol}({freedom})" if freedom else self.symbol
        fields = {
            "test": tr(self.name),
            "figures": f"{figures} = {self.statistic:.2f}, " + ("p < 0.001" if self.p < 0.001 else f"p = {self.p:.3f}"),
            "effect": f"{tr(self.effect_name)} = {self.effect:.2f}",
            "size": tr(_SIZES[sum(abs(self.effect) >= bound for bound in self.bounds)]),
        }
        if self.p < _ALPHA:
            return tr("The groups differ, with {size} ({effect}). {test}: {figures}.", **fields)
        return tr("The differences could be chance ({effect}). {test}: {figures}.", **fields)

    def to_dict(self) -> dict[str, Any]:
        figures = {"statistic": self.statistic, "p": self.p, "effect_size": self.effect}
        names = {"name": self.name, "effect_name": self.effect_name, "df": list(self.freedom)}
        return names | {key: json_number(value) for key, value in figures.items()}


def of_counts(counts: Floats) -> GroupTest | None:
    """Pearson's test. Where Cochran's rule finds the expected counts too small, Fisher's or a simulated one."""
    from scipy import stats

    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)].astype(np.int64)
    if min(counts.shape) < 2:
        return None
    found = stats.chi2_contingency(counts, correction=False)
    expected, sides = found.expected_freq, min(counts.shape) - 1
    bounds = tuple(bound / math.sqrt(sides) for bound in _CORRELATION)
    effect = mark("Cramér's V"), math.sqrt(found.statistic / counts.sum() / sides), bounds
    name, p = mark("Chi-square test"), found.pvalue
    if expected.min() < 1 or (expected < 5).mean() > 0.2:
        if counts.size == 4:
            exact = stats.fisher_exact(counts)
            return GroupTest(mark("Fisher's exact test"), "OR", exact.statistic, (), exact.pvalue, *effect)
        if counts.size > _MOST_DRAWN_CELLS:
            return None
        name, p = mark("Chi-square test, with a simulated p"), _simulated_p(counts, expected, found.statistic)
    return GroupTest(name, "χ²", found.statistic, (int(found.dof),), p, *effect)


def _simulated_p(counts: Floats, expected: Floats, statistic: float) -> float:
    """The share of random tables with the same margins that lie as far from the expected one."""
    from scipy import stats

    tables, turn, as_far = stats.random_table(counts.sum(1), counts.sum(0), seed=1), _CELLS_A_TURN // counts.size, 0
    for done in range(0, _DRAWS, turn):
        jobs.checkpoint()
        drawn = tables.rvs(min(turn, _DRAWS - done))
        as_far += int((((drawn - expected) ** 2 / expected).sum(axis=(1, 2)) >= statistic * (1 - 1e-9)).sum())
    return (as_far + 1) / (_DRAWS + 1)


def of_numbers(groups: list[Floats], by_rank: bool) -> GroupTest | None:
    """Of the means, or `by_rank` of the medians."""
    groups = [group for group in groups if len(group)]
    if len(groups) < 2 or all(group.min() == group.max() for group in groups):
        return None
    jobs.checkpoint()
    with np.errstate(all="ignore"):
        found = _of_ranks(groups) if by_rank else _of_means(groups)
    return found if math.isfinite(found.p) and math.isfinite(found.effect) else None


def _of_ranks(groups: list[Floats]) -> GroupTest:
    from scipy import stats

    if len(groups) == 2:
        found = stats.mannwhitneyu(*groups)
        effect = mark("rank-biserial r"), 2 * found.statistic / math.prod(map(len, groups)) - 1, _CORRELATION
        return GroupTest(mark("Mann–Whitney test"), "U", found.statistic, (), found.pvalue, *effect)
    found = stats.kruskal(*groups)
    effect = "ε²", found.statistic / (sum(map(len, groups)) - 1), _VARIANCE
    return GroupTest(mark("Kruskal–Wallis test"), "H", found.statistic, (len(groups) - 1,), found.pvalue, *effect)


def _of_means(groups: list[Floats]) -> GroupTest:
    """Welch's forms do not assume equal spreads, but need a spread in every group."""
    from scipy import stats

    sizes, means, squares = np.array([(len(each), each.mean(), each.var() * len(each)) for each in groups]).T
    spreads, rest = np.sqrt(squares / (sizes - 1)), sizes.sum() - len(groups)
    if len(groups) == 2:
        is_welch = bool(sizes.min() > 1)
        pair = np.column_stack([means, np.nan_to_num(spreads), sizes]).ravel()
        found = stats.ttest_ind_from_stats(*pair, equal_var=not is_welch)
        errors = spreads**2 / sizes
        freedom = errors.sum() ** 2 / (errors**2 / (sizes - 1)).sum() if is_welch else rest
        effect = mark("Cohen's d"), (means[0] - means[1]) / np.sqrt(squares.sum() / rest), _DISTANCE
        name = mark("Welch's t-test") if is_welch else mark("Student's t-test")
        return GroupTest(name, "t", found.statistic, (float(freedom),), found.pvalue, *effect)
    between = sizes @ (means - np.average(means, weights=sizes)) ** 2
    effect = "η²", between / (between + squares.sum()), _VARIANCE
    # The textbook's rule: spreads are alike if the largest is under twice the smallest.
    is_welch = bool(0 < 2 * spreads.min() < spreads.max())
    if is_welch:
        weights = sizes / spreads**2
        rest = (len(groups) ** 2 - 1) / (3 * ((1 - weights / weights.sum()) ** 2 / (sizes - 1)).sum())
    found = stats.f_oneway(*groups, equal_var=not is_welch)
    name = mark("Welch's ANOVA") if is_welch else mark("One-way ANOVA")
    return GroupTest(name, "F", found.statistic, (len(groups) - 1, float(rest)), found.pvalue, *effect)
