"""Galaxy timed beside its peers."""
