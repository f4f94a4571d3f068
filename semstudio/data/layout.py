"""Where the table stands among titles, labels, totals and notes."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from semstudio.data.cells import DASHES, as_number, as_text, is_missing, is_word
from semstudio.data.grid import Grid, Row
from semstudio.errors import DataError
from semstudio.errors.language import tr

_TOTAL = re.compile(
    r"((grand )?totals?|sum|mean|average|sd|std\.? ?dev\.?|summe|gesamt|mittelwert|moyenne"
    r"|합계|총계|평균|표준편차|合[计計]|总计|總計|平均[值数數]?|[标標][准準]差)\s*:?",
    re.IGNORECASE,
)
_NOTE = re.compile(r"(notes?|source|주|注|출처)\s*[.:：)]|[*#※]|```", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Layout:
    """The top of a table of cases. Rows are given by their place from 0.

    Attributes:
        names: a cell for each column, empty where the file gives no name.
        labels: the row under the names that describes the columns, if there is one.
        header: the row of names, if there is one.
        start: the first case.
        skipped: the rows before it that hold something other than the names.
        numeric: the columns that hold mostly numbers.
    """

    names: Row
    labels: Row
    header: int | None
    start: int
    skipped: list[int]
    numeric: list[int]


def find_layout(grid: Grid, given: int | None = None) -> Layout:
    """Find the names and the first case in a grid that is not empty.

    `given` is the row of names as the user counts it, from 1, or 0 if there is none.
    """
    head = grid.head
    if given and given - 1 not in head:
        message = tr("Row {row} is empty or too far down to hold the names.")
        raise DataError(message.format(row=given), "bad_option")
    sample = list(head.values())[len(head) // 2 :]
    sample = [row for i, row in head.items() if given and i >= given][-len(sample) :] or sample
    width = max(Counter(map(len, sample)).items(), key=lambda item: item[::-1])[0]
    columns = [[row[j] for row in sample if j < len(row) and row[j]] for j in range(width)]
    used = sum(map(bool, columns))
    numeric = [
        j
        for j, cells in enumerate(columns)
        if _count_numbers(cells) >= max(1, sum(map(is_word, cells)))
    ]

    def tally(row: Row) -> tuple[int, int]:
        """Count the numbers and the words that stand where numbers belong."""
        cells = [row[j] for j in numeric if j < len(row)]
        return _count_numbers(cells), sum(map(is_word, cells))

    def is_wide(row: Row) -> bool:
        return 2 * sum(map(bool, row)) > used

    def is_case(row: Row) -> bool:
        numbers, words = tally(row)
        return numbers > words and is_wide(row)

    # Of the lines that begin a file, only a wide one can be trusted to be a case.
    first = next((i for i, row in head.items() if is_case(row)), None)
    above = {i: row for i, row in head.items() if first is None or i < first}
    # A first case may be as wide as a few lines of "Wave, 2" above the names.
    if not any(map(is_wide, above.values())):
        wordy = (i for i, row in list(head.items())[:10] if tally(row) == (0, len(numeric)))
        last = next((i for i in wordy if len(numeric) > 1 and is_wide(head[i])), -1)
        above |= {i: row for i, row in head.items() if i <= last}
    candidates = {
        i: row
        for i, row in list(above.items())[: 50 if numeric else 10]
        if (is_wide(row) or (used == 2 and not row[0]) or (used == 2 and len(row) == 1 < width))
        and any(is_word(cell) for cell in row)
        and tally(row)[0] <= tally(row)[1]
    }
    header = _best_header(candidates, width, lined_up=grid.delimiter == " ")
    if header is None and first is not None and _names_are_numbers(head[first], numeric, sample):
        header = first
    if given is not None:
        header = given - 1 if given else None

    if header is None:
        names: Row = []
        start = next((i for i, row in head.items() if not any(map(is_word, row))), max(head) + 1)
        start = start if first is None else min(start, first)
    else:
        names, start = head[header], header + 1
        below = [i for i in head if i > header]
        for i in below[:2]:
            if any(cell.startswith('{"ImportId"') for cell in head[i]):  # Qualtrics
                start = i + 1
        for i in below[:3]:
            numbers, words = tally(head[i])
            if numbers or words + sum(cell in DASHES for cell in head[i]) < 2:
                break
            start = max(start, i + 1)
        if len(names) == width - 1 and all(len(row) != width or row[-1] for row in sample[:1]):
            names = _beside_row_names(names, columns[0], len(sample))
    skipped = [i for i in head if i < start and i != header]
    labels = next((head[i] for i in skipped if header is not None and i > header), [])
    if header is None or not grid.delimiter or not any(columns[len(names) :]):
        names = names + [""] * (width - len(names))
    return Layout(names, labels, header, start, skipped, numeric)


def footer_length(body: pd.DataFrame, numeric: list[int]) -> int:
    """Count the last rows that hold totals or notes instead of cases."""
    count = 0
    for place in range(len(body) - 1, max(len(body) - 20, 0), -1):
        cells = [as_text(cell) for cell in body.iloc[place].tolist()]
        filled = [j for j, cell in enumerate(cells) if not is_missing(cell)]
        if not filled or not is_word(text := cells[filled[0]]):
            break
        set_apart = body.index[place] > body.index[place - 1] + 1
        all_words = all(is_word(cells[j]) for j in filled) and 2 * len(filled) <= len(cells)
        # "Average" may also be an answer, but then other cases give it too.
        if (_TOTAL.fullmatch(text) and (body.iloc[:, filled[0]] == text).sum() == 1) or (
            all_words and (set_apart or filled[0] in numeric or _NOTE.match(text))
        ):
            count = len(body) - place
        elif not all_words:
            break
    return count


def _count_numbers(cells: Row) -> int:
    return sum(as_number(cell) is not None for cell in cells)


def _best_header(candidates: dict[int, Row], width: int, lined_up: bool) -> int | None:
    """Choose the names from the rows of words above the cases."""
    fitting = {i: row for i, row in candidates.items() if len(row) == width}
    if width == 2 and not fitting:  # one cell above two columns: a name only if it is one word
        candidates = {i: row for i, row in candidates.items() if len(row) > 1 or " " not in row[0]}
    candidates = fitting or candidates
    if not candidates:
        return None
    if lined_up or width == 1:  # Here a title looks just like names.
        return max(candidates)
    # A row of headings for groups of columns repeats itself or has gaps.
    distinct = {i: len(set(row) - {""}) for i, row in candidates.items()}
    return next(i for i, count in distinct.items() if count > 0.75 * max(distinct.values()))


def _names_are_numbers(row: Row, numeric: list[int], sample: list[Row]) -> bool:
    """Tell a header such as `id, 1, 2, 3` or `id, 2019, 2021` from a first case."""
    numbers = [number for number in map(as_number, row) if number is not None]
    if not all(n.is_integer() for n in numbers) or any(a >= b for a, b in pairwise(numbers)):
        return False
    if any(row[j][:1].isalpha() and is_word(row[j]) for j in numeric if j < len(row)):
        return True
    counting = len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1
    # Among answers of 1 to 7, a first case may well count up.
    answers = all(cell.isdigit() for case in sample for cell in case if as_number(cell))
    heading = row[0].isalpha() and all(case[0] != row[0] for case in sample)
    return counting and (len(numbers) > 7 or heading or not answers)


def _beside_row_names(names: Row, first_column: Row, rows: int) -> Row:
    """R writes no name above its row names, which all differ and are not measurements."""
    distinct = len(set(first_column)) == rows
    if distinct and all(cell.isdigit() or is_word(cell) for cell in first_column):
        return ["", *names]
    return names
