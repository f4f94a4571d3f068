"""Recognising a covariance or correlation matrix in a grid, and making `Moments` of it."""

import re

import numpy as np
import pandas as pd

from semstudio.data.cases import distinct_names
from semstudio.data.cells import is_gap, is_word, plain
from semstudio.data.dataset import Dataset, ReadOptions
from semstudio.data.grid import HEAD_ROWS, Found, Grid, Row
from semstudio.data.moments import Array, Moments, checked_covariances, checked_sample_size
from semstudio.data.printed import Printed, entry, find_printed, statistic
from semstudio.errors import DataError, Notice, listing
from semstudio.errors.language import tr

_TYPE_COLUMNS = {"rowtype", "type"}  # ROWTYPE_ in SPSS and Amos, _TYPE_ in SAS
_NAME_COLUMNS = {"varname", "name"}
_COUNT = r"\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d+"
_STATED_N = re.compile(
    rf"(?<![A-Za-z])(Ns?|ns?|(?i:sample size))\s*[=:]\s*({_COUNT})(?:\s*(?:-|~|to)\s*({_COUNT}))?"
)
_CORRELATION = re.compile(r"[ck]orr[eé]la|상관|相[关關関]", re.IGNORECASE)
_COVARIANCE = re.compile(r"[ck]ovarian|공분산|协方差|共變|共分散", re.IGNORECASE)
_PEARSON = re.compile(r"pearson|correlation coefficient", re.IGNORECASE)


def is_matrix(grid: Grid) -> bool:
    return _find(grid) is not None


def read_matrix(grid: Grid, options: ReadOptions, report: Found) -> Dataset:
    """Read a grid that `is_matrix`. The options' sample size and names replace the file's."""
    found, n, report.is_matrix = _find(grid), options.n, True
    assert found is not None
    report.nameless = not all(found.names)
    if options.names and len(options.names) != len(found.names):
        message = tr("The matrix has {count} variables, and {given} names were given.")
        text = message.format(count=len(found.names), given=len(options.names))
        raise DataError(text, "bad_option")
    found.names = list(options.names) or found.names
    names, notes = (found.names, []) if all(found.names) else distinct_names(found.names)
    values = np.array([[entry(cell) for cell in row] for row in found.cells])
    for i, j in np.argwhere(np.isnan(values)):
        if i != j and not is_gap(cell := found.cells[i][j]):
            message = tr("The matrix has “{value}” for {a} with {b}, which is not a number.")
            text = message.format(value=cell, a=names[i], b=names[j])
            raise DataError(text, "bad_matrix", (names[i], names[j]))
    # Some programs fill the unused triangle with zeros.
    for half in (np.triu_indices(len(names), 1), np.tril_indices(len(names), -1)):
        if not values[half].any() and np.isfinite(values.T[half]).all():
            values[half] = np.nan
    deviations, means = (_statistic(found, kind, names) for kind in ("sd", "mean"))
    correlations = report.correlations = _are_correlations(found, values, deviations)
    if correlations:
        if not found.correlations or np.isnan(values.diagonal()).all():
            notes += _replace_diagonal(values)
        if wrong := [name for name, r in zip(names, values.diagonal(), strict=True) if r != 1]:
            message = tr("The correlation of {names} with itself must be 1.")
            raise DataError(message.format(names=listing(wrong)), "bad_matrix", wrong)
    cov = checked_covariances(pd.DataFrame(values, index=names, columns=names))
    if correlations and deviations is not None:
        cov *= np.outer(deviations, deviations)
    elif correlations:
        message = tr("The matrix holds correlations without standard deviations.")
        notes.append(Notice("correlations_only", message))
    elif deviations is None and _may_be_correlations(found, values):
        message = tr(
            "The matrix was read as covariances, though its diagonal lies between 0 and 1. If it "
            "holds correlations with reliabilities or roots of AVE there, put 1 on the diagonal."
        )
        notes.append(Notice("diagonal", message))
    sizes = _stated_sizes(found)
    if n is None:
        n = _only_size(sizes, names)
    elif sizes and sizes != {n}:
        message = tr("The sample size is {n}, as you gave it. The file says {sizes}.")
        stated = listing(f"{size:.0f}" for size in sorted(sizes))
        notes.append(Notice("sample_size", message.format(n=n, sizes=stated)))
    moments = Moments(cov, n, None if means is None else pd.Series(means, index=names))
    return Dataset(moments, notes=tuple(notes))


def _find(grid: Grid) -> Printed | None:
    rows = list(grid.head.values())
    typed = next((i for i, row in enumerate(rows[:20]) if _column(row, _TYPE_COLUMNS) >= 0), None)
    if typed is not None:
        at = _column(rows[typed], _TYPE_COLUMNS)
        kinds = {cell.casefold() for row in rows[typed + 1 :] for cell in row[at : at + 1]}
        # Tables of cases have columns called "type" too.
        if kinds & {"cov", "corr"} or rows[typed][at].casefold() == "rowtype_":
            return _by_row_type([row for row in grid.rows() if any(row)][typed:])
    if len(rows) == HEAD_ROWS:
        if not _may_be_large_matrix(rows):
            return None
        rows = [row for row in grid.rows() if any(row)]
    rows = _without_significance(rows)
    if len(rows) > max(map(len, rows), default=0) * 2 + 30:
        return None
    return find_printed(rows, lined_up=grid.delimiter == " ")


def _may_be_large_matrix(head: list[Row]) -> bool:
    """Judge by the first rows alone, so that a long table of cases is not read twice."""
    if any(_PEARSON.search(cell) for row in head[:20] for cell in row[:3]):
        return True
    if max(map(len, head)) < HEAD_ROWS - 30:
        return False
    counts = [sum(map(bool, row)) for row in head[-40:]]
    if set(np.diff(counts)) in ({1}, {-1}):
        return True
    corner = np.array([[entry(cell) for cell in (row + [""] * 60)[:60]] for row in head[:60]])
    squares = (corner[i : i + 30, j : j + 30] for i in range(20) for j in range(10))
    return any(
        np.isclose(square, square.T).mean() > 0.95 or not np.triu(np.nan_to_num(square), 1).any()
        for square in squares
        if square.diagonal().all()
    )


def _column(row: Row, names: set[str]) -> int:
    return next((j for j, cell in enumerate(row) if cell.casefold().strip("_") in names), -1)


def _by_row_type(rows: list[Row]) -> Printed:
    """Read the layout in which a column says what each row is: n, mean, stddev, corr or cov."""
    header = rows[0]
    at, name_at = _column(header, _TYPE_COLUMNS), _column(header, _NAME_COLUMNS)
    listed = {cell.casefold() for row in rows[1:] for cell in row[name_at : name_at + 1]}
    # Columns before these two split the file into groups; a column of words is a comment.
    columns = [
        j
        for j, cell in enumerate(header)
        if (cell and cell.casefold() in listed)
        or (cell and j > max(at, name_at) and not _is_comment(rows[1:], j))
    ]
    names = [header[j] for j in columns]
    kinds: dict[str, list[tuple[str, Row]]] = {}
    for row in rows[1:]:
        if name_at >= 0 and row[name_at:] and not np.isnan(entry(row[name_at])):
            row = [*row[:name_at], "", *row[name_at:]]  # Lined-up text loses the empty name.
        row = row + [""] * len(header)
        kind = statistic(row[at]) or row[at].casefold()
        name = row[name_at].casefold() if name_at >= 0 else ""
        kinds.setdefault(kind, []).append((name, [row[j] for j in columns]))
    matrix = kinds.get("cov") or kinds.get("corr") or []
    if len(matrix) != len(names) or not names:
        message = tr(
            "The matrix has {rows} rows of covariances or correlations for {count} variables. "
            "A file must hold one whole matrix, of one group."
        )
        raise DataError(message.format(rows=len(matrix), count=len(names)), "bad_matrix")
    by_name = dict(matrix)
    if not any(by_name):
        cells = [row for _, row in matrix]
    elif absent := [name for name in names if name.casefold() not in by_name]:
        message = tr("The matrix has no row for {names}.")
        raise DataError(message.format(names=listing(absent)), "bad_matrix", absent)
    else:
        cells = [by_name[name.casefold()] for name in names]
    statistics = {kind: found[0][1] for kind, found in kinds.items()}
    statistics["n"] = [cell for _, row in kinds.get("n", []) for cell in row]
    return Printed(names, cells, statistics, correlations="cov" not in kinds)


def _is_comment(rows: list[Row], column: int) -> bool:
    cells = [row[column] for row in rows if len(row) > column and row[column]]
    return bool(cells) and all(map(is_word, cells))


def _without_significance(rows: list[Row]) -> list[Row]:
    """Reduce SPSS's output table, with its r, p and N for each pair, to a plain matrix."""
    places = [j for row in rows for j, cell in enumerate(row[:4]) if j and _PEARSON.match(cell)]
    if len(places) < 2 or not any(c.startswith("Sig") for row in rows for c in row[:4]):
        return rows
    at, kept = places[0], []
    sizes: set[str] = set()
    for row in rows:
        kind = row[at] if at < len(row) else ""
        if kind == "N":
            sizes.update(filter(None, row[at + 1 :]))
        elif not kind or _PEARSON.match(kind):
            kept.append([*row[:at], "", *row[at + 1 :]])
    return kept + [[f"N = {size}"] for size in sizes]


def _statistic(found: Printed, kind: str, names: Row) -> Array | None:
    """Return the means or the standard deviations, which must be there for all or for none."""
    cells = found.statistics.get(kind, [])
    if all(map(is_gap, cells)):
        return None
    values = np.array([entry(cell) for cell in (cells + [""] * len(names))[: len(names)]])
    valid = values > 0 if kind == "sd" else np.isfinite(values)
    if faulty := [name for name, ok in zip(names, valid, strict=True) if not ok]:
        message = (
            tr("There is no standard deviation above 0 for {names}.")
            if kind == "sd"
            else tr("There is no mean for {names}. Give every mean, or none.")
        )
        raise DataError(message.format(names=listing(faulty)), "bad_matrix", faulty)
    return values


def _are_correlations(found: Printed, values: Array, deviations: Array | None) -> bool:
    if found.correlations is not None:
        return found.correlations
    diagonal = values.diagonal()
    if np.all(np.isnan(diagonal) | (diagonal == 1)):
        return True
    if deviations is not None:
        if np.allclose(diagonal, deviations**2, rtol=0.03, atol=0.01):
            return False
        return bool(np.nanmax(diagonal) <= 1) or np.allclose(diagonal, deviations, atol=0.01)
    if _COVARIANCE.search(found.prose) or np.nanmax(diagonal) > 1:
        return False
    # A diagonal below 1 holds reliabilities or roots of AVE only if something else says so.
    return (
        any(row[i].startswith(("(", "[")) for i, row in enumerate(found.cells))
        or any("*" in cell for row in found.cells for cell in row)
        or bool(_CORRELATION.search(found.prose))
    )


def _may_be_correlations(found: Printed, values: Array) -> bool:
    if found.correlations is not None or _COVARIANCE.search(found.prose):
        return False
    return bool((values.diagonal() > 0).all() and np.nanmax(np.abs(values)) < 1)


def _replace_diagonal(values: Array) -> list[Notice]:
    others = np.isfinite(values.diagonal()) & (values.diagonal() != 1)
    np.fill_diagonal(values, 1)
    message = tr("The numbers on the diagonal were taken for reliabilities, not for variances.")
    return [Notice("diagonal", message)] if others.any() else []


def _stated_sizes(found: Printed) -> set[float]:
    cells = [re.sub(r"(?<=\d),(?=\d{3}$)", "", cell) for cell in found.statistics.get("n", [])]
    if sizes := {size for size in map(entry, cells) if not np.isnan(size)}:
        return sizes
    stated = _STATED_N.findall(plain(found.prose))
    whole = [match for match in stated if not match[0].startswith("n")]  # n is for subgroups
    return {float(re.sub(r"\D", "", n)) for match in whole or stated for n in match[1:] if n}


def _only_size(sizes: set[float], names: Row) -> int:
    if len(sizes) == 1:
        size = sizes.pop()
        return checked_sample_size(int(size) if size.is_integer() else size)
    if sizes:
        message = tr("It holds a matrix whose N varies from {low:g} to {high:g}.")
        cause = message.format(low=min(sizes), high=max(sizes))
    else:
        cause = tr("It holds a matrix of {count} variables, but no N.").format(count=len(names))
    raise DataError(tr("{cause} Give the sample size.").format(cause=cause), "needs_n", names)
