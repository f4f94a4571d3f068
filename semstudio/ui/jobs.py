"""Work off the window's thread. Jobs take frozen values, and know nothing of Qt."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QProgressDialog, QWidget

from semstudio.errors.cancel import PROGRESS, STOP, Cancelled
from semstudio.errors.language import tr
from semstudio.ui.widgets.basics import label

T = TypeVar("T")


def _run(job: Callable[[], T], stop: Event, report: Callable[[float], object]) -> T:
    STOP.set(stop)
    PROGRESS.set(report)
    if stop.is_set():
        raise Cancelled
    return job()


class Latest(QObject):
    """Runs one job at a time. A new one stops the old, and a late answer is dropped."""

    answered = Signal(object)
    failed = Signal()
    progressed = Signal(float)
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1)
        self._stop = Event()
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def ask(self, job: Callable[[], object], patience: float = 0.0) -> None:
        """An answer that comes within `patience` seconds is delivered before this returns."""
        self.cancel()
        stop = self._stop = Event()
        future = self._pool.submit(
            _run, job, stop, lambda done: None if stop.is_set() else self.progressed.emit(done)
        )
        if patience and wait([future], patience).done:
            self._deliver(future, stop)
        else:
            future.add_done_callback(
                lambda done: None if stop.is_set() else self._finished.emit(done, stop)
            )

    def cancel(self) -> None:
        self._stop.set()

    def close(self) -> None:
        self.cancel()
        self._pool.shutdown(wait=False)

    def _deliver(self, future: Future[Any], stop: Event) -> None:
        if stop.is_set():
            return
        if future.exception():
            self.failed.emit()
        self.answered.emit(future.result())  # A fault is raised here, for the application's hook.


def wait_for(parent: QWidget, text: str, job: Callable[[], T]) -> T:
    """Return the job's answer. A long one shows progress, whose Cancel raises Cancelled."""
    stop, pool = Event(), ThreadPoolExecutor(1)
    latest: deque[float] = deque(maxlen=1)
    future = pool.submit(_run, job, stop, latest.append)
    pool.shutdown(wait=False)
    for _ in range(15):  # A dialog that only flashes is worse than none.
        if wait([future], timeout=0.03).done:
            return future.result()
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    dialog = QProgressDialog(text, tr("Cancel"), 0, 0, parent)
    dialog.setWindowTitle("SEM Studio")
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.setLabel(label(text))
    dialog.setBar(bar := QProgressBar(textVisible=False, maximum=0))
    dialog.setMinimumWidth(360)

    def follow() -> None:
        if future.done():
            dialog.accept()
        elif latest:  # The dialog's own setValue would run the event loop, and so this, again.
            bar.setMaximum(100)
            bar.setValue(max(bar.value(), round(100 * latest[0])))

    timer = QTimer(dialog, interval=30)
    timer.timeout.connect(follow)
    timer.start()
    dialog.exec()
    timer.stop()
    dialog.deleteLater()
    if not future.done():
        stop.set()
        raise Cancelled
    return future.result()
