"""From a data file to a fitted, saved diagram. The expected figures are lavaan's."""

import pandas as pd
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from semstudio import open_project
from tests.ui.user import LEFT, PLAIN


def drop_file(user, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(
            user.window, kind(QPointF(9, 9), Qt.DropAction.CopyAction, mime, LEFT, PLAIN)
        )


def test_holzinger_swineford_is_drawn_fitted_saved_and_reopened(launch, hs, tmp_path):
    hs.to_csv(tmp_path / "pupils.csv", index=False)
    user = launch()
    user.answer(user.typing(tmp_path / "pupils.csv"), user.pressing("Open"))
    user.press(user.window.start_page.open_data)
    for k, name in enumerate(["visual", "textual", "speed"]):
        user.settle().drag_columns(f"x{3 * k + 1}", f"x{3 * k + 3}", (480, 100 + 180 * k))
        user.key("Return")  # "New factor"
        user.type(name)
    strip = "χ²(24) 85.306 p < .001 CFI .931 TLI .896 RMSEA .092 [.071, .114] SRMR .065"
    assert user.strip == strip + " ML as in lavaan · 301 of 301 cases"
    assert user.texts("visual", "textual") == [".46***"]

    user.answer(user.typing(tmp_path / "study"))
    user.key("Ctrl+S")
    diagram, strip = user.diagram, user.strip
    assert user.window.close()
    (tmp_path / "pupils.csv").unlink()

    user = launch()
    user.press_button("study.semproj")  # among the recent files
    assert (user.diagram, user.strip) == (diagram, strip)
    assert user.texts("visual", "x1") == [".77"]
    assert user.window.windowTitle().startswith("study")


def test_a_model_is_drawn_before_its_data_arrive(launch, qtbot, hs, tmp_path):
    user = launch()
    user.press_button("Draw without data")
    user.key("L")
    user.click((600, 200))
    user.type("시각")
    user.key("O")
    for at, name in enumerate(["x1", "x2", "third"]):
        user.click((300, 120 + 80 * at))
        user.type(name)
    assert "Nothing measures 시각" in user.checks
    user.key("P")
    for name in ("x1", "x2", "third"):
        user.drag("시각", name)
    assert "Identified, 0 degrees of freedom" in user.checks
    assert user.texts("시각", "x1") == ["1"]

    hs.loc[:4, "x3"] = None
    hs.to_excel(tmp_path / "자료 1.xlsx", index=False)
    user.answer(user.pressing("Open"))
    drop_file(user, tmp_path / "자료 1.xlsx")
    qtbot.waitUntil(lambda: bool(user.document.columns))
    assert "No column for third" in user.checks
    assert user.canvas.figure.dashed == {user.item("third").id}
    user.drag_columns("x3", None, "third")
    assert "FIML · 301 of 301 cases" in user.strip
    assert "x3 (5)" in user.checks


def test_a_workbook_and_a_matrix_ask_what_they_leave_open(launch, qtbot, hs, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        hs.filter(regex="^x").cov().to_excel(book, sheet_name="Matrix")
        hs.to_excel(book, sheet_name="Cases", index=False)
    user = launch()
    user.answer(user.typing(120))
    drop_file(user, tmp_path / "book.xlsx")
    qtbot.waitUntil(lambda: bool(user.document.columns), timeout=20_000)
    assert user.window.variables.cases.text() == "120 cases"


def test_a_bad_file_is_explained_and_nothing_is_lost(user, tmp_path):
    (tmp_path / "cut.sav").write_bytes(b"$FL2")
    before, said = user.document.project, []
    user.answer(
        user.typing(tmp_path / "cut.sav"), lambda box: (said.append(box.text()), box.accept())
    )
    user.key("Ctrl+Shift+O")
    assert "cut.sav" in said[0]
    assert user.document.project == before


def test_unsaved_work_is_asked_about(user, tmp_path):
    user.double_click("speed")
    user.type("tempo", then=None)  # still being typed
    user.answer(user.pressing("Cancel"))
    assert not user.window.close()
    user.answer(user.pressing("Save"), user.typing(tmp_path / "draft v1.2"))
    assert user.window.close()
    assert "tempo" in open_project(tmp_path / "draft v1.2.semproj").diagram.named


def test_an_export_never_has_an_older_models_numbers(user):
    user.window.live.patience = 0  # as with a model that takes its time
    user.click("x9")
    user.key("Del")
    assert user.window.live.stale
    assert user.canvas.figure.overlay.stale
    exported = user.window.files.current_figure().overlay
    assert exported == user.settle().canvas.figure.overlay
