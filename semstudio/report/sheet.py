"""A neutral table. It keeps the values, so that it sorts rightly, and formats them on demand."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from semstudio.diagram.drawing import Id


class Column(NamedTuple):
    """`show` formats a number. A column without it holds text."""

    title: str
    show: Callable[[Any], str] | None = None
    about: str = ""


@dataclass(frozen=True)
class Sheet:
    """Attributes:
    origins, tips, subjects: for each row, the items of the diagram that it is about, its
        tooltip, and the thing that it stands for.
    about: a line on how to read the table.
    note: where the numbers come from. It goes with every copy.
    """

    title: str
    columns: tuple[Column, ...] = ()
    rows: Sequence[tuple[Any, ...]] = ()
    origins: Sequence[frozenset[Id]] = ()
    tips: Sequence[str] = ()
    subjects: Sequence[object] = ()
    about: str = ""
    note: str = ""
    sortable: bool = True

    def text(self, row: int, column: int) -> str:
        return (self.columns[column].show or str)(self.rows[row][column])

    def tab_separated(self, rows: Iterable[int]) -> str:
        """Return these rows under their titles, for pasting into a spreadsheet."""
        cells = (zip(self.columns, self.rows[row], strict=True) for row in rows)
        lines = ([c.show(value) if c.show else inert(value) for c, value in line] for line in cells)
        return tab_separated(
            [
                [inert(column.title) for column in self.columns],
                *lines,
                *[[self.note]] * bool(self.note),
            ]
        )


def tab_separated(lines: Iterable[Iterable[str]]) -> str:
    """Spreadsheets read only the plain minus as part of a number."""
    text = io.StringIO()
    writer = csv.writer(text, dialect="excel-tab", lineterminator="\n")
    writer.writerows(
        [cell.replace("−", "-") if re.fullmatch(r"[−\d.e+]+", cell) else cell for cell in line]
        for line in lines
    )
    return text.getvalue()


def inert(text: str) -> str:
    """Keep a spreadsheet from taking a user's name for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
