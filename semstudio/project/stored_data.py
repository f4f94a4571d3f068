"""Turns a dataset into the members of a project file, and back, without losing a digit."""

from collections.abc import Callable
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd

from semstudio.data.dataset import Dataset
from semstudio.data.moments import Moments
from semstudio.project.format import Column, Data, Matrix

NUMBERS, TEXT = "numbers.f64", "text.json"


def describe(dataset: Dataset, source: str) -> Data:
    table, matrix = dataset.table, None
    text = [] if isinstance(table, Moments) else _text_columns(table)
    if isinstance(table, Moments):
        means = None if table.means is None else table.means.tolist()
        matrix = Matrix(table.cov.to_numpy().tolist(), means)
    columns = [Column(name, name in text, dataset.info(name)) for name in dataset.names]
    return Data(dataset.n, columns, matrix, source, dataset.options, dataset.notes)


def members(dataset: Dataset) -> dict[str, bytes]:
    table = dataset.table
    if isinstance(table, Moments):
        return {}
    text = _text_columns(table)
    numbers = table.drop(columns=text).to_numpy("<f8").T.tobytes()
    cells = [table[name].tolist() for name in text]  # NaN is written as null
    return {NUMBERS: numbers, TEXT: msgspec.json.encode(cells)}


def _text_columns(table: pd.DataFrame) -> list[str]:
    return [str(name) for name, dtype in table.dtypes.items() if dtype.kind != "f"]


def restore(data: Data, read: Callable[[str], bytes], source: Path | None) -> Dataset:
    """Raises ValueError where the members do not match their description."""
    names = [column.name for column in data.columns]
    table: pd.DataFrame | Moments
    if data.matrix:
        means = None if data.matrix.means is None else pd.Series(data.matrix.means, names)
        table = Moments(pd.DataFrame(data.matrix.cov, names, names), data.n, means)
    else:
        text = [column.name for column in data.columns if column.is_text]
        numeric = [column.name for column in data.columns if not column.is_text]
        numbers = np.frombuffer(read(NUMBERS), "<f8").reshape(len(numeric), data.n)
        cells = msgspec.json.decode(read(TEXT), type=list[list[str | None]])
        columns: dict[str, object] = dict(zip(numeric, numbers, strict=True))
        columns |= {n: pd.array(c, dtype="str") for n, c in zip(text, cells, strict=True)}
        table = pd.DataFrame({name: columns[name] for name in names})
    info = {column.name: column.info for column in data.columns}
    return Dataset(table, info, source, data.options, data.notes)
