"""What happens to columns that are dropped on the canvas."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from semstudio.diagram.drawing import Point
from semstudio.diagram.edits.factors import add_factor, add_indicators
from semstudio.diagram.edits.variables import add_boxes, bind
from semstudio.errors.language import tr
from semstudio.render.marks import extent
from semstudio.ui import theme
from semstudio.ui.canvas.gesture import snapped

if TYPE_CHECKING:
    from semstudio.ui.canvas.canvas import Canvas


def describe_drop(canvas: Canvas, columns: Sequence[str], at: Point | None) -> str:
    """Say what a release would do, for the label that follows the mouse."""
    text = columns[0] if len(columns) == 1 else tr("{count} columns").format(count=len(columns))
    if at is None or (under := canvas.variable_at(at)) is None:
        return text
    variable = canvas.document.diagram.variable[under]
    if variable.latent:
        return tr("Add {columns} to {name}").format(columns=text, name=variable.text)
    return tr("Use {column} for this box").format(column=text) if len(columns) == 1 else text


def landing_place(canvas: Canvas, count: int) -> Point:
    """Return where columns go without a drag: on a selected empty oval, or below the drawing."""
    diagram, marks = canvas.document.diagram, canvas.scene.marks
    for id_ in canvas.document.selection:
        if diagram.loadings.get(id_) == ():
            return diagram.variable[id_].centre
    left, top, right, bottom = extent(marks) if marks else canvas.viewport.visible(canvas.size())
    factors = [v.x for v in diagram.variables if v.latent and count > 1]
    x = factors[-1] if factors else (left + right) / 2
    return x, (bottom + 20 + 30 * count if marks else (top + bottom) / 2)


def drop_columns(canvas: Canvas, columns: Sequence[str], at: Point) -> None:
    document, under = canvas.document, canvas.variable_at(at)
    canvas.setFocus()
    if under is None and len(columns) == 1:
        _add_boxes(canvas, columns, at)
    elif under is None:
        _offer(canvas, columns, at)
    elif document.diagram.variable[under].latent:
        document.edit(
            tr("Add indicators"), partial(add_indicators, factor=under, indicators=columns)
        )
        canvas.reveal_selection()
    elif len(columns) == 1:
        document.edit(tr("Choose column"), partial(bind, box=under, column=columns[0]))
    else:
        document.say(tr("A box stands for one column. Drop several on an oval or on empty space."))


def _offer(canvas: Canvas, columns: Sequence[str], at: Point) -> None:
    menu = QMenu(canvas)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    text = tr("New &factor with these {count} indicators").format(count=len(columns))
    factor = menu.addAction(
        theme.icon("ellipse-outline"), text, lambda: _add_factor(canvas, columns, at)
    )
    boxes = tr("Loose &boxes")
    menu.addAction(theme.icon("rectangle-outline"), boxes, lambda: _add_boxes(canvas, columns, at))
    pixel = canvas.viewport.to_pixel(at).toPoint()
    pixel.setY(min(pixel.y(), canvas.height() - 40))
    menu.popup(canvas.mapToGlobal(pixel) - QPoint(20, 16))
    menu.setActiveAction(factor)


def _add_boxes(canvas: Canvas, columns: Sequence[str], at: Point) -> None:
    canvas.document.edit(tr("Add variables"), partial(add_boxes, columns=columns, at=snapped(at)))
    canvas.reveal_selection()


def _add_factor(canvas: Canvas, columns: Sequence[str], at: Point) -> None:
    document = canvas.document
    edit = partial(add_factor, indicators=columns, at=snapped(at), columns=document.columns)
    if document.edit(tr("Add factor"), edit):
        canvas.reveal_selection()
        canvas.rename(min(document.selection))
