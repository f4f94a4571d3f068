"""The one painter of marks, for the screen, the clipboard and files."""

import math
from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen

from semstudio.diagram.drawing import Point
from semstudio.diagram.geometry.shapes import Route, Shape
from semstudio.render.marks import ArrowMark, Font, Mark, ShapeMark, TextMark

# Qt's own fallback picks a Japanese face for Hanzi, so the Chinese and Korean ones are named.
FAMILIES = [
    *("Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"),
    *("Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC"),
    *("Malgun Gothic", "Apple SD Gothic Neo", "Noto Sans CJK KR"),
]


def paint(painter: QPainter, marks: Iterable[Mark]) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for mark in marks:
        if isinstance(mark, TextMark):
            _text(painter, mark)
        elif isinstance(mark, ArrowMark):
            _arrow(painter, mark)
        else:
            _shape(painter, mark)


def rectangle(shape: Shape) -> QRectF:
    return QRectF(shape.x - shape.width / 2, shape.y - shape.height / 2, shape.width, shape.height)


@lru_cache(maxsize=64)
def qt_font(font: Font) -> QFont:
    made = QFont()
    made.setFamilies([font.family] * bool(font.family) + FAMILIES)
    made.setPixelSize(max(1, round(font.size)))
    made.setBold(font.bold)
    # Hinted glyphs change width with the zoom, and the layout would not hold.
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return made


@lru_cache(maxsize=256)
def _pen(colour: str, width: float = 1.0, dashed: bool = False) -> QPen:
    pen = QPen(QColor(colour), width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashed:
        pen.setDashPattern([5 / width, 3.5 / width])
    return pen


@lru_cache(maxsize=256)
def _brush(colour: str) -> QBrush:
    return QBrush(QColor(colour)) if colour else QBrush()


def _shape(painter: QPainter, mark: ShapeMark) -> None:
    painter.setPen(_pen(mark.colour, mark.width, mark.dashed))
    painter.setBrush(_brush(mark.fill))
    if mark.shape.oval:
        painter.drawEllipse(rectangle(mark.shape))
    else:
        painter.drawRoundedRect(rectangle(mark.shape), 2, 2)


def _arrow(painter: QPainter, mark: ArrowMark) -> None:
    line, heads = _arrow_paths(mark.route, mark.width, mark.heads)
    painter.strokePath(line, _pen(mark.colour, mark.width, mark.dashed))
    painter.fillPath(heads, _brush(mark.colour))


@lru_cache(maxsize=4096)
def _arrow_paths(route: Route, width: float, count: int) -> tuple[QPainterPath, QPainterPath]:
    length, heads = 7 + 1.8 * width, QPainterPath()

    def head(tip: Point, *behind: Point) -> QPointF:
        """Add an arrowhead, and return where the line must stop so as not to blunt it."""
        x, y = next((point for point in behind if math.dist(point, tip) > 0.5), (0.0, 0.0))
        way = QPointF(x - tip[0], y - tip[1]) * (length / (math.dist((x, y), tip) or 1))
        base, side = QPointF(*tip) + way, QPointF(-way.y(), way.x()) * 0.36
        heads.addPolygon([QPointF(*tip), base + side, base - side, QPointF(*tip)])
        return QPointF(*tip) + way * 0.8

    # The head follows the chord that it covers. On a tight curve the end tangent would look bent.
    share = min(0.3, length / (2.2 * math.dist(route.start, route.at(0.5)) + 1))
    start = QPointF(*route.start)
    if count == 2:
        start = head(route.start, route.at(share), route.end)
    end = head(route.end, route.at(1 - share), route.start) if count else QPointF(*route.end)
    line = QPainterPath(start)
    line.cubicTo(QPointF(*route.control1), QPointF(*route.control2), end)
    return line, heads


def _text(painter: QPainter, mark: TextMark) -> None:
    box = mark.box
    if mark.fill:
        painter.fillRect(rectangle(box), _brush(mark.fill))
    font, lines = typeset(mark.text, mark.font, box.width)
    painter.setFont(font)
    painter.setPen(_pen(mark.colour))
    for line, x, y in lines:
        painter.drawText(QPointF(box.x + x, box.y + y), line)


@lru_cache(maxsize=8192)
def typeset(text: str, font: Font, room: float) -> tuple[QFont, list[tuple[str, float, float]]]:
    """Return a font that fits the room, and each line with its baseline's start from the centre."""
    lines = text.split("\n")
    while True:
        metrics = QFontMetricsF(qt_font(font))
        widths = [metrics.horizontalAdvance(line) for line in lines]
        if max(widths) <= room + 1 or font.size <= 6:
            break
        font = font._replace(size=round(font.size) - 1)
    leading = 1.2 * font.size
    top = metrics.capHeight() / 2 - leading * (len(lines) - 1) / 2
    return qt_font(font), [(s, -widths[n] / 2, top + n * leading) for n, s in enumerate(lines)]
