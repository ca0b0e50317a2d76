"""A report on A4 pages, with its charts as vectors."""
