"""Fonts and colours, for the selected items or for the whole figure."""

from typing import Any

from PySide6.QtGui import QColor, QFontDatabase, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QComboBox, QDoubleSpinBox, QWidget

from semstudio.diagram.drawing import Look
from semstudio.diagram.view import View
from semstudio.errors.language import tr
from semstudio.render.figure import NAME_SIZE
from semstudio.ui.dialogs.basics import Dialog
from semstudio.ui.widgets.basics import form, label

OTHER = "other"


def _choices(entries: list[tuple[str, Any]], value: Any) -> QComboBox:
    box = QComboBox()
    if all(value != data for _, data in entries):
        entries = [*entries, (str(value), value)]
    for text, data in entries:
        box.addItem(text, data)
    box.setCurrentIndex([data for _, data in entries].index(value))
    return box


def _families(usual: str, value: str) -> QComboBox:
    return _choices([(usual, ""), *((name, name) for name in QFontDatabase.families())], value)


def _points(value: float) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=1, minimum=4, maximum=72, suffix=" pt")
    box.setValue(value)
    return box


def _swatch(colour: str) -> QIcon:
    pixmap = QPixmap(14, 14)
    pixmap.fill(QColor(colour or "transparent"))
    return QIcon(pixmap)


def _colours(shades: list[str], value: str) -> QComboBox:
    names = tr("Grey"), tr("Blue"), tr("Green"), tr("Orange"), tr("Red"), tr("Purple")
    box = _choices([(tr("As the style has it"), ""), *zip(names, shades, strict=True)], value)
    for at in range(box.count()):
        box.setItemIcon(at, _swatch(box.itemData(at)))
    box.addItem(_swatch(""), tr("Other…"), OTHER)

    def choose_other(at: int) -> None:
        if box.itemData(at) == OTHER:
            colour = QColorDialog.getColor(parent=box)
            if colour.isValid():
                box.insertItem(at, _swatch(colour.name()), colour.name(), colour.name())
            box.setCurrentIndex(at if colour.isValid() else 0)

    box.activated.connect(choose_other)
    return box


class LookDialog(Dialog):
    def __init__(self, parent: QWidget, look: Look, view: View) -> None:
        super().__init__(parent, tr("Font and colour"))
        self._look, self._per_pixel = look, view.font_points / NAME_SIZE
        self.family = _families(tr("As the figure has it"), look.font_family)
        self.points = _points((look.font_size or NAME_SIZE) * self._per_pixel)
        self._given = self.points.value()
        self.weight = _choices(
            [(tr("Usual"), None), (tr("Bold"), True), (tr("Regular"), False)], look.bold
        )
        self.colour = _colours(
            ["#6b7585", "#2463c9", "#1c7c46", "#b26a00", "#c2372b", "#7a45b5"], look.colour
        )
        self.fill = _colours(
            ["#e9ecf1", "#dbe7fb", "#dcf2e3", "#fdebd0", "#fbdedb", "#ebe0f7"], look.fill
        )
        names = tr("Font"), tr("Size"), tr("Weight"), tr("Line and text"), tr("Fill")
        fields = self.family, self.points, self.weight, self.colour, self.fill
        self.lay_out(form(*zip(names, fields, strict=True)))

    def changes(self) -> dict[str, Any]:
        """Return only what the user changed, so that items keep what else sets them apart."""
        resized = self.points.value() != self._given
        fields = {
            "font_family": self.family.currentData(),
            "font_size": self.points.value() / self._per_pixel if resized else self._look.font_size,
            "bold": self.weight.currentData(),
            "colour": self.colour.currentData(),
            "fill": self.fill.currentData(),
        }
        return {name: value for name, value in fields.items() if value != getattr(self._look, name)}


class FigureFontDialog(Dialog):
    def __init__(self, parent: QWidget, view: View) -> None:
        super().__init__(parent, tr("Figure font"))
        self.family, self.points = _families("Arial", view.font_family), _points(view.font_points)
        about = label(
            tr("The size of names in an exported figure. All else scales with it."), "detail"
        )
        self.lay_out(form((tr("Font"), self.family), (tr("Size"), self.points)), about)

    def changes(self) -> dict[str, Any]:
        return {"font_family": self.family.currentData(), "font_points": self.points.value()}
