"""One file a group of jobs."""
