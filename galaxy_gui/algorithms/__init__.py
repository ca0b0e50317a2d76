"""One algorithm a file. The registry finds whatever is here."""
