"""The language of formulas: its syntax, its functions, and working it out over whole columns."""
