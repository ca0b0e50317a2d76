"""Results as text, JSON and views."""
