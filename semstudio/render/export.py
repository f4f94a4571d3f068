"""Writes a figure as SVG, PDF or PNG, cropped to its content."""

import math
import os
from collections.abc import Callable, Iterator
from html import escape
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
from semstudio.render.figure import NAME_SIZE, Figure
from semstudio.render.marks import Mark, TextMark, extent
from semstudio.render.painter import paint, typeset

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
    texts = [mark for mark in marks if isinstance(mark, TextMark)] if kind == "svg" else []
    left, top, right, bottom = extent(marks, margin=10)
    size = QSize(math.ceil(right - left), math.ceil(bottom - top))

    def draw(device: QPaintDevice, scale: float = 1.0) -> None:
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.fillRect(QRectF(0, 0, size.width(), size.height()), QColor(figure.style.paper))
            painter.translate(-left, -top)
            paint(painter, map(_blank, marks) if texts else marks)

    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    {"svg": _svg, "pdf": _pdf, "png": _png}[kind](
        buffer, size, draw, figure.view.font_points * SCREEN_DPI / 72 / NAME_SIZE
    )
    content = bytes(buffer.data().data())
    if kind != "svg":
        return content
    lettering = "".join(line for mark in texts for line in _svg_text(mark, left, top))
    return content.replace(b"</svg>", f"{lettering}</svg>".encode())


def _blank(mark: Mark) -> Mark:
    return mark._replace(text="") if isinstance(mark, TextMark) else mark


def _svg_text(mark: TextMark, left: float, top: float) -> Iterator[str]:
    """Qt would cut a name in two where its script changes, and pin each part for one font."""
    font, lines = typeset(mark.text, mark.font, mark.box.width)
    families = escape(", ".join([*font.families(), "sans-serif"]))
    for line, _, y in lines:
        text = escape("".join(char if char.isprintable() else " " for char in line))
        yield (
            f'<text x="{mark.box.x - left:.2f}" y="{mark.box.y + y - top:.2f}" '
            f'text-anchor="middle" fill="{escape(mark.colour)}" font-family="{families}" '
            f'font-size="{font.pixelSize()}" font-weight="{font.weight().value}">{text}</text>\n'
        )


Draw = Callable[[QPaintDevice, float], None]


def _svg(buffer: QBuffer, size: QSize, draw: Draw, zoom: float) -> None:
    svg = QSvgGenerator()
    svg.setOutputDevice(buffer)
    svg.setResolution(SCREEN_DPI)
    svg.setSize(size * zoom)
    svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
    svg.setTitle(tr("Path diagram"))
    svg.setDescription("SEM Studio")
    draw(svg, 1.0)


def _pdf(buffer: QBuffer, size: QSize, draw: Draw, zoom: float) -> None:
    pdf = QPdfWriter(buffer)
    pdf.setCreator("SEM Studio")
    pdf.setResolution(SCREEN_DPI)
    inches = QSizeF(size) * zoom / SCREEN_DPI
    pdf.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    pdf.setPageMargins(QMarginsF())
    draw(pdf, zoom)


def _png(buffer: QBuffer, size: QSize, draw: Draw, zoom: float) -> None:
    scale = min(zoom * PRINT_DPI / SCREEN_DPI, math.sqrt(MAX_PIXELS / size.width() / size.height()))
    image = QImage(size * scale, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    draw(image, scale)
    dots_per_metre = round(scale / zoom * SCREEN_DPI / 0.0254)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    image.save(buffer, "PNG")  # type: ignore[call-overload]  # the stub wrongly asks for bytes
