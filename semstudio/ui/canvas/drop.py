"""What happens to columns that are dropped on the canvas."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from semstudio.diagram.drawing import Point
from semstudio.diagram.edits.factors import add_factor, add_factors_by_stem, add_indicators, by_stem
from semstudio.diagram.edits.structure import add_controls, building_blocks
from semstudio.diagram.edits.variables import add_boxes, bind
from semstudio.errors import listing
from semstudio.errors.language import tr
from semstudio.render.marks import extent
from semstudio.ui import theme
from semstudio.ui.canvas.gesture import snapped
from semstudio.ui.widgets.basics import literal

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
    offers = [
        ("oval", tr("New &factor with these {count} indicators"), _add_factor),
        ("box", tr("Loose &boxes"), _add_boxes),
    ]
    diagram = canvas.document.diagram
    stems = by_stem(name for name in columns if name not in diagram.named)
    if len(stems) > 1:
        offers.insert(0, ("ovals", tr("A factor for each &stem: {stems}"), drop_as_factors))
    if diagram.endogenous.intersection(building_blocks(diagram)):
        offers.append(("controls", tr("Add as &controls"), drop_as_controls))
    for icon, text, add in offers:
        text = text.format(count=len(columns), stems=literal(listing(stems, most=6)))
        menu.addAction(theme.icon(icon), text, partial(add, canvas, columns, at))
    pixel = canvas.viewport.to_pixel(at).toPoint()
    pixel.setY(min(pixel.y(), canvas.height() - 40))
    menu.popup(canvas.mapToGlobal(pixel) - QPoint(20, 16))
    menu.setActiveAction(menu.actions()[0])


def _add_boxes(canvas: Canvas, columns: Sequence[str], at: Point) -> None:
    canvas.document.edit(tr("Add variables"), partial(add_boxes, columns=columns, at=snapped(at)))
    canvas.reveal_selection()


def _add_factor(canvas: Canvas, columns: Sequence[str], at: Point) -> None:
    document = canvas.document
    edit = partial(add_factor, indicators=columns, at=snapped(at), columns=document.columns)
    if document.edit(tr("Add factor"), edit):
        canvas.reveal_selection()
        canvas.rename(min(document.selection))


def drop_as_factors(canvas: Canvas, columns: Sequence[str], at: Point) -> None:
    edit = partial(add_factors_by_stem, chosen=columns, at=at, columns=canvas.document.columns)
    canvas.document.edit(tr("Add factors"), edit)
    canvas.reveal_selection()


def drop_as_controls(canvas: Canvas, columns: Sequence[str], at: Point) -> None:
    document, data = canvas.document, canvas.document.project.data
    if text := [name for name in columns if data and data.is_text(name)]:
        document.say(
            tr("A control needs numbers, such as 0 and 1, but there is text in {names}.").format(
                names=listing(text)
            )
        )
        return
    document.edit(
        tr("Add controls"), partial(add_controls, columns=columns, chosen=document.selection)
    )
    canvas.reveal_selection()
