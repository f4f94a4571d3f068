"""Suggestions, the result tabs and several models, by mouse and keyboard."""

import json
from pathlib import Path

import pandas as pd
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import semstudio
from semstudio.data.dataset import Dataset
from semstudio.project.project import Model, Project
from semstudio.render.marks import TextMark
from tests.engine.test_lavaan import data_of
from tests.models import drawn
from tests.ui.user import LEFT, PLAIN


def case(name):
    found = json.loads(
        (Path(__file__).parents[1] / "engine" / "lavaan" / f"{name}.json").read_text()
    )
    model = Model("Model", drawn("\n".join(found["model"]), laid_out=True))
    return Project((model,), data=Dataset(data_of(found)))


def ghosts(user):
    """Return where each dashed arrow's label stands, by the names at its ends."""
    links, names = (
        {g.link.id: g.link for g in user.settle().canvas.hints.ghosts},
        user.diagram.variable,
    )
    labels = (m for m in user.canvas.scene.marks if m.id < 0 and isinstance(m, TextMark))
    return {frozenset(names[i].name for i in links[m.id].ends): m for m in labels}


def pick_next(user, box):
    box.setFocus()
    user.key("Down")


def test_air_quality_is_improved_by_a_click_and_compared(launch, tmp_path):
    user = launch(case("core_air_quality"))
    assert "21.194" in user.strip
    assert "The exact-fit test fails" in user.checks
    user.press(user.window.bars.buttons["suggestions"])
    first, second = user.rows(user.window.results.suggestions.table)[:2]
    assert first["MI"] == second["MI"] == "16.282"
    assert {first["Equivalent to"], second["Equivalent to"]} == {
        "clarity ↔ color",
        "overall ↔ odor",
    }
    label = ghosts(user)[frozenset({"clarity", "color"})]
    assert label.text.startswith("MI 16.3 ≡a")
    assert "share a cause" in user.canvas.scene.describe(label.id)[0]
    assert "overall ↔ odor" in user.canvas.scene.describe(label.id)[2]

    before = user.document.project
    user.click(user.pixel(label.box.centre))
    assert "χ²(1) 5.581" in user.strip
    assert frozenset({"overall", "odor"}) not in ghosts(user)  # It would no longer be identified.
    assert user.item("clarity", "color").suggested

    tab = user.open_tab("comparison")
    original = user.rows(tab.table)[1]
    assert [original[name] for name in ("Model", "Δχ²", "Δdf")] == [
        "Model, as hypothesized",
        "15.613",
        "1",
    ]
    assert original["AIC"].endswith("(2)")
    user.click_row(tab.table, 1)
    assert user.canvas.hints.marked == {user.item("clarity", "color").id}

    semstudio.save_project(user.document.project, tmp_path / "p")
    assert semstudio.open_project(tmp_path / "p").models == user.document.project.models
    user.key("Ctrl+Z")
    assert user.document.project.models == before.models


def test_filters_and_the_threshold_narrow_the_suggestions(user):
    user.key("S")
    tab = user.window.results.suggestions
    assert user.rows(tab.table)[0]["MI"] == "36.411"  # lavaan's, for visual → x9
    QTest.mouseClick(tab.filters["loadings"], LEFT)
    user.type("10", into=tab.threshold)
    assert set(ghosts(user)) == {frozenset({"x7", "x8"}), frozenset({"x8", "x9"})}
    assert not user.document.modified


def test_a_restriction_is_released_and_an_arrow_dropped_from_the_table(launch):
    user = launch(case("core_equal_labels"))
    tab = user.open_tab("suggestions")
    for choice, df in (("Release", 37), ("Drop", 38)):
        user.press_button(choice, tab.chooser)
        user.settle().click_row(tab.table, 0)
        user.press(tab.apply)
        assert f"χ²({df})" in user.strip


def test_the_fit_tab_unfolds_and_changes_convention_and_baseline(user):
    tab = user.open_tab("fit")
    assert [row["Measure"] for row in user.rows(tab.table)] == [
        "χ²",
        "CFI",
        "TLI",
        "RMSEA [90% CI]",
        "SRMR",
    ]
    assert tab.about.text() == "The exact-fit test fails (p < .001)."
    QTest.mouseClick(tab.everything, LEFT)
    pick_next(user, tab.convention)
    assert "85.022" in user.strip  # 85.306 × 300/301
    assert "as in Amos" in user.strip
    rows = {row["Measure"]: row for row in user.rows(tab.table)}
    assert (rows["AIC"]["Model"], rows["AIC"]["Saturated"]) == ("127.022", "90.000")

    user.key("M, D", "M, H")
    user.click(("visual", "speed"))
    user.key("Del", "Ctrl+PgUp")
    pick_next(user, user.settle().window.results.fit.baseline)
    assert user.settle().window.live.result.fit_measures["baseline_df"] == 25
    assert user.document.project.fit().fit_measures["baseline_df"] == 25


def test_a_click_on_the_heat_map_marks_the_pair(user):
    user.press_button("Show residuals")
    tab = user.settle().window.results.residuals
    QApplication.processEvents()
    plot = tab.heat_map
    at = plot.view.mapFromScene(plot.item.vb.mapViewToScene(QPointF(1.5, 6.5)))
    QTest.mouseClick(plot.view.viewport(), LEFT, PLAIN, at)
    assert user.document.selection == {user.item("x7").id, user.item("x2").id}
    cell = tab.matrix.cells.matrix.cells["x7", "x2"]
    assert (cell.text, cell.notable) == ("−.189", True)  # lavaan's


def test_a_growth_model_has_trajectories(launch):
    user = launch(case("means_growth_from_moments"))
    tab = user.open_tab("residuals")
    user.press_button("Trajectories")
    fitted, observed = (
        curve.yData for curve in user.settle().window.results.residuals.curves.item.listDataItems()
    )
    assert observed.tolist() == pytest.approx(user.document.project.data.table.means.tolist())
    assert fitted[1] - fitted[0] == pytest.approx(fitted[3] - fitted[2])
    assert tab.pages.currentWidget() is tab.curves


def test_an_indirect_effect_lights_its_route_and_can_be_defined(launch, qtbot):
    user = launch(semstudio.open_sample("political_democracy"))
    tab = user.open_tab("effects")
    user.press_button("Specific indirect")
    (route,) = user.rows(tab.table)
    assert (route["Route"], route["Estimate"], route["SE"]) == (
        "ind60 → dem60 → dem65",
        "1.242",
        "0.355",
    )
    user.click_row(tab.table, 0)
    steps = ("ind60", "dem60"), ("dem60", "dem65")
    assert user.document.selection == {user.item(*step).id for step in steps}

    for step, name in zip(steps, "ab", strict=True):
        user.click(step)
        user.type(name, into=user.window.inspector.parameter.label)
    tab = user.open_tab("constraints")
    user.type("ab := a*b", then=None)
    qtbot.waitUntil(lambda: bool(user.rows(tab.table)))
    assert user.rows(tab.table)[0]["SE"] == "0.355"


def test_an_equivalent_model_opens_as_a_copy(launch):
    user = launch(semstudio.open_sample("political_democracy"))
    tab = user.open_tab("comparison")
    user.press_button("Equivalent models")
    names = [row["Change"] for row in user.rows(tab.table)]
    user.click_row(tab.table, names.index("dem65 → dem60 in place of dem60 → dem65"))
    user.press(tab.open)
    assert user.item("dem65", "dem60")
    assert "38.125" in user.strip


def test_a_heywood_case_is_marked_and_can_be_bounded(launch):
    user = launch(case("core_heywood"))
    assert user.canvas.figure.tints.keys() == {user.item("h1").id}
    user.press_button("Keep it at 0 or above")
    assert "An estimate lies on its limit" in user.checks
    assert "negative" not in user.checks


def test_method_factor_second_sample_and_scores(user, hs, tmp_path):
    assert user.rows(user.open_tab("reliability").table)[1]["ω"] == ".885"  # semTools'
    user.key("N, M")
    tab = user.settle().window.results.comparison
    assert user.rows(tab.table)[0]["Δdf"] == "1"

    hs[:150].to_csv(tmp_path / "second.csv", index=False)
    user.answer(user.typing(tmp_path / "second.csv"), user.pressing("Open"))
    user.press(tab.validate)
    assert all(float(row["CVI"]) > 0 for row in user.rows(tab.table))
    semstudio.save_project(user.document.project, tmp_path / "p")
    assert semstudio.open_project(tmp_path / "p").second_sample.n == 150

    user.key("Ctrl+PgUp", "N, R")
    user.answer(user.typing(tmp_path / "scored.sav"))
    user.key("Ctrl+Shift+E")
    scores = user.settle().window.live.result.factor_scores()
    pd.testing.assert_series_equal(
        semstudio.read_data(tmp_path / "scored.sav").speed_score, scores.speed, check_names=False
    )


def test_a_table_is_filtered_sorted_and_copied(user):
    table = user.window.results.estimates.table
    user.type("variance x", into=user.window.results.filter)
    header = table.horizontalHeader()
    at = header.rect().center()
    at.setX(header.sectionViewportPosition(1) + 20)
    QTest.mouseClick(header.viewport(), LEFT, PLAIN, at)
    table.setFocus()
    user.key("Ctrl+C")
    _, *lines, note = QApplication.clipboard().text().splitlines()
    values = [float(line.split("\t")[1]) for line in lines]
    assert (len(values), values) == (10, sorted(values))  # nine items, and textual
    assert "as in lavaan" in note
