"""What the parts of the Data page share: the chosen columns and every column's statistics."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, Signal

from semstudio.data.dataset import Dataset
from semstudio.data.screening import Shape, shapes
from semstudio.ui.document import Document
from semstudio.ui.jobs import Latest

MODEL, SELECTED, ALL = range(3)


class PageState(QObject):
    """It follows the document only when the page calls `update`, which it does while shown.

    Attributes:
        shapes: by column. Empty while they are being computed.
        scope: which columns are screened.
    """

    data_changed = Signal()
    described = Signal()
    choice_changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.data: Dataset | None = None
        self.chosen: tuple[str, ...] = ()
        self.shapes: dict[str, Shape] = {}
        self._scope = MODEL
        self._worker = Latest(self)
        self._worker.answered.connect(self._describe)

    @property
    def busy(self) -> bool:
        return self.data is not None and not self.shapes

    def update(self) -> None:
        old, data = self.data, self.document.project.data
        if data is not old:
            self.data, names = data, set(self.document.columns)
            self.chosen = tuple(name for name in self.chosen if name in names)
            if not (old and data and old.table is data.table):
                self.shapes = {}
                self._worker.cancel()
                if data:
                    self._worker.ask(partial(shapes, data), patience=0.05)
            self.data_changed.emit()
        self.choice_changed.emit()

    def _describe(self, found: dict[str, Shape]) -> None:
        self.shapes = found
        self.described.emit()

    def choose(self, names: Iterable[str]) -> None:
        wanted = set(names)
        chosen = tuple(name for name in self.document.columns if name in wanted)
        if chosen != self.chosen:
            self.chosen = chosen
            self.choice_changed.emit()

    def numeric(self, scope: int) -> tuple[str, ...]:
        if (data := self.data) is None:
            return ()
        drawn = [v.name for v in self.document.diagram.variables if not v.latent]
        wanted = set((drawn, self.chosen, data.names)[scope])
        return tuple(name for name in data.names if name in wanted and not data.is_text(name))

    @property
    def scope(self) -> int:
        return self._scope if len(self.numeric(self._scope)) > 1 else ALL

    def set_scope(self, scope: int) -> None:
        self._scope = scope
        self.choice_changed.emit()
