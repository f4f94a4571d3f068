"""Builds the DataFrames that a result hands out."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks  # type: ignore[import-not-found]

_TEXT = pd.StringDtype(na_value=np.nan)


def frame(text: Mapping[str, Any], numbers: Mapping[str, Any]) -> pd.DataFrame:
    # pandas' cost lies in each call, so all the text is converted at once.
    words = pd.array(np.array(list(text.values()), dtype=object).ravel(), dtype=_TEXT)
    count = len(words) // len(text)
    blocks: list[Any] = [
        (words[at * count : (at + 1) * count], np.array([at])) for at in range(len(text))
    ]
    kinds: dict[np.dtype[Any], dict[int, Any]] = {}
    for at, values in enumerate(numbers.values(), len(text)):
        kinds.setdefault(values.dtype, {})[at] = values.ravel()
    blocks += [(np.array([*same.values()]), np.array([*same])) for same in kinds.values()]
    made: pd.DataFrame = create_dataframe_from_blocks(
        blocks, pd.RangeIndex(count), _index((*text, *numbers)).copy()
    )
    return made


@cache
def _index(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names)


def for_each_group(
    groups: tuple[str, ...], text: Mapping[str, list[str]], numbers: Mapping[str, Any]
) -> pd.DataFrame:
    """`text` names k rows, and `numbers` are (G, k)."""
    count = len(next(iter(text.values())))
    repeated = {name: words * len(groups) for name, words in text.items()}
    return frame(repeated | {"group": [name for name in groups for _ in range(count)]}, numbers)
