"""The files of statistical packages: SPSS, Stata and SAS."""

import codecs
import math
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd
import pyreadstat

from semstudio.data.cases import build_table
from semstudio.data.cells import as_text
from semstudio.data.dataset import ColumnInfo, Dataset, ReadOptions
from semstudio.data.grid import Found, Grid, Row
from semstudio.data.limits import check_shape
from semstudio.data.matrix import is_matrix, read_matrix
from semstudio.data.steps import Code
from semstudio.data.watched import watched
from semstudio.errors import DataError
from semstudio.errors.cancel import checkpoint
from semstudio.errors.language import tr

_READERS: dict[str, Any] = {
    "spss": pyreadstat.read_sav,
    "stata": pyreadstat.read_dta,
    "sas": pyreadstat.read_sas7bdat,
}


class _FrameGrid(Grid):
    """A package's table as cells, to see whether it holds a matrix."""

    def __init__(self, frame: pd.DataFrame) -> None:
        super().__init__([])
        self._frame = frame

    def rows(self) -> Iterator[Row]:
        yield [as_text(name) for name in self._frame.columns]
        for row in self._frame.itertuples(index=False, name=None):
            yield [as_text(cell) for cell in row]


def read_package(path: Path, kind: str, options: ReadOptions, found: Found) -> Dataset:
    """Read the stored numbers, with whatever the file declares missing as NaN."""
    read = _READERS[kind]
    encoding = options.encoding and codecs.lookup(options.encoding).name.replace("_", "-")
    with path.open("rb") as file:  # The library cannot open every path on Windows.
        # Only a reading that keeps the declared codes reports them.
        _, meta = read(file, metadataonly=True, user_missing=True, encoding=encoding)
        check_shape(meta.number_rows or 0, meta.number_columns)
        file.seek(0)
        found.encoding = meta.file_encoding or ""
        # SPSS's codes are kept, so that the user can take a declaration back.
        frame, _ = read(watched(file, 0, 0.8), encoding=encoding, user_missing=kind == "spss")
        checkpoint()
        if kind == "stata" and _lacks_closing_tag(file):
            raise DataError(tr("It was cut short. Copy it again."), "unreadable")
    if len(frame) < (meta.number_rows or 0):
        message = tr("It was cut short: only {count} of its {total} cases are there.")
        raise DataError(message.format(count=len(frame), total=meta.number_rows), "unreadable")
    if is_matrix(grid := _FrameGrid(frame)):
        dataset = read_matrix(grid, options, found)
    else:
        declared = [_declared(meta, name) for name in frame.columns]
        dataset = build_table(frame, grid.head[0], [], options.missing, declared=declared)
    stored = {as_text(name): name for name in frame.columns}
    info = {
        name: _info(meta, stored[name], dataset.info(name).declared_missing)
        for name in dataset.names
        if name in stored
    }
    return replace(dataset, columns=info)


def _lacks_closing_tag(file: BinaryIO) -> bool:
    """Stata's value labels follow the cases, and the library passes over their loss."""
    file.seek(0)
    tagged = file.read(11) == b"<stata_dta>"
    file.seek(-32, os.SEEK_END)
    return tagged and b"</stata_dta>" not in file.read()


def _declared(meta: Any, name: str) -> list[Code]:
    codes: list[Code] = []
    for span in meta.missing_ranges.get(name, ()):
        low, high = span["lo"], span["hi"]
        if not isinstance(low, int | float):  # a word or a date
            codes += dict.fromkeys((as_text(low), as_text(high)))
        else:  # An open end may come as NaN.
            ends = -math.inf if math.isnan(low) else low, math.inf if math.isnan(high) else high
            codes.append(low if low == high else ends)
    return codes


def _info(meta: Any, name: str, declared_missing: str) -> ColumnInfo:
    labels = meta.variable_value_labels.get(name, {})
    measure = meta.variable_measure.get(name)
    return ColumnInfo(
        label=as_text(meta.column_names_to_labels.get(name)),
        value_labels=tuple(
            (value if isinstance(value, str) else float(value), as_text(label))
            for value, label in labels.items()
        ),
        declared_missing=declared_missing,
        measure=measure if measure in ("nominal", "ordinal", "scale") else "",
    )
