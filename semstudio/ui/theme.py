"""The look of the interface: colours, fonts, icons and the style sheet."""

import sys
import tomllib
from functools import cache
from importlib import resources
from pathlib import Path
from string import Template
from typing import NamedTuple, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from semstudio.render.painter import FAMILIES
from semstudio.render.styles import Style
from semstudio.ui import settings


class Colours(NamedTuple):
    window: str = "#f4f5f7"
    paper: str = "#ffffff"
    strip: str = "#fafbfc"
    line: str = "#dde1e8"
    hover: str = "#e9ecf1"
    text: str = "#1f2733"
    muted: str = "#5f6b80"
    disabled: str = "#aab2c0"
    accent: str = "#2463c9"
    on_accent: str = "#ffffff"
    tint: str = "#e0eafb"
    ok: str = "#1c7c46"
    caution: str = "#a86200"
    caution_tint: str = "#fdf0da"
    caution_line: str = "#f0d5a8"
    trouble: str = "#c2372b"
    trouble_line: str = "#f1bdb8"


LIGHT = Colours()
DARK = Colours(
    window="#232832",
    paper="#1b1f27",
    strip="#20252e",
    line="#363d4a",
    hover="#2e3541",
    text="#dfe4ec",
    muted="#9aa5b8",
    disabled="#5b6575",
    accent="#79a9f7",
    on_accent="#10203a",
    tint="#2a3b59",
    ok="#63c78f",
    caution="#e5ac55",
    caution_tint="#43371f",
    caution_line="#6b5531",
    trouble="#f2877d",
    trouble_line="#74403c",
)
GREY = "#7d889c"
"""For small icons that suit both themes, and so need no repainting."""
colours = LIGHT


@cache
def choice() -> str:
    """Return "system", "light" or "dark"."""
    return str(settings.store().value("theme", "system"))


def apply() -> None:
    global colours
    choice.cache_clear()
    application = cast(QApplication, QApplication.instance())
    system = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = DARK if choice() == "dark" or (choice() == "system" and system) else LIGHT
    icon.cache_clear()
    application.setStyle("Fusion")
    font = QFont(application.font())
    native = [] if sys.platform.startswith("linux") else [font.family()]
    font.setFamilies(native + FAMILIES)
    font.setPixelSize(13)
    application.setFont(font)

    palette, role = QPalette(QColor(colours.window)), QPalette.ColorRole
    for roles, colour in (
        ((role.Base, role.ToolTipBase), colours.paper),
        ((role.Text, role.WindowText, role.ButtonText, role.HighlightedText), colours.text),
        ((role.Highlight,), colours.tint),
        ((role.PlaceholderText,), colours.muted),
        ((role.Link, role.Accent), colours.accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.disabled))
    application.setPalette(palette)

    files = resources.files("semstudio_resources")
    sheet = Template((files / "interface.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(
        sheet.substitute(colours._asdict(), chevron=Path(str(files / "chevron.svg")).as_posix())
    )
    application.setWindowIcon(QIcon(str(files / "icon.svg")))


@cache
def icon(name: str, colour: str = "") -> QIcon:
    """Return an icon of `icons.toml`. Unless coloured, it takes the accent colour when checked."""
    made, mode, state = QIcon(), QIcon.Mode, QIcon.State
    for ink, in_mode, in_state in (
        (colour or colours.text, mode.Normal, state.Off),
        (colour or colours.accent, mode.Normal, state.On),
        (colours.disabled, mode.Disabled, state.Off),
    ):
        drawing = QSvgRenderer(_ICON.format(ink=ink, path=_icon_paths()[name]).encode())
        for size in (18, 36, 54):  # for screens of one to three pixels a point
            pixmap = QPixmap(size, size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                drawing.render(painter)
            made.addPixmap(pixmap, in_mode, in_state)
    return made


_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="{path}" fill="none" '
    'stroke="{ink}" stroke-width="1.9" stroke-linecap="round" stroke-linejoin="round"/></svg>'
)


@cache
def _icon_paths() -> dict[str, str]:
    return tomllib.loads((resources.files("semstudio_resources") / "icons.toml").read_text("utf-8"))


def on_screen(style: Style) -> Style:
    return style.in_the_dark() if colours is DARK else style
