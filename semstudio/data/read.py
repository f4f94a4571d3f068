"""Reading a data file of any supported format."""

import os
from collections.abc import Iterable
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from semstudio.data.cases import read_cases
from semstudio.data.dataset import Dataset, ReadOptions
from semstudio.data.grid import Grid
from semstudio.data.limits import check_bytes
from semstudio.data.matrix import is_matrix, read_matrix
from semstudio.data.moments import Moments, checked_sample_size
from semstudio.errors import DataError
from semstudio.errors.language import tr

_SIGNATURES = {
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"$FL2": "spss",
    b"$FL3": "spss",
    b"<stata_dta>": "stata",
}
# Survey tools give the suffix .xls to plain text, so it promises nothing.
_SUFFIXES = {
    **{".xlsx": "workbook", ".xlsm": "workbook"},
    **{".sav": "spss", ".zsav": "spss", ".dta": "stata", ".sas7bdat": "sas"},
}


def read_data(
    path: str | os.PathLike[str],
    *,
    n: int | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    missing: float | str | Iterable[float | str] | None = None,
) -> pd.DataFrame | Moments:
    """Read a file of cases as a DataFrame, or a covariance or correlation matrix as `Moments`.

    Args:
        path: a text, Excel, SPSS, Stata or SAS file.
        n: the sample size of a matrix. It replaces the one in the file.
        sheet: the name of the sheet, where a workbook has several with data.
        encoding: such as "cp949", where the text is read wrongly without it.
        missing: a value or a list of values that mean "no answer" in every column.

    Raises:
        DataError: the file cannot be read, or it leaves open what a keyword must settle.
    """
    if not isinstance(path, str | os.PathLike):
        raise DataError(tr("The path must be text or a Path."), "bad_option")
    options = ReadOptions(n=n, sheet=sheet, encoding=encoding, missing=_missing_values(missing))
    return read_dataset(path, options).table


def read_dataset(path: str | os.PathLike[str], options: ReadOptions = ReadOptions()) -> Dataset:  # noqa: B008
    """Read a file, with its labels and with notes on what was skipped or renamed.

    Raises:
        DataError: names the file and the cause. The codes `needs_n` and `needs_sheet` are
            questions, which `options` can answer.
    """
    source = Path(path)
    _check_options(options)
    try:
        return replace(_read(source, options), source=source, options=options)
    except DataError as error:
        failure = error
    except FileNotFoundError:
        failure = DataError(tr("There is no such file."), "not_found")
    except PermissionError:
        message = tr("It may not be opened. Close it in other programs and check its permissions.")
        failure = DataError(message, "unreadable")
    except MemoryError:
        failure = DataError(tr("There is not enough memory to read it."), "too_large")
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # The parsers raise anything, and a Rust panic is no Exception.
        message = tr("It is damaged, cut short or not in a format that can be read ({cause}).")
        failure = DataError(message.format(cause=str(error).strip()[:200]), "unreadable")
        failure.__cause__ = error
    failure.message = tr("{file}: {cause}").format(file=source.name or source, cause=failure)
    failure.args = (failure.message,)
    raise failure


def _read(path: Path, options: ReadOptions) -> Dataset:
    kind = _kind(path)
    if options.sheet is not None and kind != "workbook":
        raise DataError(tr("It is not a workbook, so no sheet can be chosen."), "bad_option")
    # Each format's library takes a while to load, so only the one needed is imported.
    if kind == "text":
        from semstudio.data.text import TextGrid

        dataset = _read_grid(TextGrid(path, options.encoding), options)
    elif kind == "workbook":
        from semstudio.data.workbook import read_sheet

        dataset = _read_grid(read_sheet(path, options.sheet), options)
    else:
        from semstudio.data.packages import read_package

        dataset = read_package(path, kind, options)
    if options.n not in (None, dataset.n):
        message = tr("It holds {count} cases and no matrix, so the sample size cannot be {n}.")
        raise DataError(message.format(count=dataset.n, n=options.n), "bad_option")
    return dataset


def _read_grid(grid: Grid, options: ReadOptions) -> Dataset:
    if not grid.head:
        raise DataError(tr("It is empty."), "no_cases")
    dataset = read_matrix(grid, options.n) if is_matrix(grid) else read_cases(grid, options.missing)
    return replace(dataset, notes=(*grid.notes, *dataset.notes))


def _kind(path: Path) -> str:
    size = path.stat().st_size
    if not path.is_file():
        raise DataError(tr("It is a folder or a device, not a file."), "unreadable")
    if not size:
        raise DataError(tr("It is empty."), "no_cases")
    check_bytes(size)
    with path.open("rb") as file:
        start = file.read(16)
    signed = (kind for signature, kind in _SIGNATURES.items() if start.startswith(signature))
    return next(signed, _SUFFIXES.get(path.suffix.lower(), "text"))


def _check_options(options: ReadOptions) -> None:
    if options.n is not None:
        checked_sample_size(options.n)
    if not isinstance(options.sheet, str | None):
        message = tr("sheet must be the name of a sheet, not {value!r}.")
        raise DataError(message.format(value=options.sheet), "bad_option")
    if options.encoding is not None:
        try:
            "a".encode(options.encoding)
        except (LookupError, TypeError, ValueError):
            message = tr("{value!r} is not a known encoding. Try utf-8, cp1252, cp949 or gb18030.")
            raise DataError(message.format(value=options.encoding), "bad_option") from None


def _missing_values(missing: object) -> tuple[float | str, ...]:
    if missing is None:
        return ()
    values: list[Any] = [missing]
    if isinstance(missing, Iterable) and not isinstance(missing, str | bytes | dict):
        values = list(missing)
    if not all(isinstance(v, str | Real) and not isinstance(v, bool) for v in values):
        message = tr("missing must be a number, a word or a list of them, not {value!r}.")
        raise DataError(message.format(value=missing), "bad_option")
    return tuple(value if isinstance(value, str) else float(value) for value in values)
