"""From cells to a table of cases, with a note on all that was skipped, renamed or looks odd."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd

from semstudio.data.cells import DASHES, as_column, as_number, as_text, decimal_mark, plain
from semstudio.data.codes import parse_codes, written
from semstudio.data.dataset import ColumnInfo, Dataset, ReadOptions
from semstudio.data.describe import undeclared_codes
from semstudio.data.grid import Found, Grid, Row
from semstudio.data.layout import find_layout, footer_length
from semstudio.data.limits import check_shape
from semstudio.data.missing import hide
from semstudio.data.steps import Code
from semstudio.errors import DataError, Notice, listing
from semstudio.errors.cancel import checkpoint
from semstudio.errors.language import tr


def read_cases(grid: Grid, options: ReadOptions, found: Found) -> Dataset:
    """Find the table in a grid and read it."""
    layout = find_layout(grid, options.header)
    found.header = 0 if layout.header is None else layout.header + 1
    if not layout.numeric and (grid.delimiter == " " or len(layout.names) < 2):
        raise DataError(tr("It holds text, but no table of data."), "no_cases")
    sample = (cell for i, row in grid.head.items() if i >= layout.start for cell in row[:500])
    decimal = decimal_mark(sample, grid.delimiter)
    body = grid.body(layout.start, layout.names, decimal)
    end = len(body) - footer_length(body, layout.numeric)
    last = body.index[end - 1] if end else 0
    notes = [
        *_skipped(layout.skipped, tr("Rows above the cases were skipped: {rows}.")),
        *_skipped(body.index[end:], tr("Totals or notes below the cases were skipped: {rows}.")),
    ]
    if end and (empty := np.setdiff1d(np.arange(body.index[0], last), body.index, True)).size:
        notes += _skipped(empty, tr("Empty rows were skipped: {rows}."))
    dataset = build_table(body.iloc[:end], layout.names, layout.labels, options.missing, decimal)
    return replace(dataset, notes=(*notes, *dataset.notes))


def build_table(
    body: pd.DataFrame,
    names: Row,
    labels: Row,
    missing: Collection[float | str],
    decimal: str = ".",
    declared: Sequence[Collection[Code]] = (),
) -> Dataset:
    """Give the columns their types and distinct names.

    `body` is indexed by row, from 0. `declared` has each column's own missing codes, if any.
    """
    check_shape(*body.shape)
    if body.empty:
        raise DataError(tr("It holds no cases."), "no_cases")
    read = []
    for j, (_, cells) in enumerate(body.items()):
        checkpoint(0.8 + 0.15 * j / body.shape[1])
        read.append(_read_column(cells, decimal, missing, declared[j] if declared else ()))
    kept = [j for j, (values, *_) in enumerate(read) if names[j] or values.notna().any()]
    if not kept:
        raise DataError(tr("It holds no cases."), "no_cases")
    final, notes = distinct_names([names[j] for j in kept])
    table, info, hidden = {}, {}, {}
    for name, j in zip(final, kept, strict=True):
        table[name], odd, codes, behind = read[j]
        label = labels[j] if j < len(labels) and labels[j] not in {name, *DASHES} else ""
        if label or codes:
            info[name] = ColumnInfo(label, declared_missing=written(codes))
        if behind is not None and len(behind):
            hidden[name] = behind
        if odd is not None:
            message = tr("{name} is read as text, because row {row} holds “{value}”.").format(
                name=name, row=body.index[odd] + 1, value=as_text(table[name].iloc[odd])
            )
            notes.append(Notice("text_in_numbers", message, (name,)))
    notes += [
        *undeclared_codes({n: c.to_numpy() for n, c in table.items() if c.dtype.kind == "f"}),
        *_spellings(table),
    ]
    return Dataset(pd.DataFrame(table, copy=False), info, notes=tuple(notes), hidden=hidden)


def _read_column(
    cells: pd.Series, decimal: str, missing: Collection[float | str], declared: Collection[Code]
) -> tuple[pd.Series, int | None, list[Code], pd.Series | None]:
    """Return what `as_column` does, the column's missing codes, and the cells that held them."""
    words = [code for code in missing if as_number(as_text(code)) is None]
    column, odd = as_column(cells, decimal, words)
    if not (missing or declared):
        return column, odd, [], None
    spans = [c for word in words for c in parse_codes(as_text(word)) if isinstance(c, tuple)]
    wanted: list[Code] = [*missing, *(spans if column.dtype.kind == "f" else ())]
    column, behind = hide(column, [*wanted, *declared])
    # A code for the whole file is listed only with the columns that have it.
    occurring = [code for code in wanted if len(hide(behind, [code])[1])]
    return column, None if column.dtype.kind == "f" else odd, [*declared, *occurring], behind


def distinct_names(given: Row) -> tuple[Row, list[Notice]]:
    """Name the nameless columns V1, V2 and so on, and number the twins."""
    given = [" ".join(name.splitlines()) for name in given]
    taken, names, changed = set(given), {}, {}
    for place, old in enumerate(given, 1):
        name = old
        if not old or old in names:
            stem = old or f"V{place}"
            tries = (stem if k == 1 else f"{stem}_{k}" for k in count(1))
            name = next(option for option in tries if option not in taken)
            taken.add(name)
            changed[name] = tr("column {place} is {name}").format(place=place, name=name)
        names[name] = place
    if not changed:
        return given, []
    message = tr("Columns without a name of their own were given one: {changes}.")
    if not any(given):
        message = tr("No row holds names, so the first row is read as a case.") + " " + message
    note = Notice("renamed", message.format(changes=listing(changed.values())), tuple(changed))
    return list(names), [note]


def _skipped(places: Iterable[int], message: str) -> Iterator[Notice]:
    if rows := listing(str(place + 1) for place in places):
        yield Notice("skipped_rows", message.format(rows=rows))


def _spellings(table: dict[str, pd.Series]) -> Iterator[Notice]:
    """Point out "Male" beside "male", which would make two groups."""
    message = tr("{name} holds both “{a}” and “{b}”, which count as different values.")
    for name, values in table.items():
        if values.dtype.kind != "f" and len(distinct := values.dropna().unique()) <= 50:
            seen: dict[str, str] = {}
            for value in distinct:
                first = seen.setdefault(plain(value).casefold().rstrip("."), value)
                if first != value:
                    yield Notice("spellings", message.format(name=name, a=first, b=value), (name,))
                    break
