"""A neutral table. It keeps the values, so that it sorts rightly, and formats them on demand."""

import csv
import io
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
    """`origins` holds, for each row, the items of the diagram that it is about."""

    title: str
    columns: tuple[Column, ...] = ()
    rows: Sequence[tuple[Any, ...]] = ()
    origins: Sequence[frozenset[Id]] = ()

    def text(self, row: int, column: int) -> str:
        return (self.columns[column].show or str)(self.rows[row][column])

    def tab_separated(self, rows: Iterable[int]) -> str:
        """Return these rows under their titles, for pasting into a spreadsheet."""
        text = io.StringIO()
        writer = csv.writer(text, dialect="excel-tab", lineterminator="\n")
        writer.writerow(column.title for column in self.columns)
        for row in rows:
            writer.writerow(
                column.show(value).replace("−", "-") if column.show else _inert(value)
                for column, value in zip(self.columns, self.rows[row], strict=True)
            )
        return text.getvalue()


def _inert(text: str) -> str:
    """Keep a spreadsheet from taking a user's name for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
