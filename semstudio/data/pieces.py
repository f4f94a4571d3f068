"""Parses the cases of a text file a few megabytes at a time.

All at once, pandas needs about ten times the file's size for its tokens. Its own chunks decide a
column's type anew each time, and pass over a row with a cell too many if it begins one.
"""

import csv
import io
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import BinaryIO

import numpy as np
import pandas as pd

from semstudio.data.watched import watched
from semstudio.errors.cancel import checkpoint

PIECE = 4 << 20
Parser = Callable[[BinaryIO, Sequence[int]], pd.DataFrame]
"""Takes the rows, and the columns that are to be left as text."""


def cuts(data: bytes, offset: int, delimiter: str, width: int) -> list[int]:
    """Return where the pieces begin, and the end. Each but the first begins with a whole row.

    A line inside a quoted cell may look like one. The piece before it then fails to parse.
    """

    def is_whole(line: bytes) -> bool:
        text = line.decode().strip(" \n") if delimiter == " " else line.decode()
        try:
            return (
                len(next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))) == width
            )
        except csv.Error:
            return False

    stream, found = io.BytesIO(data), [offset]
    size = max(PIECE, width * PIECE // 100)  # Every column of every piece has its overhead.
    for near in range(offset + size, len(data), size):
        stream.seek(max(near, found[-1]))
        stream.readline()
        for _ in range(100):
            at, line = stream.tell(), stream.readline()
            if line.strip() and is_whole(line):
                found.append(at)
                break
    return [*found, len(data)]


class _Column:
    """Numbers go straight to their place, so that the next piece can use the same memory."""

    def __init__(self, most: int) -> None:
        self._numbers, self._length = np.empty(most), 0
        self._parts: list[pd.Series] = []
        self._all_numbers = True

    def add(self, part: pd.Series) -> None:
        kind, end = part.dtype.kind, self._length + len(part)
        if kind == "f" or (kind == "i" and not (np.abs(part.to_numpy()) >= 2**53).any()):
            self._numbers[self._length : end] = part.to_numpy()
            part = pd.Series(self._numbers[self._length : end], copy=False)
        else:
            self._all_numbers = False
        self._parts.append(part)
        self._length = end

    @property
    def is_mixed(self) -> bool:
        if self._all_numbers:
            return False
        return len({str(part.dtype) for part in self._parts if part.notna().any()}) > 1

    def whole(self) -> pd.Series:
        if self._all_numbers:
            return pd.Series(self._numbers[: self._length], copy=False)
        return pd.concat(self._parts, ignore_index=True)


def parsed(data: bytes, ends: Sequence[int], most_rows: int, parse: Parser) -> pd.DataFrame:
    """Return what parsing all the pieces at once would, with whole numbers as floats."""

    def read(texts: Sequence[int]) -> list[_Column]:
        columns: list[_Column] = []
        for start, end in pairwise(ends):
            shares = np.interp((start, end), (0, len(data)), (0.2, 0.8)).tolist()
            frame = parse(watched(io.BytesIO(data[start:end]), *shares), texts)
            checkpoint()
            columns = columns or [_Column(most_rows) for _ in frame]
            for column, (_, part) in zip(columns, frame.items(), strict=True):
                column.add(part)
        return columns

    columns = read(())
    if mixed := [at for at, column in enumerate(columns) if column.is_mixed]:
        del columns  # Where 007 was read as a number, its text is lost.
        columns = read(mixed)
    return pd.DataFrame({at: column.whole() for at, column in enumerate(columns)}, copy=False)
