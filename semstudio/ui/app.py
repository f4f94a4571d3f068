"""Starts the application."""

import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from semstudio import __version__
from semstudio.errors.language import tr
from semstudio.ui import settings, theme
from semstudio.ui.window import Window


def run(file: Path | None) -> int:
    # A busy Python thread would otherwise hold up each Qt call of a frame for 5 ms.
    sys.setswitchinterval(0.0002)
    application = QApplication(sys.argv[:1])
    application.setApplicationName("SEM Studio")
    application.setApplicationVersion(__version__)
    theme.apply()
    application.styleHints().colorSchemeChanged.connect(lambda: Window.apply_theme())
    sys.excepthook = report_fault
    window = Window(furnished=False)

    def go_on() -> None:
        window.furnish()
        window.files.start(file)

    window.first_painted.connect(lambda: QTimer.singleShot(0, window, go_on))
    window.show()
    return application.exec()


def report_fault(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """Log a fault of ours, and say so in a sentence. The document is immutable, so it is whole."""
    if issubclass(kind, KeyboardInterrupt):
        QApplication.quit()
        return
    import logging.handlers

    log = settings.folder() / "faults.log"
    logger = logging.getLogger("semstudio")
    if not logger.handlers:
        logger.addHandler(
            logging.handlers.RotatingFileHandler(
                log, maxBytes=1 << 20, backupCount=1, encoding="utf-8"
            )
        )
    logger.error("SEM Studio %s", __version__, exc_info=(kind, error, trace))
    message = tr(
        "That step failed through a fault in SEM Studio, logged in {file}; your work is unchanged."
    )
    active = QApplication.activeWindow()
    for window in [active] if isinstance(active, Window) else Window.open_windows[-1:]:
        window.canvas.cancel()
        window.document.say(message.format(file=log))
