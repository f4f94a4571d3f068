"""The editor's conveniences, by mouse and keyboard."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

import semstudio
from semstudio.data.dataset import Dataset
from semstudio.diagram.layout.indicators import side_of
from semstudio.project.project import Project
from semstudio.render.marks import ArrowMark, ShapeMark, TextMark
from semstudio.ui import theme
from semstudio.ui.app import report_fault
from tests.diagram.overlaps import problems
from tests.ui.user import LEFT, PLAIN, SHIFT

STEMS = ["quality", "price", "image", "trust", "만족", "loyalty"]


def survey():
    rng = np.random.default_rng(0)
    factors = rng.standard_normal((500, 6)) + 0.7 * rng.standard_normal((500, 1))
    items = {
        f"{s}{n}": factors[:, k] + rng.standard_normal(500)
        for k, s in enumerate(STEMS)
        for n in range(1, 5)
    }
    return pd.DataFrame(
        items | {"age": rng.normal(40, 9, 500), "sex": rng.integers(0, 2, 500) * 1.0}
    )


def marks_of(user, *names, kind=ArrowMark):
    id_ = user.settle().item(*names).id
    return [mark for mark in user.canvas.scene.marks if mark.id == id_ and isinstance(mark, kind)]


def test_a_six_factor_structural_model_takes_under_25_gestures(launch, tmp_path):
    data = survey()
    data.to_csv(tmp_path / "survey.csv", index=False)
    user = launch()
    user.answer(user.typing(tmp_path / "survey.csv"), user.pressing("Open"))
    user.press(user.window.start_page.open_data)
    user.settle().drag_columns("quality1", "loyalty4", (450, 280))
    user.key("Return")  # "A factor for each stem"

    def give_roles(dialog):
        for name in ("trust", "만족"):
            user.press(dialog.roles[user.item(name).id].buttons[1])
        user.press(dialog.ok)

    user.answer(give_roles)
    user.right_click((10, 10))
    user.choose("Make structural model…")
    user.settle()
    assert user.gestures + 1 == 12 < 25  # and one for choosing the file

    syntax = "\n".join(f"{s} =~ {s}1 + {s}2 + {s}3 + {s}4" for s in STEMS)
    syntax += (
        "\ntrust + 만족 + loyalty ~ quality + price + image\nloyalty ~ trust + 만족\ntrust ~~ 만족"
    )
    assert (
        user.window.live.result.table.canonical() == semstudio.fit(syntax, data).table.canonical()
    )
    assert problems(user.diagram) == []
    cfa, structural = map(user.window.live.result_of, user.document.project.models)
    assert cfa.fit_measures["chisq"] == pytest.approx(structural.fit_measures["chisq"])

    user.choose_columns("age", "sex")
    user.key("M, C")
    syntax += "\ntrust + 만족 + loyalty ~ age + sex\nage + sex ~~ quality + price + image"
    assert (
        user.settle().window.live.result.table.canonical()
        == semstudio.fit(syntax, data).table.canonical()
    )


def test_handles_connect_and_resize_without_a_change_of_tool(user):
    def corner(name):
        shape = user.canvas.figure.geometry.shapes[user.item(name).id]
        return user.pixel((shape.x + shape.width / 2, shape.y - shape.height / 2))

    for source, offset, target in (("visual", QPoint(1, 7), "x9"), ("x7", QPoint(-14, -9), "x8")):
        QTest.mouseMove(user.canvas, user.where(source))
        user.drag(corner(source) + offset, target)
    assert user.item("visual", "x9").kind == "loading"
    assert user.item("x7", "x8") in user.diagram.covariances
    user.click("x1")
    grip = 2 * user.where("x1") - corner("x1")
    grip.setX(corner("x1").x())
    user.drag(grip, grip + QPoint(20, 0))
    assert user.item("x1").size[0] > 90


def test_bends_labels_and_error_terms_are_dragged_and_saved(user, tmp_path):
    figure, link = user.canvas.figure, user.item("visual", "textual")
    label = user.pixel(figure.boxes[link.id, "link"].centre)
    user.drag(label, label + QPoint(-30, 0))
    assert (
        user.pixel(user.canvas.figure.boxes[link.id, "link"].centre) - label - QPoint(-30, 0)
    ).manhattanLength() < 3
    user.drag(("speed", "x8"), user.where(("speed", "x8")) + QPoint(0, 20))
    user.drag(
        user.pixel(figure.geometry.errors[user.item("x1").id].centre),
        user.where("x1") - QPoint(0, 45),
    )
    assert user.item("speed", "x8").bend
    assert user.item("x1").error_offset[0] == 0
    semstudio.save_project(user.document.project, tmp_path / "p")
    assert semstudio.open_project(tmp_path / "p").diagram == user.diagram


def test_indicators_turn_and_change_places_with_the_same_model(user):
    result = user.window.live.result.table.canonical()
    places = [user.item(name).centre for name in ("x1", "x2", "x3")]
    user.drag("x3", "x1")
    assert [user.item(name).centre for name in ("x3", "x1", "x2")] == places
    user.key("Alt+Down", "R")
    assert side_of(user.diagram, user.item("visual").id) == "top"
    assert user.item("x1").x < user.item("x3").x < user.item("x2").x
    assert user.settle().window.live.result.table.canonical() == result


def test_guides_nudges_alignment_and_spacing(user):
    before = user.diagram
    user.drag("textual", user.where("textual") + QPoint(5, 30))
    assert user.item("textual").x == user.item("visual").x  # pulled back into line
    user.key("Right", "Right", "Shift+Right")
    assert user.item("x4").x == user.item("x1").x + 28
    assert len(user.document.past) == 2  # the nudges are one step
    user.key("Ctrl+A", "A, C", "A, V")
    assert user.diagram == before


def test_a_factor_is_copied_to_another_window_and_duplicated(user, launch):
    user.click("textual")
    user.key("Ctrl+C", "Ctrl+D")
    assert [v.name for v in user.diagram.indicators(user.item("textual_2").id)] == [
        "x4_2",
        "x5_2",
        "x6_2",
    ]
    assert not [line for line in problems(user.diagram) if "overlaps" in line]
    other = launch(Project(data=user.document.project.data))
    other.key("Ctrl+V")
    assert set(other.diagram.named) == {"textual", "x4", "x5", "x6"}
    assert "χ²(0)" in other.strip


def test_the_context_menu_rescales_covaries_and_reverses(user):
    user.right_click("x2")
    user.choose("Make this the marker")
    assert [user.item("visual", x).parameter.value for x in ("x1", "x2")] == [None, 1]
    user.settle().right_click("speed")
    user.choose("Scale by variance")
    assert (user.item("speed").variance.value, user.item("speed", "x7").parameter.value) == (
        1,
        None,
    )
    assert "85.306" in user.strip
    user.click("x7")
    user.click("x8", SHIFT)
    user.key("Shift+C", "P")
    user.drag("visual", "textual")
    user.key("Shift+R")
    assert user.item("x7", "x8")
    assert user.item("textual", "visual").kind == "regression"


def test_a_single_indicator_gets_the_reliability_that_was_typed(user):
    user.click("x8")
    user.click("x9", SHIFT)
    user.key("Del")
    assert "speed has a single indicator" in user.checks
    user.answer(user.typing(".8"))
    user.press_button("Fix it from a reliability…")
    assert user.settle().window.live.result.explained["x7", 0] == pytest.approx(0.8, abs=1e-5)


def test_views_change_the_figure_and_are_undone(user):
    plain = user.canvas.scene.marks
    user.key("2", "W, T", "W, 3")
    assert user.texts("visual", "x2") == ["0.554\n(0.100)"]  # lavaan's
    user.key("3", "W, I", "W, P")
    assert user.texts("visual", "textual") == [".459\n[.334, .584]"]
    user.key("W, W", "W, E", "F, J")
    assert marks_of(user, "textual", "x5")[0].width > marks_of(user, "visual", "x2")[0].width
    assert [(m.part, m.colour) for m in marks_of(user, "x1", kind=ShapeMark)] == [
        ("body", "#000000")
    ]
    user.key("W, S")
    assert set(user.canvas.figure.diagram.named) == {"visual", "textual", "speed"}
    assert "85.306" in user.strip
    user.key(*["Ctrl+Z"] * 8)
    assert user.canvas.scene.marks == plain


def test_a_path_that_is_not_significant_is_dashed(user):
    user.key("P")
    user.drag("visual", "speed")
    user.drag("textual", "speed")
    user.key("W, D")
    assert [marks_of(user, name, "speed")[0].dashed for name in ("visual", "textual")] == [
        False,
        True,
    ]


def test_a_caption_follows_the_fit(user):
    def caption():
        id_ = user.settle().diagram.captions[0].id
        return next(
            m.text for m in user.canvas.scene.marks if isinstance(m, TextMark) and m.id == id_
        )

    user.key("Shift+T")
    assert caption() == "χ²(24) = 85.306, p < .001, CFI = .931, RMSEA = .092, SRMR = .065"
    user.key("Return")
    user.type(r"\df df, \unknown", then=None)
    user.click("x9")
    user.key("Del")
    assert caption() == r"17 df, \unknown"


def test_an_item_gets_its_own_colour(user):
    def choose(dialog):
        QTest.keyClicks(dialog.fill, "Green")
        user.press(dialog.ok)

    user.click("speed")
    user.answer(choose)
    user.key("Ctrl+Shift+F")
    assert marks_of(user, "speed", kind=ShapeMark)[0].fill == "#dcf2e3"


def test_means_are_shown_and_constrained(user, hs):
    user.key("M, M", "2")
    assert f"Int {hs.x1.mean():.2f}" in user.texts("x1")
    user.click("x1")
    user.click("x2", SHIFT)
    user.type("m", into=user.window.inspector.mean.label)
    assert "χ²(25)" in user.strip
    user.key("Ctrl+Z")  # with the focus still in the field
    assert "χ²(24)" in user.strip


def test_a_template_is_built_from_the_chosen_columns(user, qtbot):
    def choose(dialog):
        kinds = dialog.kinds
        QTest.mouseClick(
            kinds.viewport(), LEFT, PLAIN, kinds.visualItemRect(kinds.item(5)).center()
        )
        qtbot.waitUntil(dialog.ok.isEnabled)
        user.press(dialog.ok)

    user.choose_columns("x4", "x7")
    user.answer(choose)
    user.key("Ctrl+T")
    assert [model.name for model in user.document.project.models] == [
        "Three factors",
        "Linear growth",
    ]
    assert [user.item("Slope", f"x{n}").parameter.value for n in range(4, 8)] == [0, 1, 2, 3]
    assert "χ²(5)" in user.strip
    user.key("Ctrl+PgUp")
    assert "85.306" in user.strip


def test_a_likely_code_is_declared_missing_in_one_click(launch, hs):
    hs.loc[:2, "x4"] = 99
    user = launch(Project(semstudio.open_sample("holzinger_swineford").models, data=Dataset(hs)))
    user.press_button("Declare it missing")
    assert "FIML · 301 of 301" in user.strip


def test_every_command_has_its_own_shortcut_and_the_palette_finds_it(user):
    records = user.window.bars.records.values()
    keys = [QKeySequence(key) for record in records for key in record.keys]
    assert all(record.keys for record in records)
    assert not [
        (a, b)
        for a in keys
        for b in keys
        if a is not b and a.matches(b) != QKeySequence.SequenceMatch.NoMatch
    ]
    user.key("Ctrl+K")
    user.type("slid")
    assert user.document.project.view.style == "slides"


def test_a_tooltip_gives_the_estimate(user):
    at = user.where(("visual", "x2"))
    QApplication.sendEvent(
        user.canvas, QHelpEvent(QEvent.Type.ToolTip, at, user.canvas.mapToGlobal(at))
    )
    assert "visual → x2: 0.554 (SE 0.100, p &lt; .001)" in QToolTip.text()


def test_the_dark_interface_leaves_exports_white(user):
    user.key("G, D")
    assert user.canvas.grab().toImage().pixelColor(2, 2).name() == theme.DARK.paper
    assert user.window.files.current_figure().style.paper == "#ffffff"
    user.key("G, L")


def test_a_fault_is_logged_and_said_and_loses_nothing(user, tmp_path):
    user.click("x9")
    user.key("Del")
    edited = user.document.project
    report_fault(ZeroDivisionError, ZeroDivisionError("oops"), None)
    assert "your work is unchanged" in user.canvas.toast.message.text()
    assert "oops" in (tmp_path / "home" / "faults.log").read_text()
    assert user.document.project is edited
