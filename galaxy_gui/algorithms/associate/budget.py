"""How much a search may find and do before it is given up."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Budget:
    """`words` counts the 64-row words that are intersected, and `trials` the rules whose confidence is worked out."""

    itemsets: int
    words: float
    rules: int
    trials: float


LIMIT = Budget(itemsets=10_000_000, words=1e11, rules=5_000_000, trials=2.5e8)
# For supports that Galaxy picks itself, of which it tries several.
MODEST = Budget(itemsets=500_000, words=2e9, rules=1_000_000, trials=3e7)


class Overflow(Exception):
    """A search went past its budget. The message says how, as the end of a sentence."""
