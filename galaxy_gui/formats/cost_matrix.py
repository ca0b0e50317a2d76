"""WEKA's .cost files."""

import os
import re
from pathlib import Path

import numpy as np

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr

# Enough for a thousand classes.
_MOST_CHARACTERS = 20_000_000


def read_cost_matrix(path: str | os.PathLike[str], classes: int) -> Floats:
    """The file has the numbers of rows and columns, and then a row for each actual class. A % starts a comment."""
    try:
        with Path(path).expanduser().open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(_MOST_CHARACTERS)
    except (OSError, ValueError) as error:
        raise FileError(tr("Cannot read {path}. {reason}", path=path, reason=error)) from error
    try:
        numbers = np.array([float(word) for word in re.sub("%.*", "", text).split()])
    except ValueError:
        numbers = np.empty(0)
    if numbers[:2].tolist() != [classes, classes] or len(numbers) != 2 + classes**2 or not np.isfinite(numbers).all():
        raise FileError(tr("{path} is not a cost matrix of {count} by {count}.", path=path, count=classes))
    return numbers[2:].reshape(classes, classes)
