from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.ui.user import LEFT, PLAIN, SHIFT


def selected_names(user):
    return {v.name for v in user.diagram.variables if v.id in user.document.selection}


def test_a_path_replaces_a_covariance_says_so_and_is_undone(user):
    before = user.diagram
    user.key("F5")
    user.drag("visual", "textual")
    assert len(user.diagram.covariances) == 1
    assert user.item("textual").id in user.canvas.figure.geometry.errors
    assert any(text.startswith("R²") for text in user.texts("textual"))
    assert "textual ↔ speed" in user.canvas.toast.message.text()
    after = user.diagram
    user.press(user.canvas.toast.undo)
    assert user.diagram == before
    assert not user.window.isWindowModified()
    user.key("Ctrl+Y")
    assert user.diagram == after


def test_a_covariance_between_errors_lowers_chi_square_as_in_lavaan(user):
    user.key("C")
    errors = user.canvas.figure.geometry.errors
    user.drag(*(user.pixel(errors[user.item(name).id][:2]) for name in ("x7", "x8")))
    assert "χ²(23) 53.272" in user.strip


def test_a_move_takes_the_indicators_along_and_refits_nothing(user):
    result, x1, x4 = user.window.live.result, user.item("x1"), user.item("x4")
    user.drag("visual", user.where("visual") + QPoint(80, 0))
    assert (user.item("x1").x > x1.x, user.item("x4")) == (True, x4)
    assert not user.window.live.stale
    assert user.window.live.result is result


def test_escape_cancels_a_drag(user):
    before = user.diagram
    user.drag("visual", (700, 300), midway=lambda: user.key("Esc"))
    assert (user.diagram, user.document.past) == (before, [])


def test_a_rubber_band_selects_and_shift_adds(user):
    user.drag(user.where("x1") - QPoint(150, 25), user.where("x3"))
    user.click("x9", SHIFT)
    assert selected_names(user) == {"x1", "x2", "x3", "x9"}


def test_columns_become_indicators_or_loose_boxes(user):
    user.drag_columns("x9", None, "visual")
    assert "χ²(23) 52.382" in user.strip  # lavaan's
    user.drag_columns("sex", "ageyr", (780, 300))
    user.key("Down", "Return")
    assert selected_names(user) == {"sex", "ageyr"}
    assert "No arrow touches sex and ageyr" in user.checks


def test_the_search_narrows_the_list_by_name_or_label(user):
    user.key("Ctrl+F")
    user.type("speeded")
    assert user.window.variables.list.chosen() == ["x7", "x8", "x9"]


def test_the_inspector_frees_fixes_and_labels(user):
    editor = user.window.inspector.parameter
    user.click(("visual", "x1"))
    user.press_button("Free")
    assert "visual has no scale" in user.checks
    assert user.strip.startswith("Not fitted")
    user.press_button("Fixed")
    user.type("0,5")
    assert user.item("visual", "x1").parameter.value == 0.5
    assert "85.306" in user.strip

    user.click(("visual", "x2"))
    user.click(("visual", "x3"), SHIFT)
    user.type("a", into=editor.label)
    assert "χ²(25)" in user.strip
    user.press(user.window.bars.numbers.buttons[1])
    assert user.texts("visual", "x2") == user.texts("visual", "x3")
    assert user.texts("visual", "x2")[0].endswith("(a)")


def test_a_repair_is_one_click(user):
    user.click(("visual", "x1"))
    user.press_button("Free")
    user.click((20, 20))
    assert user.settle().canvas.figure.tints.keys() == {user.item("visual").id}
    user.press_button("Fix the variance at 1")
    assert "85.306" in user.strip


def test_the_table_and_the_selection_follow_each_other(user):
    table = user.window.results.estimates.table
    user.click(("speed", "x8"))
    assert [table.rows.sheet.text(row, 0) for row in table.selected_rows()] == ["speed → x8"]
    user.key("2")
    assert user.texts("speed", "x8") == ["1.18"]
    table.scrollToTop()
    QTest.mouseClick(
        table.viewport(), LEFT, PLAIN, table.visualRect(table.rows.index(1, 0)).center()
    )
    assert user.document.selection == {user.item("visual", "x2").id}
    QTest.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().splitlines()[1].startswith("visual → x2\t0.554\t0.100")


def test_zoom_keeps_the_point_under_the_mouse_and_a_middle_drag_pans(user):
    at, zoom = user.where("x5"), user.canvas.viewport.zoom
    turn = QWheelEvent(
        QPointF(at), QPointF(), QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.ControlModifier, Qt.ScrollPhase.NoScrollPhase, False,
    )  # fmt: skip
    QApplication.sendEvent(user.canvas, turn)
    assert user.canvas.viewport.zoom > zoom
    assert (user.where("x5") - at).manhattanLength() <= 1
    user.drag((20, 20), (120, 20), button=Qt.MouseButton.MiddleButton)
    assert (user.where("x5") - at - QPoint(100, 0)).manhattanLength() <= 1
    user.key("Ctrl+0")
    assert user.where("x5") == at
