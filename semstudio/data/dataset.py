"""Data as a project holds them: the values, and what their file said about them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

if TYPE_CHECKING:  # The window starts before pandas is loaded.
    import pandas as pd

    from semstudio.data.moments import Moments
    from semstudio.data.steps import Step
    from semstudio.errors import Notice

SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".dat"),
    *(".xlsx", ".xlsm", ".xls"),
    *(".sav", ".zsav", ".dta", ".sas7bdat"),
)
DELIMITERS = (",", ";", "\t", " ", "|")

Kind = Literal["continuous", "ordinal", "grouping"]


class ColumnInfo(Struct, frozen=True):
    """What a file declares about a column, which is for display, and the `kind` the user gave."""

    label: str = ""
    value_labels: tuple[tuple[float | str, str], ...] = ()
    declared_missing: str = ""
    measure: Literal["", "nominal", "ordinal", "scale"] = ""
    kind: Kind = "continuous"


class ReadOptions(Struct, frozen=True):
    """The user's answers to what a file leaves open. None leaves it to the reader.

    `header` is the row of names, counted from 1, or 0 if there is none. It rules out a matrix.
    `names` are those of a matrix's variables.
    """

    n: int | None = None
    sheet: str | None = None
    encoding: str | None = None
    missing: tuple[float | str, ...] = ()
    delimiter: str | None = None
    header: int | None = None
    names: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Dataset:
    """Cases or a matrix. Never changed once made, so it is shared and compared by identity.

    The columns of a table of cases have distinct string names, and hold float64 (NaN where
    missing) or text. Its index holds each case's position in the file, from 0.

    `table` and `columns` are the data after all `steps`. `as_read` has them before any.
    `hidden` holds, by column and case, the declared codes that the table shows as missing.
    `inputs` names what each computed column was made from. `first_values` has the columns that a
    step replaced, as they were before that. Missing codes refer to those values.
    """

    table: pd.DataFrame | Moments
    columns: Mapping[str, ColumnInfo] = field(default_factory=dict)
    source: Path | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    notes: tuple[Notice, ...] = ()
    steps: tuple[Step, ...] = ()
    original: Dataset | None = None
    hidden: Mapping[str, pd.Series] = field(default_factory=dict)
    inputs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    first_values: Mapping[str, pd.Series] = field(default_factory=dict)

    @property
    def as_read(self) -> Dataset:
        return self.original or self

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.table.columns)

    @property
    def n(self) -> int:
        """The number of cases after the steps, or the matrix's sample size."""
        return len(self.table)

    @property
    def n_read(self) -> int:
        """The number of cases before any filter or exclusion."""
        return self.as_read.n

    @property
    def ordinal(self) -> tuple[str, ...]:
        return tuple(name for name in self.names if self.info(name).kind == "ordinal")

    def is_text(self, name: str) -> bool:
        return name in self._texts

    @cached_property
    def _texts(self) -> frozenset[str]:
        kinds = getattr(self.table, "dtypes", {})
        return frozenset(name for name, dtype in kinds.items() if dtype.kind not in "fiub")

    @property
    def is_matrix(self) -> bool:
        return not hasattr(self.table, "dtypes")  # asked without loading pandas

    def info(self, name: str) -> ColumnInfo:
        return self.columns.get(name, ColumnInfo())
