"""Builds the DataFrames that a result hands out."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

_TEXT = pd.StringDtype(na_value=np.nan)


def frame(text: Mapping[str, Any], numbers: Mapping[str, Any]) -> pd.DataFrame:
    # pandas' cost lies in each call, so all the text is converted at once.
    words = pd.array(np.array(list(text.values()), dtype=object).ravel(), dtype=_TEXT)
    count = len(words) // len(text)
    columns: dict[str, Any] = {n: words[at * count : (at + 1) * count] for at, n in enumerate(text)}
    columns |= {name: values.flatten() for name, values in numbers.items()}
    return pd.DataFrame(columns, index=pd.RangeIndex(count), copy=False)


def for_each_group(
    groups: tuple[str, ...], text: Mapping[str, list[str]], numbers: Mapping[str, Any]
) -> pd.DataFrame:
    """`text` names k rows, and `numbers` are (G, k)."""
    count = len(next(iter(text.values())))
    repeated = {name: words * len(groups) for name, words in text.items()}
    return frame(repeated | {"group": [name for name in groups for _ in range(count)]}, numbers)
