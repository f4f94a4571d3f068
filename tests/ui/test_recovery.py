"""A real process is killed, and the next start offers its work."""

import subprocess
import sys
import time

import pytest

import semstudio
from semstudio.ui import settings
from semstudio.ui.autosave import abandoned

EDITOR = """
import os, sys, time
from functools import partial
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from semstudio.diagram.edits.variables import set_title
from semstudio.ui.window import Window

application, path = QApplication([]), Path(sys.argv[1])
window = Window()
window.files.open(path)
whole = os.fsync

def hang_while_saving(descriptor):
    if list(path.parent.glob(".*.saving")):
        print("ready", flush=True)
        time.sleep(60)
    whole(descriptor)

def edit():
    window.document.edit("", partial(set_title, id_=1, title=str(time.time())))
    if len(window.document.past) == 100:
        if sys.argv[2] == "mid-save":
            os.fsync = hang_while_saving
            window.files.save()
        print("ready", flush=True)

timer = QTimer(interval=30)
timer.timeout.connect(edit)
timer.start()
application.exec()
"""


@pytest.mark.parametrize("moment", ["mid-edit", "mid-save"])
def test_a_killed_process_loses_only_seconds(launch, tmp_path, moment):
    path = tmp_path / "study.semproj"
    semstudio.save_project(semstudio.open_sample("holzinger_swineford"), path)
    before = path.read_bytes()
    with subprocess.Popen(
        [sys.executable, "-c", EDITOR, path, moment], stdout=subprocess.PIPE
    ) as editor:
        try:
            assert editor.stdout.readline().strip() == b"ready"
            assert list(abandoned()) == []  # A running window's work is not offered.
        finally:
            editor.kill()
    killed = time.time()
    assert path.read_bytes() == before

    user = launch()
    user.answer(user.pressing("Recover"))
    user.window.files.start(None)
    assert killed - float(user.item("x1").title) < 30
    assert "85.306" in user.strip
    assert user.window.isWindowModified()
    user.key("Ctrl+S")
    assert semstudio.open_project(path).diagram == user.diagram
    assert user.window.close()
    assert list((settings.folder() / "recovery").iterdir()) == []
    assert not list(tmp_path.glob(".*.saving"))
