"""Writes the data out for other programs."""

import re
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from semstudio.data.dataset import Dataset
from semstudio.data.draft import cases_of


def data_bytes(data: Dataset, suffix: str) -> bytes:
    """Return the cases as an SPSS file with their labels, or else as CSV that Excel reads."""
    table = cases_of(data)
    if suffix == ".sav":
        return _spss(data, table)

    def inert(text: str) -> str:
        """Keep a spreadsheet from taking text for a formula."""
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
    values: Any = {
        names[n]: dict(data.info(n).value_labels) for n in names if data.info(n).value_labels
    }
    with TemporaryDirectory() as folder:
        path = Path(folder) / "data.sav"
        pyreadstat.write_sav(
            table.rename(columns=names),
            str(path),
            column_labels=labels,
            variable_value_labels=values,
        )
        return path.read_bytes()
