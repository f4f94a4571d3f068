"""What the user did to the data after reading them, as values that a project stores.

A step that takes a `suffix` writes a new column beside each old one. With an empty suffix it takes
the old column's place. The window imports this module, so NumPy loads only once a step is made.
"""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from semstudio.data.dataset import Dataset, Kind

Value = float | str
Code = float | str | tuple[float, float]
"""A number, a word, or all numbers from the first to the second."""
Test = Literal["=", "!=", "<", "<=", ">", ">=", "missing", "present"]


class _Step(Struct, frozen=True, tag_field="step"):
    pass


class SetKind(_Step, frozen=True, tag="kind"):
    columns: tuple[str, ...]
    kind: Kind


class SetLabel(_Step, frozen=True, tag="label"):
    columns: tuple[str, ...]
    label: str


class DeclareMissing(_Step, frozen=True, tag="missing"):
    """The codes are values as the file has them, or as first computed, before any step in place.

    With `only`, the codes declared before, by the file too, count as answers again.
    """

    columns: tuple[str, ...]
    codes: tuple[Code, ...]
    only: bool = False


class Reverse(_Step, frozen=True, tag="reverse"):
    """low + high - x, where `low` and `high` are the ends of the answer scale."""

    columns: tuple[str, ...]
    low: float
    high: float
    suffix: str = "_r"


class Centre(_Step, frozen=True, tag="centre"):
    """x - mean, and with `standardize` divided by the SD (divisor N - 1)."""

    columns: tuple[str, ...]
    standardize: bool = False
    suffix: str = "_c"


class Square(_Step, frozen=True, tag="square"):
    columns: tuple[str, ...]
    centred: bool = True
    suffix: str = "_sq"


class Merge(_Step, frozen=True, tag="merge"):
    """Each of the `values` becomes `into`."""

    columns: tuple[str, ...]
    values: tuple[Value, ...]
    into: Value
    suffix: str = ""


class Dummies(_Step, frozen=True, tag="dummies"):
    """A column of 0 and 1 for each category but the `reference`.

    Making the step fills in `names`, each category's column, so that other data get the same.
    """

    column: str
    reference: Value
    names: tuple[tuple[str, str], ...] = ()


class ScaleMean(_Step, frozen=True, tag="mean"):
    """The mean of the answered items. It is missing with fewer than `minimum` answers."""

    columns: tuple[str, ...]
    name: str
    minimum: int


class Parcels(_Step, frozen=True, tag="parcels"):
    """The mean of each set of items, named `stem` with 1, 2 and so on."""

    parcels: tuple[tuple[str, ...], ...]
    stem: str
    minimum: int


class Condition(Struct, frozen=True):
    """ "=" and "!=" take several values. A missing value passes no test but "missing"."""

    column: str
    test: Test
    values: tuple[Value, ...] = ()


class Filter(_Step, frozen=True, tag="filter"):
    """Keeps the cases that meet all the conditions, or with `either` at least one."""

    conditions: tuple[Condition, ...]
    either: bool = False


class Exclude(_Step, frozen=True, tag="exclude"):
    """`cases` are positions in the file, from 0, as the table's index has them."""

    cases: tuple[int, ...]
    reason: str = ""


class AddScores(_Step, frozen=True, tag="scores"):
    """Columns that a fit computed. `data.scores.scores_step` makes one.

    Attributes:
        key: a digest of the values, under which they are stored outside the JSON.
        values: little-endian doubles, a column after the other, for every case read.
    """

    names: tuple[str, ...]
    label: str
    key: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    values: bytes = b""


Step = (
    SetKind
    | SetLabel
    | DeclareMissing
    | Reverse
    | Centre
    | Square
    | Merge
    | Dummies
    | ScaleMean
    | Parcels
    | Filter
    | Exclude
    | AddScores
)


def with_step(dataset: Dataset, step: Step) -> Dataset:
    """Return the data after one more step. The data given stay as they are.

    Raises:
        DataError: the step does not fit the data. It names the column and the cause.
    """
    from semstudio.data.history import extended

    return extended(dataset, step)


def with_steps(dataset: Dataset, steps: Iterable[Step]) -> Dataset:
    for step in steps:
        dataset = with_step(dataset, step)
    return dataset
