"""Delimited text, as a grid."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import charset_normalizer
import clevercsv
import numpy as np
import pandas as pd

from semstudio.data.cells import MISSING_WORDS, as_text, is_word
from semstudio.data.dataset import ReadOptions
from semstudio.data.grid import Found, Grid, Row
from semstudio.data.limits import check_shape
from semstudio.data.pieces import cuts, parsed
from semstudio.errors import DataError, Notice, listing
from semstudio.errors.cancel import checkpoint
from semstudio.errors.language import tr

ENCODINGS = ["utf_8", "utf_16", "cp949", "gb18030", "cp950", "cp932", "cp1252"]
_SAMPLE, _SAMPLE_LINES = 65536, 150
_DOCUMENT = re.compile(r'%PDF|\s*(<[?!]|<html|<table|\{\\rtf|\{\s*"|\[\s*[{\[])', re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


class TextGrid(Grid):
    """A text file. Python splits its first rows, and pandas' C parser the cases."""

    def __init__(self, source: Path | str, options: ReadOptions, found: Found) -> None:
        """`source` is a file, or the text itself."""
        super().__init__([])
        checkpoint(0)
        if isinstance(source, str):
            data = source.encode(errors="replace")
        else:
            data = self._as_utf8(source, options.encoding, found)
        data = data.removeprefix(codecs.BOM_UTF8)
        checkpoint(0.15)
        sample = data[:_SAMPLE].decode(errors="ignore")
        if _DOCUMENT.match(sample) or len(_CONTROL.findall(sample)) > 2 + len(sample) / 20:
            raise DataError(tr("It is not a table in any format that can be read."), "unreadable")
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        data = data.replace(b"\0", b"").rstrip(b"\x1a")  # padding, and DOS's end of file
        self._lines = _count(data, "\n")
        check_shape(self._lines - 1, 1)
        sample = data[:_SAMPLE].decode(errors="ignore")
        self.delimiter = found.delimiter = options.delimiter or _delimiter(sample)
        self._data = data.replace(b"\t", b" ") if self.delimiter == " " else data

    def _as_utf8(self, path: Path, encoding: str | None, found: Found) -> bytes:
        raw, found.encoding = path.read_bytes(), encoding or ""
        if encoding:
            try:
                return raw.decode(encoding).encode()
            except UnicodeError:
                message = tr("It is not written in {encoding}. Choose another encoding.")
                raise DataError(message.format(encoding=encoding), "bad_encoding") from None
        match = charset_normalizer.from_bytes(raw, cp_isolation=ENCODINGS).best()
        if match is None:
            message = tr("It is not text in a known encoding. Save it as UTF-8, or name its own.")
            raise DataError(message, "bad_encoding")
        found.encoding = match.encoding
        if not match.encoding.startswith(("utf", "ascii")):
            message = tr("The text was read as {encoding}. If names look wrong, choose another.")
            self.notes.append(Notice("encoding", message.format(encoding=match.encoding)))
        return raw if match.encoding in ("ascii", "utf_8") else str(match).encode()

    def _records(self) -> Iterator[tuple[int, Row]]:
        """Yield each row with the line that it starts on; a quoted cell may span lines."""
        lines: Iterator[str] = map(bytes.decode, io.BytesIO(self._data))
        if self.delimiter == " ":
            lines = (line.strip(" \n") for line in lines)
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            message = tr("Line {line} has a cell that never ends. Look for a stray quotation mark.")
            raise DataError(message.format(line=line), "bad_row", line=line) from None

    def rows(self) -> Iterator[Row]:
        for _, cells in self._records():
            check_shape(1, len(cells))
            yield [as_text(cell) for cell in cells]

    def body(self, start: int, names: Row, decimal: str) -> pd.DataFrame:
        width = len(names)
        if start > max(self.head):
            return pd.DataFrame(columns=range(width))
        start = min(i for i in self.head if i >= start)
        line, first = next(islice(self._records(), start, None))
        offset = sum(map(len, islice(io.BytesIO(self._data), line - 1)))
        check_shape(self._lines - line, width)
        has_blanks = self._data.find(b" ", offset) >= 0  # Skipping them slows pandas by a third.

        def parse_rows(stream: BinaryIO, texts: Sequence[int], clip: bool) -> pd.DataFrame:
            return pd.read_csv(
                stream,
                dtype=dict.fromkeys(texts, str) or None,
                sep=r"\s+" if self.delimiter == " " else self.delimiter,
                decimal="." if self.delimiter == "," else decimal,
                names=list(range(width)),
                usecols=list(range(width)) if clip else None,
                index_col=False,
                na_values=list(MISSING_WORDS),
                keep_default_na=False,
                skipinitialspace=has_blanks,
                skip_blank_lines=False,
                low_memory=False,  # or a column's type is decided anew for each stretch of rows
            )

        def parse(clip: bool) -> pd.DataFrame:
            whole = [offset, len(self._data)]
            ends = whole if clip else cuts(self._data, offset, self.delimiter, width)
            frame = parsed(self._data, ends, self._lines + 1, partial(parse_rows, clip=clip))
            return frame.set_axis(pd.RangeIndex(start, start + len(frame)))

        try:
            frame = parse(clip=False) if len(first) <= width else None
        except pd.errors.ParserError:  # a row that is too long, or an open quotation
            checkpoint()
            frame = None
        empty = None if frame is None else self._empty_rows(frame, offset)
        if empty is None:
            empty = self._check_rows(start, names)
        try:
            frame = parse(clip=True) if frame is None else frame
        except pd.errors.ParserError:
            checkpoint()
            message = tr("A quotation mark is never closed. The file may have been cut short.")
            raise DataError(message, "bad_row") from None
        return frame.drop(empty, errors="ignore") if empty else frame

    def _empty_rows(self, frame: pd.DataFrame, offset: int) -> list[int] | None:
        """Return the empty rows, or None if some may be short: pandas fills those in silence."""
        gaps = frame.iloc[:, -1].isna()
        if not gaps.any():
            return []
        if self.delimiter == " ":
            return None
        delimiters, empty = _count(self._data, self.delimiter, offset), []
        if len(blank := frame[gaps].isna().all(axis=1).loc[lambda rows: rows].index):
            lines = self._data[offset:].removesuffix(b"\n").split(b"\n")
            if len(lines) != len(frame):
                return None
            mark, first = self.delimiter.encode(), frame.index[0]
            empty = [i for i in blank if not lines[i - first].strip(b' "\t' + mark)]
            delimiters -= sum(lines[i - first].count(mark) for i in empty)
        return empty if delimiters == (len(frame) - len(empty)) * (frame.shape[1] - 1) else None

    def _check_rows(self, start: int, names: Row) -> list[int]:
        """Refuse a row whose values may be in the wrong columns, and return the empty rows."""
        width = len(names)
        named = max((j + 1 for j, name in enumerate(names) if name), default=width)
        empty, last, cases = [], 0, 0
        short: dict[int, int] = {}
        padded: dict[int, int] = {}
        remarks: dict[int, int] = {}
        for place, (line, cells) in islice(enumerate(self._records()), start, None):
            if not place % 8192:
                checkpoint()
            if not any(map(str.strip, cells)):
                empty.append(place)
                continue
            if not named <= len(cells) <= width:
                if 2 * len(cells) <= width and all(map(is_word, cells)):
                    remarks[line] = len(cells)  # a note, unless cases follow it
                    continue
                if len(cells) > width and any(map(str.strip, cells[named:])):
                    raise _uneven(line, len(cells), width)
                (short if len(cells) < width else padded)[line] = len(cells)
            last, cases = line, cases + 1
        short |= {line: count for line, count in remarks.items() if line < last}
        # Some programs leave out or add empty last cells as a habit. One such row is a fault.
        for rows in (short, padded):
            if len(rows) == 1 < cases or (rows and self.delimiter == " "):
                raise _uneven(min(rows), rows[min(rows)], width)
        if short:
            message = tr("These lines end early, and their last values count as missing: {lines}.")
            lines = listing(map(str, sorted(short)))
            self.notes.append(Notice("short_rows", message.format(lines=lines)))
        return empty


def _delimiter(sample: str) -> str:
    start = "\n".join(sample.split("\n")[:_SAMPLE_LINES])
    dialect = clevercsv.Detector().detect(start, delimiters=[",", ";", "\t", " "])
    return (dialect and dialect.delimiter) or ","


def _count(data: bytes, character: str, offset: int = 0) -> int:
    """Count an ASCII character, several times as fast as `bytes.count`."""
    codes, step = np.frombuffer(data, np.uint8), 1 << 20
    stretches = (codes[at : at + step] for at in range(offset, len(data), step))
    return sum(int(np.count_nonzero(stretch == ord(character))) for stretch in stretches)


def _uneven(line: int, count: int, width: int) -> DataError:
    message = tr(
        "Line {line} has {count} cells where the table has {width} columns, "
        "so its values may be shifted or cut off. Correct that line."
    )
    return DataError(message.format(line=line, count=count, width=width), "bad_row", line=line)
