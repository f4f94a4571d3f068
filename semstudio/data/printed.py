"""Matrices as people print them: a triangle or a square, with stars, means and notes around it."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from semstudio.data.cells import as_number, is_gap, is_word, plain
from semstudio.data.grid import Row
from semstudio.errors import DataError
from semstudio.errors.language import tr

_STATISTICS = {
    "mean": r"m|means?|average|mw|mittelwert|media|moyenne|평균|平均[值値数數]?|均值",
    "sd": r"sds?|std|stde?v|stddev(iations?)?|standarddeviations?|표준편차|[标標][准準](偏)?差",
    "n": r"n|samplesize|사례수|样本量",
    "other": r"(cronbachs?)?(α|alpha)|ω|omega|cr|ave|√ave|msv|reliability|skew(ness)?|kurt(osis)?"
    r"|min(imum)?|max(imum)?|range|median|variance|items|왜도|첨도|신뢰도|偏度|峰度|信度",
}
_ORDINAL = re.compile(r"[(\[]?(\d{1,4})[.)\]]?")
_NUMBERED = re.compile(r"[(\[]?(\d{1,4})(?:[.)\]、]\s*|\s+)(\D.*)")
_PROSE = re.compile(r"\b[Nnp]s?\s*[=:<]|^(Table|Note|표|表)\b")
_MEAN_AND_SD = re.compile(r"(-?[\d.,]+)\s*[(±]\s*([\d.,]+)\)?")
_MARKS = re.compile(r"\s*(?:[*∗†‡+]+|(?<=\d)[a-c]|n\.?s\.?)$")


@dataclass(slots=True)
class Printed:
    """The cells of a matrix, each list in the order of `names`.

    Attributes:
        cells: a square of cells, with any that the file leaves out empty.
        statistics: the cells of the "mean", "sd" and "n" rows or columns.
        prose: the titles and notes.
        correlations: whether the file says that the cells are correlations; None if it is silent.
    """

    names: Row
    cells: list[Row]
    statistics: dict[str, Row] = field(default_factory=dict)
    prose: str = ""
    correlations: bool | None = None


@dataclass(slots=True)
class _Line:
    """A row, with its label taken out of `cells` and its number taken out of the label."""

    label: str
    number: int | None
    cells: Row
    start: int  # the first column after the label

    @property
    def has_values(self) -> bool:
        filled = [cell for cell in self.cells if cell]
        return bool(filled) and 2 * sum(map(_is_entry, filled)) >= len(filled)


def entry(cell: str) -> float:
    """Read `.35**`, `−.08` or `(.81)`. Anything that is no number gives NaN."""
    number = as_number(_MARKS.sub("", plain(cell)).strip("()[] ").replace("- ", "-"))
    return np.nan if number is None else number


def statistic(label: str) -> str | None:
    """Return the kind of statistic that a heading such as "Std. Dev." or "평균(M)" names."""
    key = re.sub(r"\(.*\)|±.*|[\s._'’]", "", plain(label)).casefold()
    return next((kind for kind, words in _STATISTICS.items() if re.fullmatch(words, key)), None)


def find_printed(rows: list[Row], lined_up: bool) -> Printed | None:
    """Return the matrix in these rows, none of them empty, or None if they look like cases."""
    lines = [_line(row, lined_up) for row in rows]
    first = next((i for i, line in enumerate(lines) if line.has_values), None)
    if first is None:
        return None
    # The header is the first row of numbers (1, 2, 3) or stands just above it, or there is none.
    for top in (*range(first, max(first - 4, -1), -1), None):
        header = [] if top is None else rows[top]
        if top is None or sum(map(bool, header)) > 1:
            below = lines[first:] if top is None else lines[top + 1 :]
            if (top == first and not _counts(header)) or {"=", "<"} & set(header):
                continue
            if found := _arrange(header, below, lined_up):
                around = (i for i, line in enumerate(lines) if i == top or not line.has_values)
                found.prose = "\n".join(" ".join(rows[i]) for i in around)
                return found
    return None


def _is_entry(cell: str) -> bool:
    return not np.isnan(entry(cell)) or is_gap(cell) or bool(_MEAN_AND_SD.fullmatch(cell))


def _ordinal(cell: str) -> int | None:
    match = _ORDINAL.fullmatch(plain(cell)) or _NUMBERED.fullmatch(plain(cell))
    return int(match[1]) if match else None


def _counts(header: Row) -> bool:
    """Tell whether the numbers in a row are 1, 2, 3 and so on, or the same from 0."""
    numbers = [_ordinal(cell) for cell in header if not np.isnan(entry(cell))]
    return numbers in ([*range(len(numbers))], [*range(1, len(numbers) + 1)])


def _line(row: Row, lined_up: bool) -> _Line:
    def is_label(cell: str) -> bool:
        return bool(cell) and np.isnan(entry(cell)) and (is_word(cell) or cell.isalpha())

    begin = end = next(j for j, cell in enumerate(row) if cell)
    if _ORDINAL.fullmatch(plain(row[begin])) and any(map(is_label, row[begin + 1 : begin + 2])):
        end += 1
    if is_label(row[end]):
        end += 1
        while lined_up and end < len(row) and is_word(row[end]) and is_label(row[end]):
            end += 1
    label, number = " ".join(row[begin:end]), None
    if match := _NUMBERED.fullmatch(label):
        label, number = match[2].strip(), int(match[1])
    elif label and "①" <= label[0] <= "⑳":
        label, number = label[1:].strip(), ord(label[0]) - ord("①") + 1
    if not label:
        return _Line("", None, row, 0)
    start = 0 if lined_up else end
    # The numbers in "Table 1" or "N = 1,204" may have fallen into cells of their own.
    if number is None and _PROSE.search(label) and (lined_up or sum(map(bool, row)) < 3):
        return _Line(label, None, [label], 0)
    return _Line(label, number, [""] * start + row[end:], start)


def _arrange(header: Row, lines: list[_Line], lined_up: bool) -> Printed | None:
    """Read the lines as a matrix under this header, if they make one."""
    variables, others = _variables(header, lines)
    p = len(variables)
    if p < 2:
        return None
    labels = [line.label.casefold() for line in variables]
    # An index column, as pandas and R write one for nameless variables.
    index = [line.cells[0] for line in variables if not line.label]
    if len(index) == p and all(map(str.isdigit, index)) and _counts(index):
        for line in variables:
            line.start = 1
    start = max(line.start for line in variables)
    if lined_up and header:
        known = (_ordinal(c) is not None or statistic(c) or c.casefold() in labels for c in header)
        surplus = max(len(header) - max(len(line.cells) for line in variables), 0)
        header = header[next((j for j, flag in enumerate(known) if flag), surplus) :]
    if header and header[0].casefold() == labels[0] != "" and labels[0] not in header[1:]:
        header = [""] * start + header  # R writes no cell above the row names.

    keys = [_NUMBERED.sub(r"\2", cell).casefold() for cell in header]
    by_name = [keys.index(name, start) for name in labels if name and name in keys[start:]]
    by_number = [j for j in range(start, len(header)) if _ordinal(header[j]) is not None]
    named = len(set(by_name)) == p
    if named:
        columns = by_name
    elif by_number and _counts(header[start:]):
        columns = by_number
    elif header:
        bare = not any(labels) and len(header) == p  # so that M is a variable, and not the means
        columns = [j for j, c in enumerate(header) if j >= start and (bare or not statistic(c))]
        columns = [j for j in columns if header[j]]
    else:
        filled = {j for line in variables for j, cell in enumerate(line.cells) if cell}
        columns = [j for j in range(min(filled), max(filled) + 1) if j >= start]

    rows = [line.cells for line in variables]
    # Only a matrix has the same names or numbers down the side and along the top.
    certain = named or (any(labels) and (columns == by_number or len(set(by_name)) > 2))
    count = len(columns)
    if named:  # Empty columns further right belong to rows that are not there.
        beyond = (j for j in range(max(columns) + 1, len(header)) if not statistic(header[j]))
        count += sum(bool(header[j]) and not any(_pick(r, [j])[0] for r in rows) for j in beyond)
    if not max(p - 1, 2) <= count <= p:
        side = min(p, len(columns))
        corner = [_pick(row, columns[:side]) for row in rows[:side]]
        if certain and side > 2 and not all(map(str.isdigit, corner[-1])) and _is_shaped(corner):
            message = tr("The matrix must be square, but it has {rows} rows and {columns} columns.")
            raise DataError(message.format(rows=p, columns=count), "bad_matrix")
        return None
    if lined_up:
        rows = _spread(rows, columns, len(header))
    cells = [[*_pick(row, columns), ""][:p] for row in rows]
    if len(columns) < p and columns == by_number and _ordinal(header[columns[0]]) == 2:
        cells = [["", *row[:-1]] for row in cells]
    if not certain and not _is_shaped(cells):
        return None

    found = Printed([line.label for line in variables], cells)
    if not any(labels):
        found.names = [*_pick(header, columns), ""][:p] if columns != by_number else [""] * p
    for j, cell in enumerate(header):
        if j >= start and j not in columns and (kind := statistic(cell)):
            found.statistics[kind] = [_pick(row, [j])[0] for row in rows]
    for line in others:
        values = [cell for cell in line.cells if cell]
        if kind := statistic(line.label):
            found.statistics[kind] = (
                values if len(values) in (1, p) else [*_pick(line.cells, columns), ""][:p]
            )
    means = found.statistics.get("mean", [])
    pairs = [pair for cell in means if (pair := _MEAN_AND_SD.fullmatch(plain(cell)))]
    if len(pairs) == p:
        found.statistics |= {"mean": [m[1] for m in pairs], "sd": [m[2] for m in pairs]}
    return found


def _variables(header: Row, lines: list[_Line]) -> tuple[list[_Line], list[_Line]]:
    """Part the variables' lines from those of statistics, and leave out headings and notes."""
    unseen = {cell.casefold() for cell in header if cell}
    numbered = sum(line.number is not None for line in lines) > 1
    # Among named rows, a nameless one holds intervals or p values.
    labelled = sum(line.label.casefold() in unseen for line in lines) > 2
    variables: list[_Line] = []
    others: list[_Line] = []
    ended = False
    for place, line in enumerate(lines):
        name = line.label.casefold()
        if numbered:
            is_variable = line.number is not None and (line.has_values or not any(line.cells))
        elif name in unseen:  # even if it is called M or N
            is_variable = True
            unseen.remove(name)
        elif line.has_values:
            is_variable = not ended and not statistic(line.label) and bool(name or not labelled)
            # Whatever follows the means under a matrix is a further statistic.
            ended = ended or (bool(variables) and statistic(line.label) in ("mean", "sd"))
        else:  # Without a diagonal, the first variable has nothing but its name.
            is_variable = place == 0 and not any(line.cells)
        if is_variable:
            variables.append(replace(line))
        elif line.has_values:
            others.append(line)
    return variables, others


def _spread(rows: list[Row], columns: list[int], width: int) -> list[Row]:
    """Put back the empty cells that a triangle lined up with blanks has lost."""
    begin, end = min(columns), max(columns) + 1
    after = max(width - end, 0)
    upper = len(rows[0]) > len(rows[-1])
    spread = []
    for row in rows:
        values = row[begin : len(row) - after]
        gap = [""] * (end - begin - len(values))
        middle = gap + values if upper else (values + gap)[: end - begin]
        spread.append(row[:begin] + middle + row[len(row) - after :])
    return spread


def _pick(row: Row, columns: list[int]) -> Row:
    return [row[j] if j < len(row) else "" for j in columns]


def _is_shaped(cells: list[Row]) -> bool:
    """Tell whether a square of cells is a triangle, or symmetric but for a few slips."""
    values = np.array([[entry(cell) for cell in row] for row in cells])
    below = np.tril_indices(len(values), -1)
    lower, upper = values[below], values.T[below]
    for one, other in ((lower, upper), (upper, lower)):
        if not np.nan_to_num(other).any() and np.isfinite(one).mean() > 0.6 and one.any():
            return True
    agree = np.isclose(lower, upper, rtol=0.01, atol=0.011)
    whole = bool(np.all(values == values.round()))  # A few answers of 1 to 5 agree by chance.
    return bool(agree.all() if whole else agree.mean() > 0.6) and not (whole and len(values) < 3)
