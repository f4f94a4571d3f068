"""The Data page and its steps, by mouse and keys."""

import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import semstudio
from semstudio.data.dataset import Dataset
from semstudio.data.steps import ScaleMean
from semstudio.project.project import Project
from tests.ui.test_data_import import pick, shown
from tests.ui.user import LEFT, PLAIN, SHIFT


def with_model(table):
    return Project(semstudio.open_sample("holzinger_swineford").models, data=Dataset(table))


def turn_to(user, name):
    if not user.window.at_data:
        user.press(user.window.bars.buttons["data_view"])
    page = user.window.data_page
    tab, bar = getattr(page, name), page.tabs.tabBar()
    QTest.mouseClick(bar, LEFT, PLAIN, bar.tabRect(page.tabs.indexOf(tab)).center())
    user.qtbot.waitUntil(lambda: not page.busy, timeout=30_000)
    return tab


def select(user, first, last=None):
    table, names = turn_to(user, "columns"), user.document.columns
    for name, keys in ((first, PLAIN), (last or first, SHIFT)):
        table.scrollTo(index := table.rows.index(names.index(name), 0))
        QTest.mouseClick(table.viewport(), LEFT, keys, table.visualRect(index).center())


def data(user):
    return user.settle().document.project.data


def test_the_page_opens_describes_and_closes_and_spares_the_diagram(user, hs):
    user.click("x9")
    x1 = user.rows(turn_to(user, "columns"))[4]
    assert (x1["Column"], x1["Mean"], x1["SD"]) == (
        "x1",
        f"{hs.x1.mean():.2f}",
        f"{hs.x1.std():.2f}",
    )
    before = user.document.project
    user.key("Del", "L", "Esc")
    assert (user.document.project, user.window.at_data) == (before, False)
    turn_to(user, "cases")
    user.press(user.window.bars.buttons["back"])
    assert user.canvas.isVisible()


def test_a_factor_stands_for_its_indicators_when_marked(user):
    user.right_click("visual")
    user.choose("Treat as ordinal")
    assert user.document.project.data.ordinal == ("x1", "x2", "x3")
    user.settle().choose_columns("x2")
    user.key("D, C")
    assert user.document.project.data.ordinal == ("x1", "x3")


def test_codes_are_declared_for_many_columns_and_taken_back(launch, hs):
    hs.loc[:2, "x4"] = hs.loc[3, "x5"] = 99
    user = launch(with_model(hs))
    select(user, "x4", "x6")
    page = user.window.data_page
    assert "In x4 and x5, 99 may stand for no answer" in user.reads(page.panel)
    user.type("99", into=page.panel.codes)
    assert data(user).table[["x4", "x5", "x6"]].count().tolist() == [298, 300, 301]
    assert turn_to(user, "cases").cells.cell(0, 7) == ("(99)", True)
    assert "297 of 301 cases are complete" in turn_to(user, "missing").summary.text()
    select(user, "x5")
    user.type(" ", into=page.panel.codes)
    assert data(user).table.x5[3] == 99
    user.key("Ctrl+Z", "Ctrl+Z")
    assert not data(user).steps


def test_a_filter_refits_and_its_step_is_removed(user):
    select(user, "school")

    def respond(dialog):
        user.type("Grant", then=None)
        assert "No case has “Grant” in school" in shown(user, dialog)
        user.type("-White", then=None)
        assert "145 of 301 cases are left" in shown(user, dialog)
        user.key("Return")

    user.answer(respond)
    user.press(user.window.bars.buttons["filter_cases"])
    chisq = user.settle().window.live.result.fit_measures["chisq"]
    assert chisq == pytest.approx(51.542, abs=1e-3)  # lavaan's tutorial, for this school
    assert "school is Grant-White" in user.reads(user.window.data_page.steps)
    user.press(user.window.data_page.steps.removers[0])
    assert data(user).n == 301


def test_two_conditions(user, hs):
    def respond(dialog):
        user.type("1", then=None)
        user.press(dialog.more)
        pick(user, dialog.rows[1].column, "ageyr")
        pick(user, dialog.rows[1].test, "is at least")
        user.type("13,5", into=dialog.rows[1].value)

    user.answer(respond)
    user.key("D, F")
    assert data(user).n == ((hs.sex == 1) & (hs.ageyr >= 14)).sum()


@pytest.mark.parametrize(
    ("keys", "columns", "new"),
    [
        ("D, R", ("grade",), ["grade_r"]),
        ("D, D", ("school",), ["school_Pasteur"]),
        ("D, Z", ("x1", "x2"), ["x1_c", "x2_c"]),
        ("D, Q", ("ageyr",), ["ageyr_sq"]),
        ("D, S", ("x1", "x3"), ["x_mean"]),
        ("D, P", ("x1", "x9"), ["x_p1", "x_p2", "x_p3"]),
    ],
)
def test_a_transformation_of_the_selected_columns_needs_only_enter(user, keys, columns, new):
    select(user, *columns)
    user.answer(lambda _: user.key("Return"))
    user.key(keys)
    assert list(data(user).names[13:]) == new
    assert [row["Column"] for row in user.rows(turn_to(user, "columns"))[13:]] == new


def test_rare_categories_are_merged_from_the_diagrams_page(user):
    user.choose_columns("ageyr")

    def respond(dialog):
        values = dialog.values
        for at in (4, 5):
            QTest.mouseClick(
                values.viewport(), LEFT, PLAIN, values.visualItemRect(values.item(at)).center()
            )
        user.press(dialog.ok)

    user.answer(respond)
    user.key("D, G")
    assert data(user).table.ageyr.max() == 15


def test_outliers_of_the_models_columns_are_excluded(launch, hs):
    hs.loc[41, "x1"], hs.loc[7, "ageyr"] = 30, 500
    user = launch(with_model(hs))
    tab = turn_to(user, "outliers")
    assert user.rows(tab.table)[0]["Case"] == "42"
    user.click_row(tab.table, 0)
    user.press(tab.exclude_selected)
    assert 41 not in data(user).table.index
    user.press(turn_to(user, "outliers").scope.buttons[2])
    assert user.rows(turn_to(user, "outliers").table)[0]["Case"] == "8"
    user.press(tab.exclude_flagged)
    assert 7 not in data(user).table.index
    assert "Mardia's multivariate kurtosis" in turn_to(user, "normality").summary.text()
    assert len(turn_to(user, "correlations").grid.cells.rows) == 11


def test_a_million_cases_scroll_sort_and_lose_one(launch):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(10**6, 3)), columns=list("abc"))
    user = launch(Project(data=Dataset(table)))
    cases, began = turn_to(user, "cases"), time.thread_time()
    at = cases.visualRect(cases.cells.index(0, 1)).center()
    QTest.mouseClick(cases.viewport(), LEFT, PLAIN, at)
    user.key("Ctrl+End")
    cases.viewport().repaint()
    assert cases.rowAt(0) > 999_900
    assert time.thread_time() - began < 1
    user.key("Ctrl+Home")

    def menu_entry(text):
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, cases.mapToGlobal(at))
        QApplication.sendEvent(cases.viewport(), event)
        user.choose(text)

    menu_entry("Sort down by b")
    user.qtbot.waitUntil(lambda: cases.cells.case(0) == table.b.idxmax())
    menu_entry(f"Exclude case {table.b.idxmax() + 1}")
    assert data(user).table.b.max() == table.b.nlargest(2).iloc[1]


def test_the_window_is_built_without_numpy():
    script = (
        "import sys; from PySide6.QtWidgets import QApplication; application = QApplication([]);"
        "from semstudio.ui.window import Window; Window(); print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_declaring_from_a_computed_columns_box_mends_its_item(launch, hs):
    table = hs.drop(columns="x1").assign(item=hs.x1.mask(hs.index < 3, 99))
    project = with_model(table)
    made = semstudio.with_step(project.data, ScaleMean(("item", "x2"), "x1", 1))
    user = launch(Project(project.models, data=made))
    user.click("x1")
    user.window.run("declare_missing")
    assert data(user).table.x1.max() < 10
