"""The File and Help menus."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QMessageBox

from semstudio import __version__
from semstudio.errors.language import tr
from semstudio.ui.commands.action import Action, Menu, has_drawing
from semstudio.ui.panels.start import samples

if TYPE_CHECKING:
    from semstudio.ui.window import Window


def _sample(name: str, title: str) -> Action:
    return Action(name, title, lambda w: w.files.open_sample(name))


def file_menu() -> Menu:
    return Menu(
        tr("&File"),
        [
            Action("new", tr("New project"), lambda w: w.files.new(), ("Ctrl+N",)),
            Action("open", tr("Open project…"), lambda w: w.files.choose_project(), ("Ctrl+O",)),
            Action(
                "data",
                tr("Open data…"),
                lambda w: w.files.choose_data(),
                ("Ctrl+D",),
                "database-outline",
            ),
            Menu(tr("Open sample"), [_sample(name, texts[0]) for name, texts in samples().items()]),
            Action(
                "start",
                tr("Start page"),
                lambda w: w.show_start(not w.at_start),
                checked=lambda w: w.at_start,
            ),
            None,
            Action("save", tr("Save"), lambda w: w.files.save(), ("Ctrl+S",)),
            Action("save_as", tr("Save as…"), lambda w: w.files.save_as(), ("Ctrl+Shift+S",)),
            Action(
                "save_bare",
                tr("Save a copy without data…"),
                lambda w: w.files.save_without_data(),
                enabled=lambda w: w.document.project.data,
            ),
            Action(
                "export",
                tr("Export figure…"),
                lambda w: w.files.export_figure(),
                ("Ctrl+E",),
                "export-variant",
                has_drawing,
            ),
            None,
            Action("quit", tr("Quit"), lambda _: QApplication.closeAllWindows(), ("Ctrl+Q",)),
        ],
    )


def _about(window: Window) -> None:
    text = tr(
        "SEM Studio {version}\nFree software under the MIT licence. It uses Qt under the LGPL."
    )
    QMessageBox.about(window, tr("About SEM Studio"), text.format(version=__version__))


def help_menu() -> Menu:
    return Menu(tr("&Help"), [Action("about", tr("About SEM Studio"), _about)])
