"""A model with its steps, ready for raw rows."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from galaxy_gui import formats, registry
from galaxy_gui.api.data import Source, load
from galaxy_gui.api.migrations import MODEL_FILE
from galaxy_gui.api.second_tables import reshaped
from galaxy_gui.api.stored_types import import_stored_types
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.matching import matched, missing_column
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.filter import Filter, Transform
from galaxy_gui.core.i18n import in_english, tr
from galaxy_gui.core.learner import Model
from galaxy_gui.core.notebook import Displayable
from galaxy_gui.core.runtime.public import public
from galaxy_gui.core.schema import Attribute, Role, Schema
from galaxy_gui.core.steps.pipeline import PipelineModel
from galaxy_gui.core.steps.preparation import Preparation, needed_by, replayed
from galaxy_gui.core.steps.reshaping import Reshaping
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Working
from galaxy_gui.evaluation.testing import checked_scores
from galaxy_gui.formats.archive import read_archive, reading, write_archive
from galaxy_gui.formats.provenance import file_of
from galaxy_gui.reports.chosen_columns import Columns, renamings
from galaxy_gui.reports.rows import answer_columns, moved_names, with_added

if TYPE_CHECKING:
    import pandas as pd

_PERSONAL = (Role.IDENTIFIER, Role.GROUP)
_Steps = TypeVar("_Steps", "Predictor", Reshaping)


def read_like(data: Source, schema: Schema, **options: Any) -> formats.Reading:
    """New rows, read as the file that `schema` came from was.

    A data set that is still what `load` made of a file is read again from that file, as `load` had to guess.
    """
    if isinstance(data, Dataset):
        if options or (file := file_of(data)) is None:
            return formats.Reading(load(data, **options))
        data, options = file[0], dict(file[1])
    options["like"] = schema
    return formats.read(data, **options)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Predictor(Displayable, ABC):
    """What a model file holds. Rows are matched to `source` by name and label text, then go through `transforms`.

    If steps made the table that it was trained on, as a join does, new rows go through their `reshaping` first.
    """

    algorithm: Algorithm
    steps: tuple[Filter, ...]
    source: Schema
    transforms: tuple[Transform, ...]
    reshaping: Reshaping | None = None

    def __repr__(self) -> str:
        return str(self)

    @abstractmethod
    def __str__(self) -> str: ...

    @abstractmethod
    def _needs(self) -> frozenset[str]:
        """The columns, after `transforms`, that the answers depend on."""

    @abstractmethod
    def _answers(self, rows: Dataset) -> Iterable[tuple[Attribute, Array]]: ...

    @property
    def _opened(self) -> Schema:
        """The attributes of the training file."""
        return self.source if self.reshaping is None else self.reshaping.source

    def read(self, data: Source, **options: Any) -> formats.Reading:
        """Open new rows in the way that the training file was read. `options` are those of `load`."""
        return read_like(data, self._opened, **options)

    def predict_rows(self, data: "Source | formats.Reading") -> Dataset:
        """The rows as typed, with the answers added. Its notes say what had to count as missing."""
        given = data if isinstance(data, formats.Reading) else self.read(data)
        table, shown = self.table_of(given.data), given.data
        rows = self._after_steps(table)
        if table is not given.data and not self._keeps_rows:
            shown = table.replace(row_ids=None, notes=shown.notes)
        elif given.originals:
            from galaxy_gui.formats.as_typed import as_typed

            shown = as_typed(given, self._opened)
        return with_added(shown, self._answers(rows)).with_notes(*rows.notes)

    @property
    def _keeps_rows(self) -> bool:
        return self.reshaping is None or self.reshaping.keeps_rows

    def table_of(self, given: Dataset, more: frozenset[str] = frozenset()) -> Dataset:
        """New rows, after any steps that made the table. They then have the model's inputs, and `more` columns."""
        return reshaped(given, self.reshaping, needed_by(self.transforms, self._needs()) | more)

    def _prepared(self, given: Dataset) -> Dataset:
        return self._after_steps(self.table_of(given))

    def _after_steps(self, table: Dataset) -> Dataset:
        rows = matched(table, self.source, needed_by(self.transforms, self._needs()))
        earlier = () if self.reshaping is None else table.notes
        return replayed(self.transforms, rows).replace(notes=earlier + rows.notes)

    def explain(self, data: Source, most: int = 5) -> tuple[Working, ...]:
        """How the first rows get their answers, if the model can show it."""
        return ()

    @public
    def predict(self, data: Source, *, columns: Columns | None = None) -> "pd.DataFrame":
        """Answer new rows: a path, a DataFrame or a data set.

        The result has their columns as typed, then the answers. A file's plain numbers are numbers in it, and a
        DataFrame's columns keep their dtypes. `attrs["notes"]` says what had to count as missing. `columns`
        chooses among them and renames them, as in `["id", "predicted=Survived"]` or a dict of new names by old ones.

        >>> import galaxy_gui as gx
        >>> iris = gx.sample("iris")
        >>> gx.train(iris, "c45").predict(iris)["predicted"][0]
        'Iris-setosa'
        """
        import pandas as pd

        from galaxy_gui.core.data.frames import to_frame
        from galaxy_gui.formats.as_typed import as_frame

        if isinstance(data, pd.DataFrame) and self._keeps_rows:
            given = self.read(data).data
            rows = self._prepared(given)
            answers, notes = to_frame(self._answers(rows)).set_axis(data.index), given.notes + rows.notes
            moved = moved_names(list(data.columns), list(answers.columns))
            frame = pd.concat([data.rename(columns=moved) if moved else data, answers], axis=1)
        else:
            rows = self.predict_rows(data)
            frame, notes = as_frame(rows), rows.notes
        if columns is not None:
            places = {str(name): place for place, name in enumerate(frame.columns)}
            pairs = renamings(columns, places)
            frame = frame.iloc[:, [places[old] for old, _ in pairs]].set_axis([new for _, new in pairs], axis=1)
        frame.attrs["notes"] = [str(note) for note in notes]
        return frame

    @public
    def save(self, path: str | os.PathLike[str]) -> None:
        kept, needed = _only_for(self, self._needs())
        reshaping = None if self.reshaping is None else _only_for(self.reshaping, needed)[0]
        write_archive(path, MODEL_FILE, replace(kept, reshaping=reshaping))


def _only_for(steps: _Steps, outputs: frozenset[str]) -> tuple[_Steps, frozenset[str]]:
    """What a file keeps of steps so as to make these columns, and the columns that they need."""
    transforms: list[Transform] = []
    for transform in reversed(steps.transforms):
        transforms.insert(0, transform.only_for(outputs))
        outputs = transform.needs(outputs)
    # Files leave out the labels of identifiers and groups, which a step may have turned into inputs.
    source = (replace(a, role=Role.IGNORED) if a.role in _PERSONAL and a.name in outputs else a for a in steps.source)
    return replace(steps, source=Schema(tuple(source)), transforms=tuple(transforms)), outputs


@stored("trained-model")
@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TrainedModel(Predictor):
    """A fitted learner with its steps. Its `predict` answers with `predicted`, then p(label) for each class.

    Attributes:
        algorithm: The learner, with its options.
        steps: The steps that came before it.
        source: The `Schema` that new rows are matched to, by name and label text.
        model: The learner's own `Model`.

    Example:
        >>> model = gx.train(gx.sample("iris"), "c45")
        >>> model.predict(gx.sample("iris"))["predicted"][0]
        'Iris-setosa'
    """

    model: Model
    # What sampled reasons compare a row with, indexed [row, attribute of `source`]. The rows are made up.
    background: Floats | None = None

    def __post_init__(self) -> None:
        if (cells := self.background) is None:
            return
        sizes = [len(each.labels) for each in self.source if each.is_coded]
        if cells.shape[1:] != (len(self.source),) or not len(cells):
            raise ValueError("a background that does not fit the attributes")
        if ((codes := cells[:, self.source.coded]) < 0).any() or (codes >= sizes).any():
            raise ValueError("a background that does not fit the attributes")

    @classmethod
    def of(cls, algorithm: Algorithm, preparation: Preparation, model: Model) -> "TrainedModel":
        """`model` was fitted on `preparation.data`."""
        settled, steps, source = preparation.settled, preparation.steps, preparation.source
        if isinstance(model, PipelineModel):
            settled, model = settled + model.transforms, model.inner
        way = preparation.reshaping
        return cls(algorithm=algorithm, steps=steps, source=source, transforms=settled, reshaping=way, model=model)

    def __str__(self) -> str:
        return self.model.text()

    @in_english()
    def to_dict(self) -> dict[str, Any]:
        return {"text": self.model.text(), **self.model.facts()}

    def explain(self, data: Source, most: int = 5) -> tuple[Working, ...]:
        rows = self._after_steps(self.table_of(self.read(data).data).part(slice(most)))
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


def load_model(path: str | os.PathLike[str]) -> Predictor:
    """Open a model file. Nothing in it is run.

    Args:
        path: A file that a model's `save` wrote.

    Returns:
        A `TrainedModel` or a `TrainedClusterer`.

    Example:
        >>> gx.train(gx.sample("iris"), "oner").save("iris.gxmodel")
        >>> gx.load_model("iris.gxmodel").algorithm.spec
        'oner'
    """
    import_stored_types()
    content = read_archive(path, MODEL_FILE, registry.parse)
    if not isinstance(content, Predictor):
        raise FileError(tr("{path} holds no model.", path=path))
    # A trial run shows whether the parts fit together.
    with reading(path, MODEL_FILE):
        content.predict_rows(Dataset.of((each, missing_column(each, 1)) for each in content._opened))
    return content
