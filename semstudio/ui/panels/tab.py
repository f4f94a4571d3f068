"""What the result tabs share: they do no work while they are hidden."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit


class Tab(QWidget):
    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__()
        self.document, self.live = document, live
        self._shown: object = None
        for signal in (document.changed, document.selection_changed, live.changed):
            signal.connect(self.update_if_shown)

    def subject(self) -> object:
        """Return what the tab shows. It is filled anew only when this changes."""
        return self.live.result, self.live.stale

    def fill(self) -> None:
        raise NotImplementedError

    def follow_selection(self) -> None:
        pass

    def update_if_shown(self) -> None:
        if not self.isVisible():
            return
        if (subject := self.subject()) != self._shown:
            self._shown = subject
            self.fill()
        self.follow_selection()

    def showEvent(self, event: QShowEvent) -> None:
        self.update_if_shown()
