"""What every dialog has."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QWidget

from semstudio.ui.widgets.basics import column


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setWindowModality(Qt.WindowModality.WindowModal)
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self.ok = self.buttons.button(kinds.Ok)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def lay_out(self, *parts: QWidget | QLayout | None) -> None:
        self.setLayout(column(*parts, self.buttons, spacing=14, margins=(20, 18, 20, 16)))
        self.ok.setDefault(True)

    def ask(self) -> bool:
        """Return whether it was accepted. Its fields can be read until the next event."""
        accepted = bool(self.exec())
        self.deleteLater()
        return accepted
