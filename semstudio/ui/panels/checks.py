"""Says what stands in the way of a sound fit, and offers repairs."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from semstudio.analysis.checks.finding import Finding, Repair, caution
from semstudio.errors.language import tr
from semstudio.report import numbers
from semstudio.ui import theme
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit
from semstudio.ui.widgets.basics import STRETCH, button, clear, column, label, row

MOST = 12


class ChecksPanel(QWidget):
    def __init__(self, document: Document, live: LiveFit, run: Callable[[str], None]) -> None:
        super().__init__()
        self.document, self._live, self._run = document, live, run
        self._shown: object = None
        self._cards = column(spacing=6)
        heading = row(label(tr("Checks"), "heading"), margins=(5, 0, 0, 2))
        self._counts = label(role="detail", wrap=True)
        self.setLayout(
            column(
                heading,
                row(self._counts, margins=(5, 0, 0, 0)),
                self._cards,
                margins=(11, 12, 11, 12),
            )
        )
        live.changed.connect(self.refresh)
        document.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        self._counts.setText(self._count())
        self._counts.setVisible(bool(self._counts.text()))
        findings = (*self._drafts(), *self._live.findings[:MOST])
        if not findings:
            findings = (Finding("empty", "hint", tr("The model is checked as you draw it.")),)
        if (findings, theme.colours) != self._shown:
            self._shown = findings, theme.colours
            clear(self._cards)
            for finding in findings:
                self._cards.addWidget(card := Card(self, finding))
                card.show()  # now, not after a frame in which the panel is empty

    def _drafts(self) -> Iterator[Finding]:
        model, title = self.document.project.model, tr("Typed text is not in force")
        for draft, tab in (
            (model.syntax_draft, "tab_syntax"),
            (model.constraints_draft, "tab_constraints"),
        ):
            if draft:
                detail = tr(
                    "It has an error, so the numbers are those of the diagram as it stands."
                )
                yield caution("draft", title, detail, (), Repair(tr("Show the text"), tab))

    def _count(self) -> str:
        found, data = self._live.assessment, self.document.project.data
        if not (found and found.moments and found.free):
            return ""
        text = tr("{moments} moments − {free} free parameters = {df} df")
        text = text.format(
            moments=found.moments, free=found.free, df=numbers.count(found.moments - found.free)
        )
        if data:
            cases = (found.result.n_used if found.result else data.n) / found.free
            text += "\n" + tr("{ratio:,.1f} cases a parameter").format(ratio=cases)
        return text

    def repair(self, finding: Finding, repair: Repair) -> None:
        if self._live.stale:  # It was worked out for an older model.
            return
        if isinstance(repair.edit, str):
            ids = finding.ids or self.document.selection
            self.document.select(frozenset())  # so that these count as selected last
            self.document.select(ids)
            self._run(repair.edit)
        else:
            self.document.edit(repair.text, repair.edit)


class Card(QFrame):
    """One finding. A click selects the items concerned."""

    def __init__(self, panel: ChecksPanel, finding: Finding) -> None:
        super().__init__()
        self._panel, self.finding = panel, finding
        sign = QLabel()
        colour = getattr(theme.colours, finding.level, theme.colours.muted)
        sign.setPixmap(theme.icon(finding.level, colour).pixmap(17, 17))
        sign.setFixedSize(17, 17)
        boxed = bool(finding.detail)
        text = column(label(finding.title, "heading" if boxed else "", wrap=True), spacing=5)
        if boxed:
            self.setProperty("role", "card")
            self.setProperty("level", finding.level)
            text.addWidget(label(finding.detail, "detail", wrap=True))
        for repair in finding.repairs:
            link = button(repair.text, partial(panel.repair, finding, repair), "link")
            link.setMinimumWidth(1)
            text.addWidget(link)
        if finding.ids:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        margins = (9, 10, 10, 10) if boxed else (4, 2, 0, 2)
        layout = row(column(sign, STRETCH, spacing=0), text, margins=margins)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.finding.ids:
            self._panel.document.select(self.finding.ids)
