"""What every source of cells offers to the code that decides what the cells mean."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import pandas as pd

from semstudio.data.cells import as_text
from semstudio.errors import Notice

Row = list[str]
HEAD_ROWS = 100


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
