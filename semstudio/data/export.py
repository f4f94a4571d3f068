"""Writes the data out for other programs."""

import re
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from semstudio.data.cells import DASHES, as_number, as_text
from semstudio.data.dataset import Dataset
from semstudio.data.draft import cases_of


def data_bytes(data: Dataset, suffix: str) -> bytes:
    """Return the cases as an SPSS file with their labels, or else as CSV that Excel reads."""
    table = cases_of(data)
    if suffix == ".sav":
        return _spss(data, table)

    def inert(text: str) -> str:
        """Keep a spreadsheet from taking text for a formula."""
        if text in DASHES or as_number(text) is not None:
            return text
        return f"'{text}" if re.match(r"\s*[=+\-@]", text) else text

    texts = {
        str(name): table[name].map(inert, na_action="ignore")
        for name in table.select_dtypes(exclude="number")
    }
    return table.assign(**texts).rename(columns=inert).to_csv(index=False).encode("utf-8-sig")


def _spss(data: Dataset, table: pd.DataFrame) -> bytes:
    import pyreadstat

    names: dict[str, str] = {}
    for name in data.names:  # SPSS wants a letter first, no signs, 64 bytes, and ignores case.
        stem = (
            re.sub(r"^(?![^\W\d_])", "v", re.sub(r"\W", "_", name))
            .encode()[:56]
            .decode(errors="ignore")
        )
        taken = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
        taken |= {other.casefold() for other in names.values()}
        names[name] = next(
            n for k in count(1) if (n := stem if k == 1 else f"{stem}_{k}").casefold() not in taken
        )
    labels = [data.info(name).label or (name if names[name] != name else None) for name in names]
    values: Any = {names[n]: found for n in names if (found := _value_labels(data, n))}
    with TemporaryDirectory() as folder:
        path = Path(folder) / "data.sav"
        pyreadstat.write_sav(
            table.rename(columns=names),
            str(path),
            column_labels=labels,
            variable_value_labels=values,
            variable_measure={names[name]: _measure(data, name) for name in names},
        )
        return path.read_bytes()


def _value_labels(data: Dataset, name: str) -> dict[float | str, str]:
    """SPSS wants values of the column's own type, so the labels of Stata's .a to .z are left."""
    labels = data.info(name).value_labels
    if data.is_text(name):
        return {as_text(value): label for value, label in labels}
    numbers = ((as_number(as_text(value)), label) for value, label in labels)
    return {number: label for number, label in numbers if number is not None}


def _measure(data: Dataset, name: str) -> str:
    info = data.info(name)
    if info.kind != "continuous":
        return "ordinal" if info.kind == "ordinal" else "nominal"
    return info.measure or ("nominal" if data.is_text(name) else "scale")
