"""The import preview, pasting, reloading and cancelling, by mouse and keys."""

import time

import pandas as pd
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QProgressBar, QPushButton

import semstudio
from semstudio.data.steps import Exclude, ScaleMean
from semstudio.errors.cancel import Cancelled, checkpoint
from tests.ui.user import LEFT, PLAIN


def shown(user, dialog):
    user.qtbot.waitUntil(lambda: not dialog.busy)
    QApplication.processEvents()
    return " ".join(label.text() for label in dialog.findChildren(QLabel) if label.isVisible())


def pick(user, menu, start):
    user.press(menu)
    view, at = menu.view(), menu.findText(start, Qt.MatchFlag.MatchStartsWith)
    view.scrollTo(index := menu.model().index(at, 0))
    QTest.mouseMove(view.viewport(), view.visualRect(index).center())
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, view.visualRect(index).center())


def open_data(user, path, respond):
    user.answer(user.typing(path), respond)
    user.key("Ctrl+Shift+O")
    return user.settle().document.project.data


def test_an_ordinary_file_needs_only_enter(launch, hs, tmp_path):
    (tmp_path / "a.csv").write_text("Pupils\n" + hs.to_csv(index=False, sep=";"))
    user = launch()

    def respond(dialog):
        text = shown(user, dialog)
        assert "301 cases and 13 columns" in text
        assert "Rows above the cases were skipped: 1." in text
        assert dialog.menus.delimiter.currentText() == "Semicolon"
        assert dialog.menus.header.currentText().startswith("Row 2: sex")
        user.key("Return")

    assert open_data(user, tmp_path / "a.csv", respond).n == 301


def test_the_choices_are_kept_in_the_project_and_serve_a_reload(launch, tmp_path):
    path, text = tmp_path / "a.csv", "a|b\nвозраст|сон\n20|1\n30|-7\n45|3\n"
    path.write_bytes(text.encode("cp1251"))
    user = launch()

    def respond(dialog):
        menus = dialog.menus
        for menu, entry in (
            (menus.encoding, "Cyr"),
            (menus.delimiter, "Bar"),
            (menus.header, "Row 2"),
        ):
            pick(user, menu, entry)
            shown(user, dialog)
        user.type("-7", into=menus.missing)

    assert open_data(user, path, respond).table.count().to_dict() == {"возраст": 3, "сон": 2}
    semstudio.save_project(user.document.project, tmp_path / "p.semproj")
    path.write_bytes((text + "50|-7\n").encode("cp1251"))
    user = launch(semstudio.open_project(tmp_path / "p.semproj"))
    user.key("D, L")
    assert user.document.project.data.table.count().to_dict() == {"возраст": 4, "сон": 2}


def test_a_likely_code_is_declared_only_where_it_stands_out(launch, tmp_path):
    (tmp_path / "a.csv").write_text("age,x\n18,1\n99,99\n80,5\n45,3\n")
    user = launch()

    def respond(dialog):
        assert "Treat 99 as missing in x," in dialog.declare.text()
        dialog.declare.setFocus()
        user.key("Space", "Return")

    assert open_data(user, tmp_path / "a.csv", respond).table.count().tolist() == [4, 3]


def test_another_sheet_is_chosen(launch, hs, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        hs.to_excel(book, sheet_name="Pre", index=False)
        hs[:40].to_excel(book, sheet_name="Post", index=False)
    user = launch()

    def respond(dialog):
        assert "Several sheets" in shown(user, dialog)
        pick(user, dialog.menus.sheet, "Post")
        user.press(dialog.ok)

    assert open_data(user, tmp_path / "book.xlsx", respond).n == 40


def test_a_pasted_matrix_asks_for_n_and_names(launch):
    user = launch()
    QApplication.clipboard().setText("1\n.5 1\n.3 .2 1\n")

    def respond(dialog):
        assert "Give the sample size" in shown(user, dialog)
        assert not dialog.ok.isEnabled()
        assert dialog.table.cells.cell(2, 1)[0] == "0.200"
        user.type("stress, sleep, good mood", into=dialog.menus.names, then=None)
        user.type("1,204", into=dialog.menus.n)

    user.answer(respond)
    user.key("D, X")
    data = user.settle().document.project.data
    assert (data.names, data.n) == (("stress", "sleep", "good mood"), 1204)
    assert user.document.modified
    user.key("D, V")
    assert user.window.data_page.tabs.tabText(1) == "Matrix"
    assert not user.window.bars.actions["filter_cases"].isEnabled()


def test_replacing_the_data_keeps_models_and_steps_and_says_what_is_lost(launch, hs, tmp_path):
    project = semstudio.open_sample("holzinger_swineford")
    steps = ScaleMean(("x1", "x2"), "m", 1), Exclude((3,))
    user = launch(type(project)(project.models, data=semstudio.with_steps(project.data, steps)))
    hs[100:].drop(columns="x9").to_csv(tmp_path / "b.csv", index=False)

    def respond(dialog):
        assert "“Exclude 1 case” no longer applies" in shown(user, dialog)
        user.key("Return")

    assert open_data(user, tmp_path / "b.csv", respond).steps == steps[:1]
    assert user.document.project.models == project.models
    assert "no column for x9" in user.canvas.toast.message.text()


def test_a_long_reading_shows_progress_and_cancel_stops_it(user, qtbot, tmp_path, monkeypatch):
    stopped, before = [], user.document.project

    def endless(*_):
        try:
            for _ in range(2000):
                checkpoint(0.4)
                time.sleep(0.005)
        except Cancelled:
            stopped.append(True)
            raise

    def cancel():
        dialog = QApplication.activeModalWidget()
        if dialog and any(bar.value() == 40 for bar in dialog.findChildren(QProgressBar)):
            user.press(dialog.findChild(QPushButton))

    monkeypatch.setattr("semstudio.data.read._read", endless)
    timer = QTimer(interval=20, timeout=cancel)
    timer.start()
    user.answer(user.typing(tmp_path / "a.csv"))
    (tmp_path / "a.csv").touch()
    user.key("Ctrl+Shift+O")
    timer.stop()
    qtbot.waitUntil(lambda: bool(stopped))
    assert user.document.project is before
