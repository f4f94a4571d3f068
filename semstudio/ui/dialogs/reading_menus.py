"""The choices of the import preview. Each shows what was found until the user changes it."""

import codecs
import re
from collections.abc import Mapping
from contextlib import suppress

from msgspec import structs
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from semstudio.data.codes import parse_values, written
from semstudio.data.dataset import DELIMITERS, ReadOptions
from semstudio.data.preview import Preview
from semstudio.errors.language import tr
from semstudio.ui.widgets.basics import STRETCH, column, holding, label, row


def _encodings() -> dict[str, str]:
    return {
        "utf-8": "UTF-8",
        "utf-16": "UTF-16",
        "cp1252": tr("Western (1252)"),
        "cp949": tr("Korean (CP949)"),
        "gb18030": tr("Chinese, simplified (GB)"),
        "cp950": tr("Chinese, traditional (Big5)"),
        "cp932": tr("Japanese (Shift JIS)"),
        "cp1250": tr("Central European (1250)"),
        "cp1251": tr("Cyrillic (1251)"),
        "cp1253": tr("Greek (1253)"),
        "cp1254": tr("Turkish (1254)"),
        "cp1255": tr("Hebrew (1255)"),
        "cp1256": tr("Arabic (1256)"),
        "cp874": tr("Thai (874)"),
    }


def _codec(name: str) -> str:
    with suppress(LookupError):
        name = codecs.lookup(name).name
    return "utf-8" if name == "ascii" else name


class ReadingMenus(QWidget):
    changed = Signal()

    def __init__(self, options: ReadOptions, pasted: bool) -> None:
        super().__init__()
        self.options, self._pasted = options, pasted
        self.sheet, self.encoding, self.delimiter, self.header = (QComboBox() for _ in range(4))
        self.missing = QLineEdit(written(options.missing), placeholderText=tr("such as 99, -999"))
        self.n = QLineEdit(str(options.n or ""))
        self.names = QLineEdit(", ".join(options.names), placeholderText=tr("such as age, mood"))
        self._holders: dict[QWidget, QWidget] = {}
        for field, title, width in (
            (self.sheet, tr("Sheet"), 170),
            (self.encoding, tr("Encoding"), 205),
            (self.delimiter, tr("Delimiter"), 120),
            (self.header, tr("Names in"), 220),
            (self.missing, tr("Missing codes, in every column"), 190),
            (self.n, tr("Sample size"), 90),
            (self.names, tr("Names, in order"), 0),
        ):
            field.setAccessibleName(title)
            self._holders[field] = holding(column(label(title, "detail"), field, spacing=4))
            if width:
                self._holders[field].setFixedWidth(width)
        line = row(*self._holders.values(), STRETCH, spacing=12)
        line.setStretch(len(self._holders) - 1, 20)
        self.setLayout(line)
        for name in ("sheet", "encoding", "delimiter", "header"):
            getattr(self, name).activated.connect(lambda _, name=name: self._choose(name))
        self.missing.textEdited.connect(lambda text: self._set(missing=parse_values(text)))
        self.n.textEdited.connect(self._type_n)
        self.names.textEdited.connect(self._type_names)

    def _set(self, **fields: object) -> None:
        self.options = structs.replace(self.options, **fields)
        self.changed.emit()

    def _choose(self, name: str) -> None:
        fields = {name: getattr(self, name).currentData()}
        if name in ("sheet", "header"):  # Another table may need none of the earlier answers.
            fields = {"header": None, "n": None, "names": (), **fields}
            self.n.clear()
            self.names.clear()
        self._set(**fields)

    def _type_n(self, text: str) -> None:
        whole = re.fullmatch(r"\d{1,15}|\d{1,3}([,. ]\d{3}){1,4}", text.strip())
        n = int(re.sub(r"\D", "", text)) if whole else 0
        # Text that is no sample size must not leave the file's own in force.
        self._set(n=n if text.strip() else None)

    def _type_names(self, text: str) -> None:
        parts = re.split(r"[,;\t]" if re.search(r"[,;\t]", text) else r"\s", text)
        self._set(names=tuple(filter(None, map(str.strip, parts))))

    def show_found(self, preview: Preview) -> None:
        found, options = preview.found, preview.options
        self.options, is_text = options, found.format == "text"
        _fill(self.sheet, {name: name for name in found.sheets}, found.sheet)
        encoding = _codec(found.encoding)
        _fill(self.encoding, {encoding: encoding.upper()} | _encodings(), encoding)
        marks = tr("Comma"), tr("Semicolon"), tr("Tab"), tr("Blanks"), tr("Bar (|)")
        _fill(self.delimiter, dict(zip(DELIMITERS, marks, strict=True)), found.delimiter)
        rows: dict[object, str] = {None: tr("As found"), 0: tr("No row")}
        for at, cells in list(found.rows.items())[:50]:
            start = ", ".join(" ".join(cell.split()) for cell in cells[:8] if cell)
            start = self.fontMetrics().elidedText(start, Qt.TextElideMode.ElideRight, 130)
            rows[at + 1] = tr("Row {row}: {cells}").format(row=at + 1, cells=start)
        rows[None] = tr("The matrix") if found.is_matrix else rows[None]
        _fill(self.header, rows, found.header if options.header is None else options.header)
        if preview.data and found.is_matrix and not preview.problem:
            self.n.setPlaceholderText(str(preview.data.n))
        else:
            self.n.setPlaceholderText("")
        shown: dict[QWidget, object] = {
            self.sheet: len(found.sheets) > 1,
            self.encoding: found.format != "workbook" and not self._pasted,
            self.delimiter: is_text,
            self.header: (is_text or found.format == "workbook") and not self._pasted,
            self.missing: not found.is_matrix and bool(found.rows or not self._pasted),
            self.n: found.is_matrix or options.n is not None,
            self.names: found.nameless or options.names,
        }
        for field, holder in self._holders.items():
            holder.setVisible(bool(shown[field]))
        self._holders[self.header].setFixedWidth(130 if found.is_matrix else 220)


def _fill(menu: QComboBox, entries: Mapping[object, str] | dict[str, str], present: object) -> None:
    menu.clear()
    for value, text in entries.items():
        menu.addItem(text, value)
    menu.setCurrentIndex(next((at for at, value in enumerate(entries) if value == present), 0))
