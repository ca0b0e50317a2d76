"""Views that describe a data set."""

from galaxy_gui.reports.data.pages import data_pages, data_view

__all__ = ["data_pages", "data_view"]
