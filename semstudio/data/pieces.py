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


def parsed(data: bytes, ends: Sequence[int], parse: Parser) -> pd.DataFrame:
    """Return what parsing all the pieces at once would."""
    columns = _columns(data, ends, parse, ())
    if mixed := [at for at, parts in enumerate(columns) if not _alike(parts)]:
        del columns  # Where 007 was read as a number, its text is lost.
        columns = _columns(data, ends, parse, mixed)
    table = {}
    for at, parts in enumerate(columns):
        checkpoint(0.75)
        table[at] = pd.concat(parts, ignore_index=True)
        parts.clear()
    return pd.DataFrame(table, copy=False)


def _columns(
    data: bytes, ends: Sequence[int], parse: Parser, texts: Sequence[int]
) -> list[list[pd.Series]]:
    pieces = []
    for start, end in pairwise(ends):
        shares = np.interp((start, end), (0, len(data)), (0.2, 0.75)).tolist()
        frame = parse(watched(io.BytesIO(data[start:end]), *shares), texts)
        checkpoint()
        pieces.append([column for _, column in frame.items()])
    return [list(parts) for parts in zip(*pieces, strict=True)]


def _alike(parts: Sequence[pd.Series]) -> bool:
    if {str(part.dtype) for part in parts} <= {"int64", "float64"}:
        return True
    return len({str(part.dtype) for part in parts if part.notna().any()}) == 1
