"""OneR: one rule on one attribute."""
