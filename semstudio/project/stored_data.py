"""Turns a dataset into the members of a project file, and back, without losing a digit."""

from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
from msgspec import structs

from semstudio.data.dataset import Dataset
from semstudio.data.moments import Moments
from semstudio.data.steps import AddScores, Step
from semstudio.data.transform import applied
from semstudio.project.format import SCORES, Column, Data, Matrix

NUMBERS, TEXT, CODES = "numbers.f64", "text.json", "codes.json"


def describe(dataset: Dataset, source: str) -> Data:
    steps, dataset = bare_steps(dataset), dataset.as_read
    table, matrix = dataset.table, None
    text = [] if isinstance(table, Moments) else _text_columns(table)
    if isinstance(table, Moments):
        means = None if table.means is None else table.means.tolist()
        matrix = Matrix(table.cov.to_numpy().tolist(), means)
    columns = [
        Column(name, name in text, dataset.info(name), name in dataset.hidden)
        for name in dataset.names
    ]
    return Data(dataset.n, columns, matrix, source, dataset.options, dataset.notes, steps)


def members(dataset: Dataset) -> dict[str, bytes]:
    table = dataset.as_read.table
    if isinstance(table, Moments):
        return {}
    text = _text_columns(table)
    numbers = table.drop(columns=text).to_numpy("<f8").T.tobytes()
    cells = [table[name].tolist() for name in text]  # NaN is written as null
    codes = {n: (c.index.tolist(), c.tolist()) for n, c in dataset.as_read.hidden.items()}
    stored = {NUMBERS: numbers, TEXT: msgspec.json.encode(cells), **score_members(dataset)}
    return stored | ({CODES: msgspec.json.encode(codes)} if codes else {})


def bare_steps(dataset: Dataset) -> tuple[Step, ...]:
    """Return the steps as the JSON has them: scores are as long as the data, and lie beside it."""
    return tuple(
        structs.replace(step, values=b"") if isinstance(step, AddScores) else step
        for step in dataset.steps
    )


def score_members(dataset: Dataset) -> dict[str, bytes]:
    return {step.key + SCORES: step.values for step in dataset.steps if isinstance(step, AddScores)}


def with_stored_steps(
    data: Dataset, steps: Iterable[Step], read: Callable[[str], bytes]
) -> Dataset:
    for step in steps:
        if isinstance(step, AddScores):
            step = structs.replace(step, values=read(step.key + SCORES))
        data = applied(data, step)
    return data


def _text_columns(table: pd.DataFrame) -> list[str]:
    return [str(name) for name, dtype in table.dtypes.items() if dtype.kind not in "fiub"]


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
    hidden = {}
    if any(column.hides_codes for column in data.columns):
        kind = dict[str, tuple[list[int], list[float | str]]]
        for name, (cases, codes) in msgspec.json.decode(read(CODES), type=kind).items():
            hidden[name] = pd.Series(codes, cases)
    as_read = Dataset(table, info, source, data.options, data.notes, hidden=hidden)
    return with_stored_steps(as_read, data.steps, read)
