"""Widgets that show views and pages, chosen by the type of the view."""
