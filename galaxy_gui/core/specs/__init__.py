"""Options as text, in Galaxy's syntax and WEKA's."""
