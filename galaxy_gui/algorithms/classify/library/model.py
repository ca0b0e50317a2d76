"""The model that a scikit-learn learner makes."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.library.cores import busy_core
from galaxy_gui.algorithms.classify.library.estimator import Estimator
from galaxy_gui.algorithms.encoding import Encoding
from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Array, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import retranslated, tr
from galaxy_gui.core.learner import Model
from galaxy_gui.core.parallel import blocks, parallel_map
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import View

_FLOAT32_LIMIT = 1e30
_PART_CELLS = 2**20


@stored("library-model")
@dataclass(frozen=True, kw_only=True, eq=False)
class LibraryModel(Model):
    """`classes` are those that training had. `constant` holds their shares, or the mean of a numeric class.

    It is the answer if there was nothing to learn; otherwise a number is `constant` + `scale` × the output.
    """

    title: str
    encoding: Encoding
    keeps_gaps: bool
    classes: Rows
    constant: Floats
    scale: float
    estimator: Estimator | None = None
    figures: dict[str, Any] | None = None
    remark: str = ""
    importances: Floats | None = None

    def __post_init__(self) -> None:
        self.encoding.check(self.schema)
        count = len(self.schema.target.labels)
        if self.constant.shape != (count or 1,) or not ((self.classes >= 0) & (self.classes < count)).all():
            raise ValueError("classes that do not fit the attribute")
        if self.importances is not None and self.importances.shape != (len(self.encoding),):
            raise ValueError("not one importance a column")
        if self.estimator is not None and self.estimator.width != len(self.encoding):
            raise ValueError("an estimator of another width")

    def rows(self, data: Dataset, dtype: Any = np.float64, order: Literal["C", "F"] = "C") -> Array:
        rows = self.encoding.matrix(data, not self.keeps_gaps, dtype, order=order)
        return rows.clip(-_FLOAT32_LIMIT, _FLOAT32_LIMIT, out=rows)

    def scores(self, data: Dataset) -> Floats:
        scores, estimator = np.tile(self.constant, (len(data), 1)), self.estimator

        def score(part: slice) -> None:
            assert estimator is not None
            outputs = estimator.outputs(self.rows(data.take(np.arange(part.start, part.stop))))
            if len(self.classes):
                scores[part, self.classes] = outputs
            else:
                scores[part] += self.scale * outputs

        if estimator is not None and estimator.live is not None:
            with busy_core():
                parallel_map(score, blocks(len(data), max(_PART_CELLS // len(self.encoding), 1)))
        jobs.checkpoint()
        return scores if len(self.classes) else scores[:, 0]

    def facts(self) -> dict[str, Any]:
        return self.figures or {}

    def text(self) -> str:
        nothing = tr("The rows leave nothing to learn, so every row gets the same answer.")
        return f"{tr(self.title)}\n\n{retranslated(self.remark) if self.estimator else nothing}"

    def views(self, data: Dataset) -> tuple[View, ...]:
        if self.importances is None:
            return ()
        names = [self.schema[source].name for source in self.encoding.spans]
        sums = np.array([self.importances[span].sum() for span in self.encoding.spans.values()])
        caption = tr("Measured on the training rows, so it favours attributes with many values.")
        title, measure = tr("What the trees' tests gain"), tr("Share of the total gain (%)")
        return (showing.ranked_bars("gain", title, measure, names, 100 * sums / (sums.sum() or 1), caption),)
