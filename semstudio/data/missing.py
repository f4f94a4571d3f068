"""Declares codes such as 99 to be missing values."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import msgspec
import pandas as pd

from semstudio.data.dataset import Dataset
from semstudio.data.describe import suspect_codes


def declare_missing(data: Dataset, codes: Mapping[str, Collection[float]]) -> Dataset:
    """Return the data with these codes missing, column by column. The file is not changed."""
    if not isinstance(data.table, pd.DataFrame):
        return data
    table, columns = data.table.copy(deep=False), dict(data.columns)
    for name, values in codes.items():
        table[name] = table[name].mask(table[name].isin(values))
        declared = filter(None, (data.info(name).declared_missing, *(f"{v:g}" for v in values)))
        columns[name] = msgspec.structs.replace(
            data.info(name), declared_missing=", ".join(declared)
        )
    notes = tuple(note for note in data.notes if note.code != "undeclared_missing")
    return replace(data, table=table, columns=columns, notes=notes)


def likely_codes(data: Dataset, names: Collection[str]) -> dict[str, tuple[float, ...]]:
    table = data.table
    if not isinstance(table, pd.DataFrame):
        return {}
    numeric = (name for name in names if name in table and table[name].dtype.kind == "f")
    return {name: codes for name in numeric if (codes := suspect_codes(table[name].to_numpy()))}
