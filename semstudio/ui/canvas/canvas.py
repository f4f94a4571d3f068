"""The canvas widget. It routes events; what they mean is the tools' business."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from semstudio.diagram.drawing import Caption, Diagram, Id, Point
from semstudio.diagram.edits.variables import with_indicators
from semstudio.errors.language import tr
from semstudio.render.figure import Figure
from semstudio.render.marks import extent
from semstudio.ui import settings, theme
from semstudio.ui.canvas.draw import LinkTool, PlaceTool
from semstudio.ui.canvas.gesture import Gesture, Pointer, Tool, halo
from semstudio.ui.canvas.move import ARROW_KEYS, nudge
from semstudio.ui.canvas.picture import Backdrop, Hit, hit_test
from semstudio.ui.canvas.rename import NameEditor
from semstudio.ui.canvas.scene import Scene
from semstudio.ui.canvas.select import Pan, SelectTool
from semstudio.ui.canvas.viewport import Viewport
from semstudio.ui.document import Document
from semstudio.ui.hints import Hints
from semstudio.ui.live import LiveFit
from semstudio.ui.widgets.basics import tip
from semstudio.ui.widgets.toast import Toast


class Canvas(QWidget):
    tool_changed = Signal()
    caption_opened = Signal()
    menu_wanted = Signal(QPoint)

    def __init__(self, document: Document, live: LiveFit, hints: Hints) -> None:
        super().__init__()
        self.document, self.hints, self.scene = document, hints, Scene(document, live, hints)
        self.viewport, self.tool = Viewport(), "select"
        self.snaps = bool(settings.store().value("snap", True, bool))
        self._tools: dict[str, Tool] = {
            "select": SelectTool(),
            "observed": PlaceTool(latent=False),
            "latent": PlaceTool(latent=True),
            "path": LinkTool(two_headed=False),
            "covariance": LinkTool(two_headed=True),
        }
        self.editor, self.toast = NameEditor(self), Toast(self, document.undo)
        self._backdrop = Backdrop()
        self._gesture: Gesture | None = None
        self._hover: Pointer | None = None
        self._drop_target: Id | None = None
        self._space_held = self._fitted = False
        self.setAccessibleName(tr("Diagram"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 200)
        document.changed.connect(self._edited)
        document.selection_changed.connect(self.update)
        document.selection_changed.connect(self.toast.hide)
        document.replaced.connect(self.fit_in_view)
        document.grown.connect(self.fit_in_view)
        document.said.connect(self.toast.tell)
        live.changed.connect(self.update)
        hints.changed.connect(self._hinted)

    @property
    def figure(self) -> Figure:
        return self.scene.figure

    def hit(self, point: Point) -> Hit | None:
        return hit_test(self.scene.marks, point, 6 / self.viewport.zoom)

    def variable_at(self, point: Point, margin: float = 2) -> Id | None:
        """Return the variable whose shape or error term is at this point."""
        geometry = self.figure.geometry
        shapes = (*reversed(geometry.shapes.items()), *geometry.errors.items())
        return next((id_ for id_, shape in shapes if shape.contains(point, margin)), None)

    def use(self, tool: str) -> None:
        self.cancel()
        self.tool = tool
        self.setCursor(self._tools[tool].cursor)
        self.setFocus()
        self.tool_changed.emit()

    def preview(self, diagram: Diagram) -> None:
        self.scene.preview = diagram

    def cancel(self) -> None:
        self._gesture = self.scene.preview = None
        self.update()

    def rename(self, id_: Id) -> None:
        if id_ in self.figure.geometry.shapes:
            self.editor.open(id_)
        else:
            self.caption_opened.emit()

    def show_drop_target(self, id_: Id | None) -> None:
        self._drop_target = id_
        self.update()

    def look(self, viewport: Viewport) -> None:
        self.editor.end(keep=True)
        self.viewport, self._fitted = viewport, False
        self.update()

    def zoom(self, factor: float) -> None:
        self.look(self.viewport.zoomed(factor, QRectF(self.rect()).center()))

    def fit_in_view(self) -> None:
        """Show the whole diagram, and go on doing so as the window is resized."""
        marks = [mark for mark in self.scene.marks if mark.part != "label"]  # Numbers come later.
        self.look(Viewport.fitting(extent(marks, 30), self.size(), 1.25) if marks else Viewport())
        self._fitted = bool(marks)

    def reveal_selection(self) -> None:
        """Bring what is selected into sight, moving the view as little as will do."""
        ids = with_indicators(self.document.diagram, self.document.selection)
        if marks := [mark for mark in self.scene.marks if mark.id in ids]:
            everything = extent(self.scene.marks, 20)
            self.look(self.viewport.revealing(extent(marks, 10), everything, self.size()))

    def _hinted(self) -> None:
        self.fit_in_view() if self._fitted and self.hints.ghosts else self.update()

    def _edited(self) -> None:
        self.toast.hide()  # Its Undo would now undo something else.
        self.cancel()

    def _pointer(self, event: QMouseEvent) -> Pointer:
        return Pointer(
            self.viewport.to_scene(event.position()), event.position(), event.modifiers()
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        paper, dragging = self.figure.style.paper, self.scene.preview is not None
        with QPainter(self) as painter:
            self._backdrop.paint(painter, self, self.viewport, paper, self.scene.marks, dragging)
            if self._gesture:
                self._gesture.paint(painter)
            elif self._hover:
                self._tools[self.tool].paint(painter, self, self._hover)
            if shape := self.figure.geometry.shapes.get(self._drop_target or 0):
                halo(painter, shape)
            if not self.scene.marks:
                painter.resetTransform()
                painter.setPen(QColor(theme.colours.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._invitation())

    def _invitation(self) -> str:
        if self.document.project.data:
            return tr("Drag columns here from the list.\nSeveral at once can become a factor.")
        return tr("Drop a data file here,\nor start drawing with the tools above.")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointer, button = self._pointer(event), event.button()
        if self._gesture:
            self.cancel()
        elif button == Qt.MouseButton.MiddleButton or self._space_held:
            self._gesture = Pan(self, pointer)
        elif button == Qt.MouseButton.LeftButton:
            self._gesture = self._tools[self.tool].press(self, pointer)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover = self._pointer(event)
        if self._gesture:
            self._gesture.follow(self._hover)
        elif not self._space_held:
            self.setCursor(self._tools[self.tool].hover(self, self._hover))
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if gesture := self._gesture:
            gesture.follow(self._pointer(event))
            self.cancel()
            gesture.finish()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at = self._pointer(event).at
        under, hit = self.variable_at(at), self.hit(at)
        if event.button() != Qt.MouseButton.LeftButton or self.tool in ("path", "covariance"):
            self.mousePressEvent(event)
        elif under is not None:
            self.document.select([under])
            self.rename(under)
        elif hit and hit.id < 0:  # The first click took a suggestion; this must not take the next.
            return
        elif hit and isinstance(self.document.diagram.items[hit.id], Caption):
            self.rename(hit.id)
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            hit = self.hit(self.viewport.to_scene(QPointF(event.pos())))
            if not hit or hit.id not in self.document.selection:
                self.document.select(hit[:1] if hit else ())
        self.menu_wanted.emit(event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        self._hover = None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.look(self.viewport.zoomed(1.0015 ** turn.y(), event.position()))
            return
        by = QPointF(turn) / 2 if event.pixelDelta().isNull() else QPointF(event.pixelDelta())
        sideways = event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not by.x()
        self.look(self.viewport.panned(by.transposed() if sideways else by))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.look(self.viewport.zoomed(1 + event.value(), event.position()))
            return True
        if isinstance(event, QHelpEvent):
            hit = self.hit(self.viewport.to_scene(QPointF(event.pos())))
            lines = self.scene.describe(hit.id) if hit else []
            QToolTip.showText(event.globalPos(), tip(*lines) if any(lines) else "", self)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._hold_space(True)
        elif event.key() in ARROW_KEYS:
            nudge(self, event)
        elif event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self._gesture:
            self.cancel()
        elif self.tool != "select":
            self.use("select")
        else:
            self.document.select(())

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._hold_space(False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._hold_space(False)

    def _hold_space(self, held: bool) -> None:
        self._space_held = held
        self.setCursor(Qt.CursorShape.OpenHandCursor if held else self._tools[self.tool].cursor)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.toast.place()
        if self._fitted:
            self.fit_in_view()
