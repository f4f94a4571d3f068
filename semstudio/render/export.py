"""Writes a figure as SVG, PDF or PNG, cropped to its content."""

import math
import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator

from semstudio.errors import FileError
from semstudio.errors.language import tr
from semstudio.project.swap import replacing
from semstudio.render.figure import Figure
from semstudio.render.marks import extent
from semstudio.render.painter import paint

FORMATS = ("svg", "pdf", "png")
SCREEN_DPI, PRINT_DPI = 96, 300
MAX_PIXELS = 100e6


def ensure_application() -> None:
    """Fonts need an application. Without a window it runs offscreen, where no display is needed."""
    if QGuiApplication.instance() is None:
        if os.name != "nt":  # There is always a display on Windows, and offscreen has no fonts.
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QGuiApplication([])


def save_figure(figure: Figure, path: Path) -> None:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        message = tr("{name} must end in .svg, .pdf or .png.").format(name=path.name)
        raise FileError(message, "unknown_format")
    content = figure_bytes(figure, kind)
    with replacing(path) as file:
        file.write(content)


def figure_bytes(figure: Figure, kind: str) -> bytes:
    ensure_application()
    marks = figure.marks()
    left, top, right, bottom = extent(marks, margin=10)
    size = QSize(math.ceil(right - left), math.ceil(bottom - top))

    def draw(device: QPaintDevice, scale: float = 1.0) -> None:
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.fillRect(QRectF(0, 0, size.width(), size.height()), QColor(figure.style.paper))
            painter.translate(-left, -top)
            paint(painter, marks)

    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    {"svg": _svg, "pdf": _pdf, "png": _png}[kind](buffer, size, draw)
    return bytes(buffer.data().data())


Draw = Callable[[QPaintDevice, float], None]


def _svg(buffer: QBuffer, size: QSize, draw: Draw) -> None:
    svg = QSvgGenerator()
    svg.setOutputDevice(buffer)
    svg.setResolution(SCREEN_DPI)
    svg.setSize(size)
    svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
    svg.setTitle(tr("Path diagram"))
    svg.setDescription("SEM Studio")
    draw(svg, 1.0)


def _pdf(buffer: QBuffer, size: QSize, draw: Draw) -> None:
    pdf = QPdfWriter(buffer)
    pdf.setCreator("SEM Studio")
    pdf.setResolution(SCREEN_DPI)
    inches = QSizeF(size) / SCREEN_DPI
    pdf.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    pdf.setPageMargins(QMarginsF())
    draw(pdf, 1.0)


def _png(buffer: QBuffer, size: QSize, draw: Draw) -> None:
    scale = min(PRINT_DPI / SCREEN_DPI, math.sqrt(MAX_PIXELS / size.width() / size.height()))
    image = QImage(size * scale, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    draw(image, scale)
    dots_per_metre = round(scale * SCREEN_DPI / 0.0254)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    image.save(buffer, "PNG")  # type: ignore[call-overload]  # the stub wrongly asks for bytes
