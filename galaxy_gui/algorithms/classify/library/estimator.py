"""A fitted scikit-learn estimator, which files hold as skops bytes."""

import time
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.library.groves import mean_answers
from galaxy_gui.algorithms.classify.library.margins import margins
from galaxy_gui.algorithms.classify.library.vetting import vet
from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Array, Floats
from galaxy_gui.core.errors import FileError, Stopped
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.stoppable import in_thread
from galaxy_gui.core.stored import stored

# Beyond the plain estimators and containers that skops trusts by itself.
TRUSTED_TYPES = (
    "sklearn.tree._tree.Tree",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
)
_CALL_SECONDS = 0.04


@stored("library-estimator")
@dataclass(init=False, repr=False, eq=False)
class Estimator:
    """Packed only when it is saved, and unpacked only when it is asked, so a project opens without scikit-learn.

    `probe` holds its answers for made-up rows, which another scikit-learn must give too.
    """

    spec: str
    version: str
    width: int
    packed: Array
    probe: Floats

    def __init__(self, *, spec: str, version: str, width: int, **parts: Any) -> None:
        """`parts` is either `live`, or `packed` and `probe`."""
        if set(parts) not in ({"live"}, {"packed", "probe"}):
            raise ValueError("neither an estimator nor its bytes")
        vars(self).update(parts, spec=spec, version=version, width=width)

    def __getattr__(self, name: str) -> Array:
        if name == "probe":
            self.probe = _probed(self.live, self.width)
        elif name == "packed":
            self.packed = in_thread(self._pack)
        return object.__getattribute__(self, name)

    def _pack(self) -> Array:
        import skops.io

        return np.frombuffer(skops.io.dumps(self.live), np.uint8)

    @cached_property
    def live(self) -> Any:
        try:
            return in_thread(self._unpack)
        except (Stopped, MemoryError):
            raise
        except Exception as error:
            message = tr(
                "This model was saved with scikit-learn {version}, and the installed one cannot load it, or the "
                "file is damaged. Train it again from its spec: {spec}",
                version=self.version,
                spec=self.spec,
            )
            raise FileError(message) from error

    def _unpack(self) -> Any:
        import skops.io

        live = skops.io.loads(self.packed.tobytes(), trusted=list(TRUSTED_TYPES))
        vet(live, self.width)
        np.testing.assert_allclose(_probed(live, self.width), self.probe, rtol=1e-6, atol=1e-9)
        return live

    def outputs(self, rows: Array) -> Floats:
        """Indexed [row, class that training had], or one column of numbers. Each call is kept short, for Stop."""
        live, parts, start, size = self.live, [], 0, 1024
        while start < len(rows):
            jobs.checkpoint(start / len(rows))
            began = time.thread_time()
            parts.append(_outputs(live, rows[start : start + size]))
            start += size
            size *= 2 if time.thread_time() - began < _CALL_SECONDS else 1
        return np.concatenate(parts)


@cache
def openmp() -> Any:
    """Call it once scikit-learn is imported, so that it finds the library's OpenMP."""
    from threadpoolctl import ThreadpoolController

    # Lifting a limit resets every library that the controller knows, so BLAS is left out.
    return ThreadpoolController().select(user_api="openmp")


def _outputs(live: Any, rows: Array) -> Floats:
    with openmp().limit(limits=1):
        return _asked(live, rows)


def _asked(live: Any, rows: Array) -> Floats:
    if hasattr(live, "estimators_"):
        return mean_answers(live, rows)
    if not hasattr(live, "support_vectors_"):
        return live.predict_proba(rows) if hasattr(live, "classes_") else live.predict(rows)[:, np.newaxis]
    from scipy.special import softmax

    found = margins(live, rows)
    if not hasattr(live, "classes_"):
        return found
    return softmax(np.hstack([-found, found]) if found.shape[1] == 1 else found, axis=1)


def _probed(live: Any, width: int) -> Floats:
    return _outputs(live, (np.arange(4.0 * width).reshape(4, width) * 0.75) % 4.25 - 2)
