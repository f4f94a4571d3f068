"""What a cell means: a number, a missing value or text."""

import datetime as dt
import math
import re
import unicodedata
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

MISSING_WORDS = frozenset(
    {"", ".", "NA", "N/A", "n/a", "na", "n.a.", "NaN", "nan", "NULL", "null", "<NA>"}
    | {"#NULL!", "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NV"}
)
DASHES = frozenset({"-", "--", "---", "–", "—", "―", "−", "－"})
_MISSING = frozenset(word.casefold() for word in MISSING_WORDS)
_EXTENDED_MISSING = re.compile(r"\.[a-z]")  # Stata's, as it exports them
_TRUTH = {"true": 1.0, "false": 0.0}
_MINUS = str.maketrans("−–‐‑", "----")
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def as_text(cell: object) -> str:
    """Write a cell as text without outer blanks; a date in ISO form; nothing if it is absent."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell).strip()
    if isinstance(cell, float):
        return "" if math.isnan(cell) else str(cell).removesuffix(".0")
    if cell is None or cell is pd.NaT:
        return ""
    return cell.isoformat() if isinstance(cell, dt.date | dt.time) else str(cell)


def plain(text: str) -> str:
    """Replace full-width forms and typographic minus signs with ASCII."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_MINUS)


def as_number(text: str) -> float | None:
    """Read a finite number with a decimal point or comma."""
    text = plain(text)
    if not _NUMBER.fullmatch(text):
        return None
    value = float(text.replace(",", "."))
    return value if math.isfinite(value) else None


def is_missing(text: str) -> bool:
    return text.casefold() in _MISSING


def is_gap(text: str) -> bool:
    """Tell whether the text, among numbers, stands for no number."""
    return is_missing(text) or text in DASHES or bool(_EXTENDED_MISSING.fullmatch(text))


def is_word(text: str) -> bool:
    return as_number(text) is None and not is_gap(text)


def decimal_mark(cells: Iterable[str], delimiter: str) -> str:
    """Return the mark that a sample of cells uses. `1,250` alone could be either kind."""
    numbers = [cell for cell in cells if as_number(cell) is not None]
    commas = [cell for cell in numbers if "," in cell]
    if len(commas) <= sum("." in cell for cell in numbers):
        return "."
    certain = delimiter == ";" or not all(map(_THOUSANDS.fullmatch, commas))
    return "," if certain or 2 * len(commas) > len(numbers) else "."


def as_column(
    cells: pd.Series, decimal: str, missing: Collection[float | str]
) -> tuple[pd.Series, int | None]:
    """Make a column float64 if all its cells are numbers or missing, and text otherwise.

    Args:
        cells: numbers, text, dates or a mix.
        decimal: the table's decimal mark. The other is taken too, unless it may mark thousands.
        missing: further values that stand for a missing one.

    Returns:
        The column, and the place of the first cell that keeps a column of numbers as text.
    """
    words = {as_text(value) for value in missing}
    codes = [number for number in map(as_number, words) if number is not None]
    if cells.dtype.kind in "fiub":
        numbers = cells.to_numpy(np.float64)
        # Whole numbers that a float would round are identifiers.
        if not (np.abs(numbers) >= (np.inf if cells.dtype.kind == "f" else 2**53)).any():
            if codes:
                numbers = np.where(np.isin(numbers, codes), np.nan, numbers)
            return pd.Series(numbers, copy=False), None

    # Each distinct cell is read once. Absent cells have place -1, where an empty one is added.
    places, found = pd.factorize(cells)
    distinct = [*found.tolist(), ""]
    texts = [as_text(cell) for cell in distinct]
    read = [_TRUTH.get(text.lower(), as_number(text)) for text in texts]
    numbers = np.array([np.nan if number is None else number for number in read])
    absent = np.isin(numbers, codes) | [text in words or is_missing(text) for text in texts]
    odd = np.isnan(numbers) & ~absent & [not is_gap(text) for text in texts]
    if cells.dtype.kind in "iu":
        odd[:-1] = True
    other = "," if decimal == "." else "."
    marked = [i for i, cell in enumerate(distinct) if isinstance(cell, str) and other in cell]
    marked = [i for i in marked if read[i] is not None]
    if all(_THOUSANDS.fullmatch(texts[i]) for i in marked):
        odd[marked] = True
    if not odd.any():
        return pd.Series(np.where(absent, np.nan, numbers)[places]), None
    column = pd.Series(np.array(texts, dtype=object)[places]).mask(absent[places])
    mostly_numbers = 2 * np.isfinite(numbers)[places].sum() > column.count()
    return column, int(odd[places].argmax()) if mostly_numbers else None
