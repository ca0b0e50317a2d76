"""What tables are made of: arrays, cells, sparse columns, groups of rows, and matching new rows to old."""
