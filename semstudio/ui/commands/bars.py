"""Builds the menus and the toolbar from the action records, and keeps them up to date."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from semstudio.errors import SemError
from semstudio.errors.cancel import Cancelled
from semstudio.errors.language import tr
from semstudio.ui import theme
from semstudio.ui.commands.action import Action, Menu
from semstudio.ui.commands.analyze import analyze_menu
from semstudio.ui.commands.arrange import arrange_menu
from semstudio.ui.commands.data import TRANSFORMS, applies, data_menu
from semstudio.ui.commands.edit import draw_menu, edit_menu
from semstudio.ui.commands.file import file_menu, help_menu
from semstudio.ui.commands.model import model_menu
from semstudio.ui.commands.view import view_menu
from semstudio.ui.dialogs.palette import Palette
from semstudio.ui.widgets.basics import Segmented, literal, tip

if TYPE_CHECKING:
    from semstudio.ui.window import Window

NUMBERS = ("labels", "estimates", "standardized")
ON_ITEMS = """rename covary reverse marker by_variance reliability
    | mark_ordinal mark_continuous | flip earlier later
    | tidy align_column align_row spread_across spread_down same_size reset look
    | cut copy duplicate delete"""
ON_PAPER = "paste select_all | tidy zoom_fit caption | template structural | copy_figure export"
ON_COLUMNS = """by_stem controls template | mark_ordinal mark_continuous
    | declare_missing missing_codes reverse_score scale_mean"""
ON_MODELS = "rename_model duplicate_model new_model hypothesized | delete_model"
ON_EVERY_PAGE = {"undo", "redo", "theme_system", "theme_light", "theme_dark"}


class Bars:
    def __init__(self, window: Window) -> None:
        self._window = window
        self.records: dict[str, Action] = {}
        self.actions: dict[str, QAction] = {}
        self.buttons: dict[str, QToolButton] = {}
        self._places: dict[str, str] = {}
        file, data, help_ = file_menu(), data_menu(), help_menu()
        for menu in (
            file,
            edit_menu(),
            data,
            draw_menu(),
            model_menu(),
            analyze_menu(),
            arrange_menu(),
            view_menu(),
            help_,
        ):
            self._fill(window.menuBar().addMenu(menu.title), menu, menu.title.replace("&", ""))
        # On the Data page, a stray key must not change the diagram unseen.
        general = tuple(menu.title.replace("&", "") for menu in (file, data, help_))
        self._for_diagram = {
            name for name, place in self._places.items() if not place.startswith(general)
        } - ON_EVERY_PAGE
        self.numbers = Segmented(*(self.records[name].text for name in NUMBERS))
        self.numbers.chosen.connect(lambda at: self.actions[NUMBERS[at]].trigger())
        self.toolbar = self._toolbar()
        self.data_bar = self._data_bar()
        window.addToolBar(self.toolbar)
        window.addToolBar(self.data_bar)
        self.paint_icons()
        window.canvas.menu_wanted.connect(
            lambda at: self._pop_up(ON_ITEMS if window.document.selection else ON_PAPER, at)
        )
        for view, names in ((window.variables.list, ON_COLUMNS), (window.models.list, ON_MODELS)):
            view.customContextMenuRequested.connect(
                lambda at, view=view, names=names: self._pop_up(names, view.mapToGlobal(at))
            )

    def paint_icons(self) -> None:
        for name, record in self.records.items():
            if record.icon:
                own = {"export": theme.colours.on_accent, "suggestions": theme.colours.caution}
                self.actions[name].setIcon(theme.icon(record.icon, own.get(name, "")))
        self.buttons["back"].setIcon(theme.icon("back", theme.colours.accent))
        self.buttons["transform"].setIcon(theme.icon("compute"))

    def _pop_up(self, names: str, at: QPoint) -> None:
        self.menu_of(names).popup(at)

    def menu_of(self, names: str) -> QMenu:
        """Offer those of the actions that apply. A bar between two names is a separator."""
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name in names.split():
            if name == "|":
                menu.addSeparator()
            elif self.actions[name].isEnabled() and applies(self._window, name):
                menu.addAction(self.actions[name])
        return menu

    def open_palette(self) -> None:
        Palette(
            self._window, [(self._places[name], action) for name, action in self.actions.items()]
        )

    def _fill(self, target: QMenu, menu: Menu, place: str) -> None:
        for entry in menu.entries:
            if entry is None:
                target.addSeparator()
            elif isinstance(entry, Menu):
                self._fill(target.addMenu(entry.title), entry, f"{place} › {entry.title}")
            else:
                target.addAction(self._action(entry))
                self._places[entry.id] = place

    def _action(self, record: Action) -> QAction:
        action = QAction(record.text, self._window)
        action.setShortcuts([QKeySequence(key) for key in record.keys])
        action.setCheckable(record.checked is not None)
        keys = ", ".join(
            key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts()
        )
        action.setToolTip(tip(record.text + (f" ({keys})" if keys else ""), record.about))
        action.setStatusTip(record.about)
        action.setIconVisibleInMenu(False)
        action.setShortcutVisibleInContextMenu(True)
        if record.on_canvas:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self._window.canvas.addAction(action)
        action.triggered.connect(partial(self._run, record))
        self.records[record.id], self.actions[record.id] = record, action
        return action

    def _run(self, record: Action, _checked: bool = False) -> None:
        self._window.finish_typing()
        try:
            if not record.enabled or record.enabled(self._window):
                record.run(self._window)
        except SemError as error:
            self._window.show_start(False)
            self._window.document.say(error.message)
        except Cancelled:
            pass
        self.refresh()

    def _toolbar(self) -> QToolBar:
        bar = _empty_bar(tr("Tools"))
        self.actions["data_view"].setIconText(tr("Data"))
        self.actions["export"].setIconText(tr("Export"))
        for names in (
            ("data_view", "undo", "redo"),
            ("select", "observed", "latent", "path", "covariance"),
            ("tidy",),
        ):
            for name in names:
                bar.addWidget(self._button(name))
            bar.addSeparator()
        bar.addWidget(self.numbers)
        bar.addSeparator()
        bar.addWidget(self._button("suggestions", "suggest"))
        bar.addWidget(_spacer())
        bar.addWidget(self._button("export", "primary"))
        return bar

    def _data_bar(self) -> QToolBar:
        bar, window = _empty_bar(tr("Data tools")), self._window
        for name, text in (("back", tr("Diagram")), ("transform", tr("Transform"))):
            button = self.buttons[name] = QToolButton()
            button.setText(text)
            button.setIconSize(QSize(18, 18))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        back, transform = self.buttons["back"], self.buttons["transform"]
        back.setProperty("role", "back")
        back.setToolTip(tr("Back to the diagram (Esc)"))
        back.clicked.connect(lambda: window.show_data(False))
        transform.clicked.connect(
            lambda: self._pop_up(TRANSFORMS, transform.mapToGlobal(transform.rect().bottomLeft()))
        )
        for name, text in (("reload", tr("Reload")), ("data", tr("Open data"))):
            self.actions[name].setIconText(text)
        for widget in (back, self._button("undo"), self._button("redo")):
            bar.addWidget(widget)
        bar.addSeparator()
        for widget in (self._button("missing_codes"), self._button("filter_cases"), transform):
            bar.addWidget(widget)
        for part in (_spacer(), self._button("reload"), self._button("data")):
            bar.addWidget(part)
        return bar

    def _button(self, name: str, role: str = "") -> QToolButton:
        button = QToolButton()
        self.buttons.setdefault(name, button)
        button.setDefaultAction(self.actions[name])
        button.setIconSize(QSize(18, 18))
        button.setProperty("role", role)
        if name not in ("undo", "redo"):
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        return button

    def refresh(self) -> None:
        window, document, at_data = self._window, self._window.document, self._window.at_data
        for name, record in self.records.items():
            unseen = at_data and name in self._for_diagram
            enabled = not unseen and (not record.enabled or record.enabled(window))
            self.actions[name].setEnabled(bool(enabled))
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
        self.buttons["transform"].setEnabled(self.actions["centre"].isEnabled())


def _empty_bar(title: str) -> QToolBar:
    bar = QToolBar(title)
    bar.setMovable(False)
    bar.setIconSize(QSize(18, 18))
    bar.toggleViewAction().setVisible(False)
    return bar


def _spacer() -> QWidget:
    spacer = QWidget()
    spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return spacer
