"""Remakes the manual's pictures from the real window: `python docs/screenshots.py`."""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from semstudio.ui import theme
from semstudio.ui.window import Window

with tempfile.TemporaryDirectory() as home:
    os.environ["SEMSTUDIO_HOME"] = home
    application = QApplication([])
    theme.apply()
    window = Window()
    window.resize(1440, 900)
    window.show()
    window.files.open_sample("political_democracy")
    diagram = window.document.diagram
    window.document.select(
        [diagram.path_between(*(diagram.named[n].id for n in ("dem60", "dem65"))).id]
    )
    while window.live.busy:
        QTest.qWait(50)
    QTest.qWait(300)
    window.grab().save(str(Path(__file__).with_name("images") / "window.png"))
    window.close()
