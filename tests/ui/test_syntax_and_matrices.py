from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from semstudio.project.project import Project
from tests.diagram.overlaps import problems
from tests.models import HS
from tests.ui.user import LEFT, PLAIN

SCRIPT = f"""library(lavaan)  # Holzinger's data
model <- '
  {HS}
'
fit <- cfa(model, data = HolzingerSwineford1939, std.lv = TRUE, estimator = "MLR")
"""


def test_syntax_and_diagram_follow_each_other_and_the_layout_stays(user, qtbot):
    editor, before = user.window.results.syntax.editor, user.diagram
    user.key(user.window.bars.records["tab_syntax"].keys[0])
    assert editor.toPlainText().splitlines()[1:] == HS.splitlines()
    user.key("Ctrl+End")
    user.type("speed ~ age", then="Tab")  # takes the completion
    user.type(" # a control", then=None)
    qtbot.waitUntil(lambda: "ageyr" in user.diagram.named)
    assert all(user.diagram.variable[v.id].centre == v.centre for v in before.variables)
    assert editor.toPlainText().endswith("speed ~ ageyr # a control")
    assert not [line for line in problems(user.diagram) if "overlaps" in line]

    user.settle().click("x9")
    user.key("Del")
    assert "speed =~ x7 + x8\n" in editor.toPlainText()
    user.key("Ctrl+Z")
    assert editor.toPlainText().endswith("# a control")
    user.key("Ctrl+Z")
    assert user.diagram == before


def test_an_error_is_shown_at_its_line_and_changes_nothing(user, qtbot):
    tab, before = user.window.results.syntax, user.diagram
    user.window.results.open_tab("syntax")
    user.key("Ctrl+End")
    user.type("x1 ～～ x2", then=None)
    qtbot.waitUntil(tab.text.problem.isVisible)
    assert "line 5" in tab.text.problem.text()
    assert tab.editor.extraSelections()[0].cursor.selectedText() == "x1 ～～ x2"
    assert user.diagram == before
    assert "Typed text is not in force" in user.checks
    user.settle().click("x9")
    user.key("Del")
    assert "x1 ～～ x2" in user.document.project.model.syntax_draft  # so it is saved, too
    user.press_button("Discard")
    assert tab.editor.toPlainText().endswith("speed =~ x7 + x8\n")


def test_undoing_the_typing_undoes_it_in_the_model(user, qtbot):
    user.window.results.open_tab("syntax")
    user.key("Ctrl+End")
    user.type("x1 ~~ x9", then=None)
    qtbot.waitUntil(lambda: "χ²(23)" in user.strip)
    user.key("Ctrl+Z")
    qtbot.waitUntil(lambda: "χ²(24)" in user.strip)


def test_a_pasted_script_is_drawn_with_the_options_of_its_call(launch, user):
    QApplication.clipboard().setText(SCRIPT)
    for in_tab in (False, True):
        fresh = launch(Project(data=user.document.project.data))
        if in_tab:
            fresh.window.results.open_tab("syntax")
        fresh.key("Ctrl+V")
        assert "85.306" in fresh.strip
        assert fresh.item("visual").variance.value == 1
        assert "estimator" in fresh.canvas.toast.message.text()
        assert problems(fresh.diagram) == []


def test_matrices_show_pattern_and_estimates_and_follow_the_selection(user):
    tab = user.window.results.matrices
    user.window.results.open_tab("matrices")
    user.press_button("Λ")
    cells = tab.view.cells
    assert [cells.index(row, 0).data() for row in range(4)] == ["1", "*", "*", "0"]
    user.press_button("Estimates", tab)
    assert cells.index(1, 0).data() == "0.554"
    QTest.mouseClick(
        tab.view.viewport(), LEFT, PLAIN, tab.view.visualRect(cells.index(1, 0)).center()
    )
    assert user.document.selection == {user.item("visual", "x2").id}
    user.click(("speed", "x9"))
    assert cells.cell(cells.index(8, 2)).ids == cells.marked
