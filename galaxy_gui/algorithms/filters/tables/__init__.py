"""Steps that make the table itself: from two tables, or from groups of rows."""
