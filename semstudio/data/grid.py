"""What every source of cells offers to the code that decides what the cells mean."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import pandas as pd

from semstudio.data.cells import as_text
from semstudio.errors import Notice

Row = list[str]
HEAD_ROWS = 100


@dataclass
class Found:
    """What a reading made of its source. It is filled on the way, so a failure leaves it useful.

    Attributes:
        format: "text", "workbook", "spss", "stata" or "sas".
        rows: the first rows that are not empty, by their place from 0.
        header: the row of names, counted from 1, or 0 if there is none.
        correlations, nameless: what a matrix holds, and whether it came without names.
    """

    format: str = ""
    encoding: str = ""
    delimiter: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    unsure_of_sheet: bool = False
    rows: dict[int, Row] = field(default_factory=dict)
    header: int | None = None
    is_matrix: bool = False
    correlations: bool = False
    nameless: bool = False


class Grid:
    """Rows of cells. The first few show the layout; the rest are fetched in bulk.

    Attributes:
        delimiter: what separates the cells of a text file. After a blank, a cell's place in its
            row does not tell its column, because empty cells leave no trace.
        notes: what the source has to say about the reading.
    """

    delimiter = ""

    def __init__(self, cells: list[list[object]]) -> None:
        self._cells = cells
        self.notes: list[Notice] = []

    def rows(self) -> Iterator[Row]:
        """Yield every row as text, empty ones included."""
        return ([as_text(cell) for cell in row] for row in self._cells)

    @cached_property
    def head(self) -> dict[int, Row]:
        """The first rows that are not empty, by their place from 0."""
        return dict(islice(((i, row) for i, row in enumerate(self.rows()) if any(row)), HEAD_ROWS))

    def body(self, start: int, names: Row, decimal: str) -> pd.DataFrame:
        """Return the rows from `start` that are not empty, indexed by their place from 0.

        Args:
            start: the place of the first case.
            names: a name for each column, empty where it has none.
            decimal: the likely decimal mark. Any cell may be left as text.
        """
        rows = {
            i: row
            for i, row in enumerate(self._cells[start:], start)
            if any(not isinstance(cell, str) or cell.strip() for cell in row)
        }
        return pd.DataFrame(list(rows.values()), index=list(rows), columns=range(len(names)))
