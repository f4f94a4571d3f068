"""Copy and paste, between windows too. Other programs get a picture, and give syntax."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import msgspec
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage

from semstudio.diagram.convert import from_table
from semstudio.diagram.drawing import Diagram
from semstudio.diagram.edits.clipboard import excerpt, paste
from semstudio.diagram.edits.removal import remove
from semstudio.diagram.layout.tidy import tidy
from semstudio.diagram.soundness import check_diagram
from semstudio.errors import SemError
from semstudio.errors.language import tr
from semstudio.render.export import figure_bytes
from semstudio.ui.jobs import wait_for

if TYPE_CHECKING:
    from semstudio.model.script import Script
    from semstudio.ui.window import Window

MIME = "application/x-semstudio-diagram"


def copy(window: Window) -> None:
    document, content = window.document, QMimeData()
    content.setData(MIME, msgspec.json.encode(excerpt(document.diagram, document.selection)))
    QGuiApplication.clipboard().setMimeData(content)


def copy_figure(window: Window) -> None:
    image = QImage.fromData(figure_bytes(window.files.current_figure(), "png"))
    QGuiApplication.clipboard().setImage(image)
    window.document.say(tr("The figure is on the clipboard."))


def cut(window: Window) -> None:
    copy(window)
    window.document.edit(tr("Cut"), partial(remove, ids=window.document.selection))


def duplicate(window: Window) -> None:
    _paste(window, tr("Duplicate"), excerpt(window.document.diagram, window.document.selection))


def _paste(window: Window, text: str, part: Diagram) -> None:
    window.document.edit(text, partial(paste, part=part, columns=window.document.columns))
    window.canvas.reveal_selection()


def paste_clipboard(window: Window) -> None:
    from semstudio.model.script import read_script  # The parser loads on first use.

    content = QGuiApplication.clipboard().mimeData()
    if content and content.hasFormat(MIME):
        try:
            part = msgspec.json.decode(content.data(MIME).data(), type=Diagram)
            check_diagram(part)
        except ValueError:
            raise SemError(tr("The diagram on the clipboard cannot be read.")) from None
        _paste(window, tr("Paste"), part)
    elif content and "~" in content.text():
        draw_script(window, read_script(content.text()), tr("Pasted model"))
    else:
        window.document.say(tr("The clipboard holds neither a diagram nor lavaan syntax."))


def draw_script(window: Window, script: Script, name: str) -> None:
    """Draw it as a new model, so that the present one stays."""
    from semstudio.model.defaults import read_syntax

    drawn = wait_for(window, tr("Drawing…"), lambda: tidy(from_table(read_syntax(script.syntax))))
    document = window.document
    document.commit(tr("Draw syntax"), document.project.adding(name, drawn, script.syntax), ())
    window.canvas.fit_in_view()
    if script.note:
        document.say(script.note)
