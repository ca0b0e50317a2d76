"""A model with its steps, ready for raw rows."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from galaxy_gui import registry
from galaxy_gui.api.data import Source, load
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.arrays import Array
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.filter import Filter, Transform
from galaxy_gui.core.i18n import in_english, mark, tr
from galaxy_gui.core.learner import Model
from galaxy_gui.core.matching import matched, missing_column
from galaxy_gui.core.pipeline import PipelineModel
from galaxy_gui.core.preparation import Preparation, needed_by, replayed
from galaxy_gui.core.public import public
from galaxy_gui.core.schema import Attribute, Role, Schema
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Working
from galaxy_gui.evaluation.testing import checked_scores
from galaxy_gui.formats.archive import ArchiveFormat, read_archive, reading, write_archive
from galaxy_gui.reports.rows import answer_columns, with_added

if TYPE_CHECKING:
    import pandas as pd

MODEL_FILE = ArchiveFormat("galaxy-model", 1, mark("model file"), holds_rows=False)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Predictor(ABC):
    """What a model file holds. Rows are matched to `source` by name and label text, then go through `transforms`."""

    algorithm: Algorithm
    steps: tuple[Filter, ...]
    source: Schema
    transforms: tuple[Transform, ...]

    def __repr__(self) -> str:
        return str(self)

    @abstractmethod
    def __str__(self) -> str: ...

    @abstractmethod
    def _needs(self) -> frozenset[str]:
        """The columns, after `transforms`, that the answers depend on."""

    @abstractmethod
    def _answers(self, rows: Dataset) -> Iterable[tuple[Attribute, Array]]: ...

    def read(self, data: Source, **options: Any) -> Dataset:
        """Open a file with the types that the model was trained on."""
        return data if isinstance(data, Dataset) else load(data, like=self.source, **options)

    def predict_rows(self, data: Source) -> Dataset:
        """The rows as given, with the answers added. Its notes say what had to count as missing."""
        given = self.read(data)
        rows = self._prepared(given)
        return with_added(given, self._answers(rows)).with_notes(*rows.notes)

    def _prepared(self, given: Dataset) -> Dataset:
        rows = matched(given, self.source, needed_by(self.transforms, self._needs()))
        return replayed(self.transforms, rows).replace(notes=rows.notes)

    def explain(self, data: Source, most: int = 5) -> tuple[Working, ...]:
        """How the first rows get their answers, if the model can show it."""
        return ()

    @public
    def predict(self, data: Source) -> "pd.DataFrame":
        """The input columns, then the answers. `attrs["notes"]` says what had to count as missing."""
        rows = self.predict_rows(data)
        frame = rows.to_pandas()
        if not isinstance(data, Dataset | str | os.PathLike) and len(data) == len(frame):
            frame.index = data.index
        frame.attrs["notes"] = [str(note) for note in rows.notes]
        return frame

    @public
    def save(self, path: str | os.PathLike[str]) -> None:
        # Files leave out identifiers' labels, so one that a step turns into an input must not count as one.
        needed = needed_by(self.transforms, self._needs())
        source = (
            replace(each, role=Role.IGNORED) if each.role is Role.IDENTIFIER and each.name in needed else each
            for each in self.source
        )
        write_archive(path, MODEL_FILE, replace(self, source=Schema(tuple(source))))


@stored("trained-model")
@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TrainedModel(Predictor):
    """Answers with `predicted`, then p(label) for each class."""

    model: Model

    @classmethod
    def of(cls, algorithm: Algorithm, preparation: Preparation, model: Model) -> "TrainedModel":
        """`model` was fitted on `preparation.data`."""
        settled, steps, source = preparation.settled, preparation.steps, preparation.source
        if isinstance(model, PipelineModel):
            settled, model = settled + model.transforms, model.inner
        return cls(algorithm=algorithm, steps=steps, source=source, transforms=settled, model=model)

    def __str__(self) -> str:
        return self.model.text()

    @in_english()
    def to_dict(self) -> dict[str, Any]:
        return {"text": self.model.text(), **self.model.facts()}

    def explain(self, data: Source, most: int = 5) -> tuple[Working, ...]:
        given = self.read(data)
        rows = self._prepared(given.take(range(min(most, len(given)))))
        workings = (self.model.explain_row(rows.take([row])) for row in range(len(rows)))
        return tuple(
            replace(working, title=tr("Row {number}: {title}", number=row + 1, title=working.title))
            for row, working in enumerate(workings)
            if working is not None
        )

    def _needs(self) -> frozenset[str]:
        return self.model.needs()

    def _answers(self, rows: Dataset) -> Iterable[tuple[Attribute, Array]]:
        scores = checked_scores(self.model, rows)
        return answer_columns(self.model.schema.target, scores, self.model.decide(scores))


class OutdatedModel(FileError):
    """A model that this installation cannot use. Its `algorithm` and `steps` can train it again."""

    def __init__(self, message: str, model: Predictor) -> None:
        super().__init__(message)
        self.model = model


def load_model(path: str | os.PathLike[str]) -> Predictor:
    """Open a file that `save` wrote. Nothing in it is run."""
    # Finding the algorithms also makes their models' types known.
    registry.algorithms()
    content = read_archive(path, MODEL_FILE, registry.parse)
    if not isinstance(content, Predictor):
        raise FileError(tr("{path} holds no model.", path=path))
    # A trial run shows whether the parts fit together, and unpacks a library's estimator.
    with reading(path, MODEL_FILE):
        try:
            content.predict_rows(Dataset.of((each, missing_column(each, 1)) for each in content.source))
        except FileError as error:
            if isinstance(content, TrainedModel):
                raise OutdatedModel(error.args[0], content) from error
            raise
    return content
