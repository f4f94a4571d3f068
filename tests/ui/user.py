"""Works the window by mouse and key events alone, and counts the gestures."""

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from semstudio.render.marks import TextMark

LEFT = Qt.MouseButton.LeftButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.canvas, self.document = window.canvas, window.document
        self.gestures = 0

    @property
    def diagram(self):
        return self.document.diagram

    def _workers(self):
        tab = self.window.results.tabs.currentWidget()
        return [self.window.live, self.canvas.hints, *[tab] * hasattr(tab, "busy")]

    def open_tab(self, name):
        self.key(self.window.bars.records[f"tab_{name}"].keys[0])
        return getattr(self.settle().window.results, name)

    def rows(self, table):
        """Return a table's rows as shown, each as a dict by column title."""
        self.settle()
        sheet = table.rows.sheet
        return [
            {c.title: sheet.text(r, at) for at, c in enumerate(sheet.columns)}
            for r in table.rows.order
        ]

    def click_row(self, table, row):
        index = table.rows.index(row, 0)
        table.scrollTo(index)
        QTest.mouseClick(table.viewport(), LEFT, PLAIN, table.visualRect(index).center())

    def settle(self):
        """Wait for the refit."""
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: not any(part.busy for part in self._workers()), timeout=30_000)
        if not (QApplication.activePopupWidget() or QApplication.activeWindow() is self.window):
            self.window.activateWindow()  # as a window manager would after a dialog
            self.qtbot.waitUntil(lambda: QApplication.activeWindow() is self.window)
        return self

    def item(self, *names):
        """Return a variable, or the arrow between two."""
        ids = [self.diagram.named[name].id for name in names]
        if len(ids) == 1:
            return self.diagram.variable[ids[0]]
        return self.diagram.path_between(*ids) or self.diagram.covariance_between(*ids)

    def where(self, target):
        """Return the pixel of a variable's name, of an arrow's two names, or of (x, y) as given."""
        if isinstance(target, QPoint):
            return target
        if isinstance(target, str):
            point = self.item(target).centre
        elif isinstance(target[0], str):
            point = self.canvas.figure.geometry.routes[self.item(*target).id].at(0.25)
        else:
            return QPoint(*target)
        return self.pixel(point)

    def pixel(self, point):
        return self.canvas.viewport.to_pixel(point).toPoint()

    def click(self, target, modifier=PLAIN, button=LEFT):
        self.gestures += 1
        QTest.mouseClick(self.canvas, button, modifier, self.where(target))

    def double_click(self, target):
        self.click(target)
        QTest.mouseDClick(self.canvas, LEFT, PLAIN, self.where(target))

    def drag(self, start, end, modifier=PLAIN, button=LEFT, midway=None, widget=None):
        self.gestures += 1
        widget, start, end = widget or self.canvas, self.where(start), self.where(end)
        QTest.mouseMove(widget, start)
        QTest.mousePress(widget, button, modifier, start)
        for point in ((QPointF(start + end) / 2).toPoint(), end):
            QTest.mouseMove(widget, point)
            QApplication.processEvents()
        if midway:
            midway()
        QTest.mouseRelease(widget, button, modifier, end)

    def choose_columns(self, first, last=None):
        """Click one column, and shift-click another. Return where the last one is."""
        view = self.window.variables.list
        for name, modifier in ((first, PLAIN), (last, SHIFT))[: 1 + bool(last)]:
            (item,) = view.findItems(name, Qt.MatchFlag.MatchExactly)
            view.scrollToItem(item)
            self.gestures += 1
            QTest.mouseClick(view.viewport(), LEFT, modifier, view.visualItemRect(item).center())
        return view.visualItemRect(item).center()

    def drag_columns(self, first, last, target):
        viewport, start = self.window.variables.list.viewport(), self.choose_columns(first, last)
        end = viewport.mapFromGlobal(self.canvas.mapToGlobal(self.where(target)))
        self.drag(start, end, widget=viewport)

    def press(self, widget):
        self.gestures += 1
        QTest.mouseClick(widget, LEFT)

    def press_button(self, text, within=None):
        buttons = (within or self.window).findChildren(QPushButton)
        self.press(next(b for b in buttons if b.isVisible() and b.text().replace("&", "") == text))

    def _receiver(self):
        popup = QApplication.activePopupWidget()
        return (
            (popup and (popup.focusWidget() or popup)) or QApplication.focusWidget() or self.window
        )

    def key(self, *sequences):
        for sequence in sequences:
            self.gestures += 1
            keys = QKeySequence(sequence)
            for at in range(keys.count()):
                QTest.keyClick(self._receiver(), keys[at].key(), keys[at].keyboardModifiers())

    def choose(self, text):
        """Click an entry of the open menu."""
        menu = QApplication.activePopupWidget()
        (action,) = (action for action in menu.actions() if action.text() == text)
        self.gestures += 1
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())

    def right_click(self, target):
        self.click(target, button=Qt.MouseButton.RightButton)
        at = self.where(target)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, self.canvas.mapToGlobal(at))
        QApplication.sendEvent(self.canvas, event)

    def type(self, text, into=None, then="Return"):
        if into:
            self.press(into)
            into.setFocus()
            into.selectAll()
        for char in text:  # QTest can type only Latin letters
            event = QKeyEvent(QKeyEvent.Type.KeyPress, 0, PLAIN, char)
            QApplication.sendEvent(self._receiver(), event)
        if then:
            self.key(then)

    def answer(self, *responses):
        """Have each function deal with the next dialog when it opens."""
        waiting, seen = list(responses), []
        timer = QTimer(self.window, interval=10)

        def look():
            dialog = QApplication.activeModalWidget()
            if dialog and dialog not in seen and not dialog.inherits("QProgressDialog"):
                seen.append(dialog)
                respond = waiting.pop(0)
                if not waiting:
                    timer.stop()
                QTimer.singleShot(0, lambda: self._respond(dialog, respond))

        timer.timeout.connect(look)
        timer.start()

    def _respond(self, dialog, respond):
        with self.qtbot.waitActive(dialog):
            dialog.activateWindow()
        try:
            respond(dialog)
        except BaseException:
            dialog.reject()  # or a failing test would hang
            raise

    def typing(self, text):
        """A response that types over a dialog's text, and presses Enter."""

        def respond(dialog):
            field = dialog.focusWidget()
            field.selectAll()
            QTest.keyClicks(field, str(text))
            if popup := QApplication.activePopupWidget():
                popup.close()
            QTest.keyClick(field, Qt.Key.Key_Return)

        return respond

    def pressing(self, text):
        return lambda dialog: self.press_button(text, dialog)

    def reads(self, widget):
        self.settle()
        return " ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())

    @property
    def strip(self):
        strip = self.window.results.strip
        return f"{self.reads(strip)} {strip.findChild(QPushButton).text()}".strip()

    @property
    def checks(self):
        return self.reads(self.window.checks)

    def texts(self, *names):
        """Return what is written on an item of the diagram."""
        self.settle()
        id_ = self.item(*names).id
        return [m.text for m in self.canvas.scene.marks if isinstance(m, TextMark) and m.id == id_]
