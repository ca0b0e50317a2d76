"""Declaring the codes that stand for a missing value."""

from dataclasses import dataclass
from typing import Annotated

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter
from galaxy_gui.algorithms.filters.common.columns import Rewriting
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.notation import without_codes
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute, Pair
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class SetMissing(AttributeFilter):
    name = "set-missing"
    title = mark("Set missing codes")
    summary = mark("Turns codes such as -999 or “unknown” into missing values.")
    keywords = ("sentinel", "placeholder", "NA", "null")
    rank = 22
    effect = Effect.FIXED

    codes: Annotated[
        tuple[str, ...],
        Option(mark("Missing codes"), mark("Values that stand for a missing one, such as -999, with commas between.")),
    ] = ("-999",)

    def fit(self, data: Dataset) -> Transform:
        return MissingCodes(names=self.chosen(data.schema), codes=self.codes)


@stored("missing-codes")
@dataclass(frozen=True, kw_only=True, eq=False)
class MissingCodes(Rewriting):
    codes: tuple[str, ...]

    def rewrite(self, number: int, attribute: Attribute, column: Array) -> Pair:
        return without_codes(attribute, column, self.codes)
