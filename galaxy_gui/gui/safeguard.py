"""The name under which gui/app.py imports Autosave."""

from galaxy_gui.gui.projects.autosave import Autosave

Safeguard = Autosave
