"""The import preview: what was understood of a file or of pasted text, before it is taken in."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QProgressBar, QScrollArea, QWidget

from semstudio.data.codes import written
from semstudio.data.dataset import Dataset, ReadOptions
from semstudio.data.history import carried_over
from semstudio.data.missing import likely_declarations
from semstudio.data.preview import Preview, preview
from semstudio.data.steps import DeclareMissing
from semstudio.errors import Notice, listing
from semstudio.errors.language import tr
from semstudio.ui.data_view.cases_table import CasesTable
from semstudio.ui.dialogs.basics import Dialog
from semstudio.ui.dialogs.reading_menus import ReadingMenus
from semstudio.ui.jobs import Latest
from semstudio.ui.widgets.basics import STRETCH, clear, column, frame, holding, label, literal, row


class Reading(NamedTuple):
    """Attributes:
    data: what was read, after the steps of the data that it replaces.
    lost: those steps that no longer apply.
    likely: the steps that would declare the codes that look like missing values.
    """

    preview: Preview
    data: Dataset | None = None
    lost: tuple[Notice, ...] = ()
    likely: tuple[DeclareMissing, ...] = ()


def read(source: Path | str, options: ReadOptions, old: Dataset | None) -> Reading:
    seen = preview(source, options)
    if seen.data is None or seen.problem:
        return Reading(seen)
    data, lost = carried_over(old, seen.data) if old else (seen.data, ())
    suspects = {
        n for note in data.notes if note.code == "undeclared_missing" for n in note.variables
    }
    likely = likely_declarations(data, [name for name in data.names if name in suspects])
    return Reading(seen, data, lost, tuple(likely))


class ImportDialog(Dialog):
    """Without a `path`, it has a field to paste into. Once accepted, `reading` has data."""

    def __init__(
        self, parent: QWidget, path: Path | None, first: Reading, old: Dataset | None
    ) -> None:
        super().__init__(parent, tr("Open data") if path else tr("Paste a matrix"))
        self._path, self._old, self.reading = path, old, first
        self.busy = self._accepting = False
        self.ok.setText(tr("Open") if path else tr("Use these data"))
        self.summary, self.problem = label("", "muted", True), label("", "caution", True)
        self.menus, self.table = ReadingMenus(first.preview.options, not path), CasesTable()
        self.declare, self._notes = QCheckBox(), column(spacing=3)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(140)
        self.text = QPlainTextEdit()
        self.notes = QScrollArea(widgetResizable=True)
        self.notes.setWidget(holding(column(self._notes, STRETCH)))
        self.notes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        card = frame("card")
        card.setLayout(column(self.table, margins=(4, 4, 4, 4)))
        title = label(path.name if path else tr("A matrix from a paper"), "title", wrap=True)
        head = row(column(title, self.summary, spacing=3), self.progress)
        head.setStretch(0, 1)
        self.lay_out(head, self.text, self.menus, self.problem, card, self.notes, self.declare)
        self.text.setVisible(not path)
        self.resize(min(960, parent.width() - 40), min(620 if path else 700, parent.height() - 60))
        self._worker = Latest(self)
        self._worker.answered.connect(self._answered)
        self._worker.progressed.connect(lambda done: self.progress.setValue(round(100 * done)))
        self.finished.connect(self._worker.close)
        self.menus.changed.connect(self._read)
        self._answered(first)
        if not path:
            self._invite_paste()
        elif self.reading.preview.found.is_matrix and self.reading.data is None:
            self.menus.n.setFocus()
        else:
            self.ok.setFocus()

    def _invite_paste(self) -> None:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPixelSize(12)
        self.text.setFont(font)
        self.text.setAccessibleName(tr("The pasted table"))
        self.text.setPlaceholderText(tr("Paste the table here, with its M and SD if it has them."))
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setTabChangesFocus(True)
        self.text.setFixedHeight(140)
        self.text.textChanged.connect(self._read)
        copied = QGuiApplication.clipboard().text()
        if copied.count("\n") > 1 and len(copied) < 1 << 20 and any(map(str.isdigit, copied)):
            self.text.setPlainText(copied)
        self.text.setFocus()

    def _read(self) -> None:
        self.busy, self._accepting = True, False
        self.ok.setEnabled(True)  # so that Enter need not wait for the reading
        self.table.setEnabled(False)
        self.progress.setValue(0)
        source = self._path or self.text.toPlainText()
        self._worker.ask(partial(read, source, self.menus.options, self._old), patience=0.05)
        self.progress.setVisible(self.busy)

    def _answered(self, reading: Reading) -> None:
        self.reading, self.busy, seen = reading, False, reading.preview
        self.progress.hide()
        self.table.setEnabled(True)
        self.menus.show_found(seen)
        if seen.data:
            self.table.show_data(seen.data, seen.found.correlations)
        else:
            self.table.show_rows(seen.found.rows)
        waiting = not self._path and not self.text.toPlainText().strip()
        self.summary.setText(_summary(seen) if not waiting else tr("Correlations or covariances"))
        message = seen.problem.message if seen.problem and not waiting else ""
        self.problem.setText(message.removeprefix(f"{self._path.name}: " if self._path else ""))
        self.problem.setVisible(bool(message))
        self._show_notes(reading)
        self.ok.setEnabled(reading.data is not None)
        if self._accepting:
            self.accept()

    def _show_notes(self, reading: Reading) -> None:
        seen = reading.preview
        notes = [n for n in seen.data.notes if n.code != "undeclared_missing"] if seen.data else []
        lines = [(note.message, "caution") for note in reading.lost]
        if seen.found.unsure_of_sheet:
            lines.append(
                (tr("Several sheets may hold the data. Check that this is it."), "caution")
            )
        if seen.found.nameless and not seen.options.names:
            notes = [note for note in notes if note.code != "renamed"]
            lines.append(
                (tr("The matrix has no names. Type them above, or keep these."), "caution")
            )
        calm = ("skipped_rows", "sheet", "encoding", "renamed", "sample_size", "diagonal")
        lines += [(n.message, "muted" if n.code in calm else "caution") for n in notes[:40]]
        if reading.data and reading.data.steps:
            kept = tr("Steps that are kept from the present data: {count}.")
            lines.append((kept.format(count=len(reading.data.steps)), "muted"))
        clear(self._notes)
        for text, role in lines:
            self._notes.addWidget(label(text, role, wrap=True))
        rows = sum(len(text) // 135 + 1 for text, _ in lines)
        self.notes.setFixedHeight(min(rows, 5) * (self.fontMetrics().lineSpacing() + 4))
        self.notes.setVisible(bool(lines))
        names = listing([name for step in reading.likely for name in step.columns], 5)
        codes = written(code for step in reading.likely for code in step.codes)
        text = tr("Treat {codes} as missing in {names}, whose other values lie far from it")
        self.declare.setText(literal(text.format(codes=codes, names=names)))
        self.declare.setVisible(bool(reading.likely))

    def accept(self) -> None:
        self._accepting = self.busy
        if not self.busy and self.reading.data is not None:
            super().accept()


def _summary(seen: Preview) -> str:
    if seen.data is None:
        return tr("This cannot be read yet. Below are its first rows.") if seen.found.rows else ""
    count = len(seen.data.names)
    if not seen.data.is_matrix:
        text = tr("{n:,} cases and {count:,} columns").format(n=seen.data.n, count=count)
        texts = [name for name in seen.data.names if seen.data.is_text(name)]
        more = tr(". Text, not numbers: {names}").format(names=listing(texts, 5))
        return text + more * bool(texts)
    kind = tr("Correlations of {count} variables") if seen.found.correlations else ""
    text = (kind or tr("Covariances of {count} variables")).format(count=count)
    return text if seen.problem else f"{text}, N = {seen.data.n:,}"
