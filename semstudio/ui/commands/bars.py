"""Builds the menus and the toolbar from the action records, and keeps them up to date."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from semstudio.errors.language import tr
from semstudio.ui import theme
from semstudio.ui.commands.action import Action, Menu
from semstudio.ui.commands.edit import draw_menu, edit_menu
from semstudio.ui.commands.file import file_menu, help_menu
from semstudio.ui.commands.view import view_menu
from semstudio.ui.widgets.basics import Segmented, literal, tip

if TYPE_CHECKING:
    from semstudio.ui.window import Window

NUMBERS = ("labels", "estimates", "standardized")


class Bars:
    def __init__(self, window: Window) -> None:
        self._window = window
        self.records: dict[str, Action] = {}
        self.actions: dict[str, QAction] = {}
        self.buttons: dict[str, QToolButton] = {}
        for menu in (file_menu(), edit_menu(), draw_menu(), view_menu(), help_menu()):
            self._fill(window.menuBar().addMenu(menu.title), menu)
        self.numbers = Segmented(*(self.records[name].text for name in NUMBERS))
        self.numbers.chosen.connect(lambda at: self.actions[NUMBERS[at]].trigger())
        self.toolbar = self._toolbar()
        window.addToolBar(self.toolbar)

    def _fill(self, target: QMenu, menu: Menu) -> None:
        for entry in menu.entries:
            if entry is None:
                target.addSeparator()
            elif isinstance(entry, Menu):
                self._fill(target.addMenu(entry.title), entry)
            else:
                target.addAction(self._action(entry))

    def _action(self, record: Action) -> QAction:
        action = QAction(record.text, self._window)
        action.setShortcuts([QKeySequence(key) for key in record.keys])
        action.setCheckable(record.checked is not None)
        keys = ", ".join(
            key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts()
        )
        action.setToolTip(tip(record.text + (f" ({keys})" if keys else ""), record.about))
        if record.icon:
            action.setIcon(theme.icon(record.icon))
            action.setIconVisibleInMenu(False)
        if record.on_canvas:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self._window.canvas.addAction(action)
        action.triggered.connect(partial(self._run, record))
        self.records[record.id], self.actions[record.id] = record, action
        return action

    def _run(self, record: Action, _checked: bool = False) -> None:
        self._window.finish_typing()
        record.run(self._window)
        self.refresh()

    def _toolbar(self) -> QToolBar:
        bar = QToolBar(tr("Tools"))
        bar.setMovable(False)
        bar.setIconSize(QSize(18, 18))
        bar.toggleViewAction().setVisible(False)
        self.actions["data"].setIconText(tr("Data"))
        self.actions["export"].setIconText(tr("Export"))
        self.actions["export"].setIcon(theme.icon("export-variant", theme.colours.on_accent))
        for names in (
            ("data", "undo", "redo"),
            ("select", "observed", "latent", "path", "covariance"),
        ):
            for name in names:
                bar.addWidget(self._button(name))
            bar.addSeparator()
        bar.addWidget(self.numbers)
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(spacer)
        bar.addWidget(self._button("export", "primary"))
        return bar

    def _button(self, name: str, role: str = "") -> QToolButton:
        button = self.buttons[name] = QToolButton()
        button.setDefaultAction(self.actions[name])
        button.setIconSize(QSize(18, 18))
        button.setProperty("role", role)
        if name not in ("undo", "redo"):
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        return button

    def refresh(self) -> None:
        window, document = self._window, self._window.document
        for name, record in self.records.items():
            if record.enabled:
                self.actions[name].setEnabled(bool(record.enabled(window)))
            if record.checked:
                self.actions[name].setChecked(record.checked(window))
        for name, text, steps in (
            ("undo", tr("Undo {edit}"), document.past),
            ("redo", tr("Redo {edit}"), document.future),
        ):
            self.actions[name].setText(
                text.format(edit=literal(steps[-1].text) if steps else "").strip()
            )
        self.numbers.show_choice(NUMBERS.index(document.project.view.numbers))
