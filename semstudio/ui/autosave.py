"""Keeps unsaved work on the disk, in a folder that the window holds a lock on."""

import shutil
import uuid
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from semstudio.errors.language import tr
from semstudio.project.recovery import STATE, Keeper
from semstudio.ui import settings
from semstudio.ui.document import Document

DELAY_MS = 2000


def _lock(folder: Path) -> QLockFile:
    lock = QLockFile(f"{folder}.lock")
    lock.setStaleLockTime(0)  # A lock is stale when its process is gone, however long it is held.
    return lock


def abandoned() -> Iterator[tuple[Path, QLockFile]]:
    """Yield the folders of windows that never closed, each locked so that nobody else offers it."""
    for folder in sorted((settings.folder() / "recovery").glob("*/")):
        if (lock := _lock(folder)).tryLock(0):
            if (folder / STATE).exists():
                yield folder, lock
            else:
                discard(folder, lock)


def discard(folder: Path, lock: QLockFile) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    lock.unlock()


class Autosave(QObject):
    _failed = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document, self._pool = document, ThreadPoolExecutor(1)
        self._keeper = Keeper(settings.folder() / "recovery" / uuid.uuid4().hex)
        self._lock = _lock(self._keeper.folder)
        self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._keep)
        self._failed.connect(self._warn)
        document.changed.connect(self._changed)

    def adopt(self, folder: Path, lock: QLockFile) -> None:
        """Go on in a recovered folder, so that the work is on the disk at every moment."""
        discard(self._keeper.folder, self._lock)
        self._keeper, self._lock = Keeper(folder), lock

    def _changed(self) -> None:
        if not self._document.modified:
            self._timer.stop()
            self._pool.submit(self._keeper.forget)
        elif not self._timer.isActive():  # Not restarted, or steady editing would put it off.
            self._timer.start()

    def _keep(self) -> None:
        document, keeper = self._document, self._keeper
        try:
            if not self._lock.isLocked():
                keeper.folder.parent.mkdir(mode=0o700, exist_ok=True)
                self._lock.tryLock(0)
            keeper.folder.mkdir(exist_ok=True)
        except OSError as error:
            self._warn(str(error))
            return
        title = document.title or tr("Untitled")
        self._pool.submit(keeper.keep, document.project, title, document.path).add_done_callback(
            self._done
        )

    def _done(self, future: Future[None]) -> None:
        if not future.cancelled() and (error := future.exception()):
            self._failed.emit(str(error))

    def _warn(self, reason: str) -> None:
        if not self._warned:
            self._warned = True
            self._document.say(
                tr("Autosave is not working, so save your work. {reason}").format(reason=reason)
            )

    def close(self) -> None:
        self._document.changed.disconnect(self._changed)
        self._timer.stop()
        self._pool.shutdown(cancel_futures=True)
        discard(self._keeper.folder, self._lock)
