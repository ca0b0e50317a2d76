"""Showing things in Jupyter."""

from typing import Any

import galaxy_gui as gx


class Displayable:
    """Jupyter shows it as `gx.to_html` does. The layers that draw are loaded only then."""

    def _repr_html_(self: Any) -> str:
        return gx.to_html(self)
