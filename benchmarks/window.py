"""Times the real window: `xvfb-run -a -s "-screen 0 1440x900x24" python benchmarks/window.py`."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from studies import study

import semstudio
from semstudio.data.dataset import Dataset
from semstudio.diagram.convert import from_table
from semstudio.diagram.layout.tidy import tidy
from semstudio.diagram.view import Suggesting
from semstudio.model.defaults import read_syntax
from semstudio.project.project import Model, Project
from semstudio.ui import theme
from semstudio.ui.window import Window

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier

# Each start ends at its first paint.
AT_PAINT = """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
def painted(*_): QTimer.singleShot(0, lambda: os._exit(0))
"""
BARE = """
class Bare(QMainWindow): paintEvent = painted
application = QApplication([]); window = Bare(); window.resize(1440, 900); window.show()
application.exec()
"""
OURS = """
from semstudio.cli.main import main
from semstudio.ui.window import Window
{}
main([])
"""


def start_up(code):
    times = []
    for _ in range(7):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", AT_PAINT + code], check=True)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def settle(window):
    while window.live.busy:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()  # paints
    QApplication.sendPostedEvents()


def load(window, factors, items):
    syntax, data = study(factors, items, 1000)
    model = Model("Study", tidy(from_table(read_syntax(syntax))))
    window.document.load(Project((model,), data=Dataset(data)))
    settle(window)
    QTest.qWait(200)


def edits(window):
    """From the key that deletes a loading's box, or undoes that, to the new numbers painted."""
    for box in [v for v in window.document.diagram.variables if not v.latent][1::3]:
        window.document.select([box.id])
        QApplication.processEvents()
        for key in (
            (Qt.Key.Key_Delete, PLAIN),
            (Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier),
        ):
            before, start = window.live.result, time.perf_counter()
            QTest.keyClick(window.canvas, *key)
            settle(window)
            assert window.live.result is not before
            yield 1000 * (time.perf_counter() - start)


def frames(window):
    """From each mouse move to its frame, while a factor is dragged with its indicators."""
    canvas = window.canvas
    at = canvas.viewport.to_pixel(window.document.diagram.named["F5"].centre).toPoint()
    QTest.mousePress(canvas, LEFT, PLAIN, at)
    for step in range(100):
        start = time.perf_counter()
        QTest.mouseMove(canvas, at + QPoint(6 + 2 * step, step))
        QApplication.processEvents()
        assert canvas.scene.preview
        yield 1000 * (time.perf_counter() - start)
    QTest.mouseRelease(canvas, LEFT, PLAIN, at)


def big_table(window):
    """Sort, filter and copy every modification index under Amos's convention."""
    document, tab = window.document, window.results.suggestions
    document.commit("", document.project.with_convention("amos"))
    document.look(suggesting=Suggesting(threshold=0))
    window.results.open_tab("suggestions")
    while window.live.busy or tab.busy:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    table = tab.table
    print(f"a table of {table.rows.rowCount():,} rows:", end="")
    for name, job in (
        ("sort", lambda: table.sortByColumn(3, Qt.SortOrder.AscendingOrder)),
        ("copy", lambda: QTest.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)),
        ("filter", lambda: window.results.filter.setText("q1")),
    ):
        start = time.perf_counter()
        job()
        QApplication.processEvents()
        print(f" {name} {1000 * (time.perf_counter() - start):.0f} ms", end="")
    print()
    QApplication.clipboard().clear()


def report(what, times):
    times = sorted(times)
    high = times[int(0.95 * len(times)) - 1]
    print(f"{what}: median {statistics.median(times):.1f} ms, 95th percentile {high:.1f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["SEMSTUDIO_HOME"] = home
        compileall.compile_dir(Path(semstudio.__file__).parent, quiet=1)  # as an installation does
        bare, ours = start_up(BARE), start_up(OURS.format("Window.paintEvent = painted"))
        ready = start_up(OURS.format("import semstudio.ui.files as f; f.Files.start = painted"))
        print(f"start: {ours:.0f} ms, a bare window {bare:.0f} ms, {ours / bare:.1f} times")
        print(f"menus and panels ready: {ready:.0f} ms")
        sys.setswitchinterval(0.0002)
        application = QApplication([])
        theme.apply()
        window = Window()
        window.show()
        window.activateWindow()
        QTest.qWaitForWindowActive(window)
        for size in ((6, 5), (12, 10)):
            load(window, *size)
            report(f"edit to new numbers, {size[0] * size[1]} indicators", edits(window))
        report("frame of a drag, 120 indicators", frames(window))
        big_table(window)
        window.document.load(Project())
        window.close()
