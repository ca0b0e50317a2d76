"""A tree whose splits the user chooses."""
