"""A report to hand in: its blocks, how views become blocks, and the blocks as HTML."""
