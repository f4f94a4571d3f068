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


def _sample(name: str, title: str, number: int) -> Action:
    return Action(name, title, lambda w: w.files.open_sample(name), (f"G, {number}",))


def file_menu() -> Menu:
    return Menu(
        tr("&File"),
        [
            Action("new", tr("New project"), lambda w: w.files.new(), ("Ctrl+N",)),
            Action("window", tr("New window"), lambda w: w.another(), ("Ctrl+Shift+N",)),
            Action("open", tr("Open project…"), lambda w: w.files.choose_project(), ("Ctrl+O",)),
            Action(
                "data",
                tr("Open data…"),
                lambda w: w.files.choose_data(),
                ("Ctrl+Shift+O",),
                "data",
            ),
            Action(
                "script", tr("Open lavaan syntax…"), lambda w: w.files.choose_script(), ("Ctrl+L",)
            ),
            Menu(
                tr("Open sample"),
                [
                    _sample(name, texts[0], n)
                    for n, (name, texts) in enumerate(samples().items(), 1)
                ],
            ),
            Action(
                "start",
                tr("Start page"),
                lambda w: w.show_start(not w.at_start),
                ("G, H",),
                checked=lambda w: w.at_start,
            ),
            None,
            Action("save", tr("Save"), lambda w: w.files.save(), ("Ctrl+S",)),
            Action("save_as", tr("Save as…"), lambda w: w.files.save_as(), ("Ctrl+Shift+S",)),
            Action(
                "save_bare",
                tr("Save a copy without data…"),
                lambda w: w.files.save_without_data(),
                ("Ctrl+Alt+S",),
                enabled=lambda w: w.document.project.data,
            ),
            Action(
                "export",
                tr("Export figure…"),
                lambda w: w.files.export_figure(),
                ("Ctrl+E",),
                "export",
                has_drawing,
            ),
            Action(
                "export_data",
                tr("Export data…"),
                lambda w: w.files.export_data(),
                ("Ctrl+Shift+E",),
                enabled=lambda w: w.document.project.data,
            ),
            None,
            Action("close", tr("Close window"), lambda w: w.close(), ("Ctrl+W",)),
            Action("quit", tr("Quit"), lambda _: QApplication.closeAllWindows(), ("Ctrl+Q",)),
        ],
    )


def _about(window: Window) -> None:
    text = tr(
        "SEM Studio {version}\nFree software under the MIT licence. It uses Qt under the LGPL."
    )
    QMessageBox.about(window, tr("About SEM Studio"), text.format(version=__version__))


def help_menu() -> Menu:
    return Menu(
        tr("&Help"),
        [
            Action(
                "palette",
                tr("Find a command…"),
                lambda w: w.bars.open_palette(),
                ("Ctrl+K", "Ctrl+Shift+P", "F1"),
            ),
            Action("about", tr("About SEM Studio"), _about, ("G, A",)),
        ],
    )
