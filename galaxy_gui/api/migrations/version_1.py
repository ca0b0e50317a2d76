"""The stored types that changed after version 1."""

from galaxy_gui.formats.stored_values import Migrations

MIGRATIONS: Migrations = {}
