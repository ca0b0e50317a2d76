"""Keeping the user's work: saving and opening projects, and the copy that outlives a crash."""
