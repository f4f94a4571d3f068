"""Excel workbooks: the sheet that holds the data, as a grid."""

import re
import zipfile
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from semstudio.data.grid import Found, Grid
from semstudio.data.layout import find_layout
from semstudio.data.limits import MAX_CELLS, check_bytes, check_shape
from semstudio.data.matrix import is_matrix
from semstudio.errors import DataError, Notice, listing
from semstudio.errors.cancel import checkpoint
from semstudio.errors.language import tr

_DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def read_sheet(path: Path, sheet: str | None, found: Found) -> Grid:
    """Return the sheet asked for, or else the only one that holds data."""
    if zipfile.is_zipfile(path):
        _check_unzipped(path)
    try:
        with path.open("rb") as file:  # By its path, the library would go by the suffix.
            book = CalamineWorkbook.from_filelike(file)
    except PasswordError:
        message = tr("It is protected by a password. Save a copy without one.")
        raise DataError(message, "unreadable") from None
    sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    names = [s.name for s in sheets]
    found.sheets, found.sheet = tuple(names), sheet or ""
    if sheet is not None:
        if sheet not in names:
            message = tr("It has no sheet named {sheet}. It has {names}.")
            text = message.format(sheet=sheet, names=listing(names))
            raise DataError(text, "needs_sheet", choices=names)
        return _grid(book, sheet)

    grids = {name: grid for name in names if (grid := _grid(book, name)).head}
    data = [name for name, grid in grids.items() if len(grids) == 1 or _holds_data(grid)]
    visible = {s.name for s in sheets if s.visible == SheetVisibleEnum.Visible}
    choices = [name for name in data if name in visible] or data or list(grids)
    if len(choices) > 1:
        message = tr("Several sheets may hold the data: {names}. Choose one.")
        raise DataError(message.format(names=listing(choices, 30)), "needs_sheet", choices=choices)
    if not choices:
        return Grid([])
    found.sheet, grid = choices[0], grids.pop(choices[0])
    if grids:
        message = tr("The sheet {sheet} was read, and not {others}.")
        grid.notes.append(Notice("sheet", message.format(sheet=choices[0], others=listing(grids))))
    return grid


def _grid(book: CalamineWorkbook, name: str) -> Grid:
    checkpoint()
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    checkpoint()
    if sheet.end is None:
        return Grid([])
    check_shape(sheet.end[0], sheet.end[1] + 1)
    cells: list[list[Any]] = sheet.to_python(skip_empty_area=False)  # keeps Excel's row numbers
    return Grid(cells)


def _holds_data(grid: Grid) -> bool:
    """Tell data from notes and codebooks, which have few rows or few numbers."""
    if is_matrix(grid):
        return True
    layout = find_layout(grid)
    rows = sum(i >= layout.start for i in grid.head)
    numeric, named = len(layout.numeric), sum(map(bool, layout.names))
    if not numeric:  # answers in words
        return rows >= 30 and named >= 5
    return rows >= 10 or (rows >= 2 and 2 * numeric > max(named, 2))


def _check_unzipped(path: Path) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell could exhaust the memory."""
    with zipfile.ZipFile(path) as archive:
        check_bytes(sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as part:
                    rows, columns = _extent(_DIMENSION.findall(part.read(4096)))
                # The stated extent also counts cells that are only formatted.
                if not rows or rows * columns > MAX_CELLS:
                    check_shape(*_extent(_FILLED_CELL.findall(archive.read(name))))


def _extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    """Return the last row and the last column of addresses such as (b"AB", b"12")."""
    letters = max({column for column, _ in cells}, key=lambda c: (len(c), c), default=b"")
    columns = sum((letter - 64) * 26**k for k, letter in enumerate(reversed(letters)))
    return max((int(row) for _, row in cells), default=0), columns
