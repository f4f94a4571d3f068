"""Reading a data file of any supported format."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd
from msgspec import structs

from semstudio.data.cases import read_cases
from semstudio.data.dataset import DELIMITERS, Dataset, ReadOptions
from semstudio.data.grid import Found, Grid
from semstudio.data.limits import check_bytes
from semstudio.data.matrix import is_matrix, read_matrix
from semstudio.data.moments import Moments, checked_sample_size
from semstudio.errors import DataError
from semstudio.errors.cancel import Cancelled, checkpoint
from semstudio.errors.language import tr

_DEFAULTS = ReadOptions()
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
    delimiter: str | None = None,
    header: int | None = None,
    names: Iterable[str] = (),
) -> pd.DataFrame | Moments:
    """Read a file of cases as a DataFrame, or a covariance or correlation matrix as `Moments`.

    Args:
        path: a text, Excel, SPSS, Stata or SAS file.
        n: the sample size of a matrix. It replaces the one in the file.
        sheet: the name of the sheet, where a workbook has several with data.
        encoding: such as "cp949", where the text is read wrongly without it.
        missing: a value or a list of values that mean "no answer" in every column.
        delimiter: what separates the cells of a text file: one of , ; | a tab or a blank.
        header: the row that holds the names, counted from 1, or 0 if none does.
        names: the names of a matrix's variables, in order.

    Raises:
        DataError: the file cannot be read, or it leaves open what a keyword must settle.
    """
    if not isinstance(path, str | os.PathLike):
        raise DataError(tr("The path must be text or a Path."), "bad_option")
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise DataError(tr("names must be a list of names."), "bad_option")
    codes = _missing_values(missing)
    options = ReadOptions(n, sheet, encoding, codes, delimiter, header, tuple(map(str, names)))
    return read_dataset(path, options).table


def read_dataset(
    path: str | os.PathLike[str], options: ReadOptions = _DEFAULTS, found: Found | None = None
) -> Dataset:
    """Read a file, with its labels and with notes on what was skipped or renamed.

    `found` is filled with what the reader made of the file, even if the reading fails.

    Raises:
        DataError: names the file and the cause. The codes `needs_n` and `needs_sheet` are
            questions, which `options` can answer.
    """
    source = Path(path)
    _check_options(options)
    try:
        return replace(_read(source, options, found or Found()), source=source, options=options)
    except DataError as error:
        failure = error
    except FileNotFoundError:
        failure = DataError(tr("There is no such file."), "not_found")
    except PermissionError:
        message = tr("It may not be opened. Close it in other programs and check its permissions.")
        failure = DataError(message, "unreadable")
    except MemoryError:
        failure = DataError(tr("There is not enough memory to read it."), "too_large")
    except (KeyboardInterrupt, SystemExit, Cancelled):
        raise
    except BaseException as error:  # The parsers raise anything, and a Rust panic is no Exception.
        message = tr("It is damaged, cut short or not in a format that can be read ({cause}).")
        failure = DataError(message.format(cause=str(error).strip()[:200]), "unreadable")
        failure.__cause__ = error
    checkpoint()  # To a parser, a cancelled reading looks like a file cut short.
    failure.message = tr("{file}: {cause}").format(file=source.name or source, cause=failure)
    failure.args = (failure.message,)
    raise failure


def read_pasted(text: str, options: ReadOptions = _DEFAULTS, found: Found | None = None) -> Dataset:
    """Read a table that was copied from a paper or a spreadsheet, as a text file is read."""
    from semstudio.data.text import TextGrid

    _check_options(options)
    found = found or Found()
    found.format = "text"
    if not text.strip():
        raise DataError(tr("It is empty."), "no_cases")
    # Word and PDF readers put all kinds of blanks and line ends between cells.
    text = re.sub(r"[^\S\t\n]", " ", "\n".join(text.splitlines()))
    if options.delimiter is None and "\t" in text:
        grid = TextGrid(text, structs.replace(options, delimiter="\t"), found)
    else:
        grid = TextGrid(text, options, found)
    return replace(_checked(_read_grid(grid, options, found), options), options=options)


def _read(path: Path, options: ReadOptions, found: Found) -> Dataset:
    kind = found.format = _kind(path)
    if options.sheet is not None and kind != "workbook":
        raise DataError(tr("It is not a workbook, so no sheet can be chosen."), "bad_option")
    if options.delimiter is not None and kind != "text":
        raise DataError(tr("It is not a text file, so it has no delimiter."), "bad_option")
    # Each format's library takes a while to load, so only the one needed is imported.
    if kind == "text":
        from semstudio.data.text import TextGrid

        dataset = _read_grid(TextGrid(path, options, found), options, found)
    elif kind == "workbook":
        from semstudio.data.workbook import read_sheet

        dataset = _read_grid(read_sheet(path, options.sheet, found), options, found)
    elif options.header is not None:
        raise DataError(tr("It names its own columns, so no row can be chosen."), "bad_option")
    else:
        from semstudio.data.packages import read_package

        dataset = read_package(path, kind, options, found)
    return _checked(dataset, options)


def _checked(dataset: Dataset, options: ReadOptions) -> Dataset:
    if options.n not in (None, dataset.n):
        message = tr("It holds {count} cases and no matrix, so the sample size cannot be {n}.")
        raise DataError(message.format(count=dataset.n, n=options.n), "bad_option")
    if options.names and not dataset.is_matrix:
        raise DataError(tr("It holds cases, and only a matrix takes names."), "bad_option")
    return dataset


def _read_grid(grid: Grid, options: ReadOptions, found: Found) -> Dataset:
    found.rows = grid.head
    if not grid.head:
        raise DataError(tr("It is empty."), "no_cases")
    if options.header is None and is_matrix(grid):
        dataset = read_matrix(grid, options, found)
    else:
        dataset = read_cases(grid, options, found)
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
    if options.delimiter not in (None, *DELIMITERS):
        message = tr("The delimiter must be one of , ; | a tab or a blank, not {value!r}.")
        raise DataError(message.format(value=options.delimiter), "bad_option")
    if options.header is not None and (type(options.header) is not int or options.header < 0):
        message = tr("header must be the number of a row, or 0 for none, not {value!r}.")
        raise DataError(message.format(value=options.header), "bad_option")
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
