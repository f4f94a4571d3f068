"""Lays out every model of a folder of cases: `python benchmarks/figures.py CASES [OUT]`.

A model passes if it comes back from its tidy diagram unchanged and nothing in the figure collides.
With OUT, the distinct figures are also drawn there on contact sheets, to be looked at.
"""

import argparse
import json
import sys
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from semstudio.diagram.convert import from_table, to_table
from semstudio.diagram.drawing import Diagram
from semstudio.diagram.layout.tidy import tidy
from semstudio.diagram.view import View
from semstudio.errors import ModelError
from semstudio.model.defaults import read_syntax
from semstudio.model.writer import write_syntax
from semstudio.render.export import ensure_application
from semstudio.render.figure import Figure
from semstudio.render.marks import Font, extent
from semstudio.render.overlay import Overlay
from semstudio.render.painter import paint, qt_font

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # the tests are not installed
from tests.diagram.overlaps import problems, typical_labels

ACROSS, DOWN, WIDTH, HEIGHT, TITLE = 4, 3, 640, 580, 24


def models(folder: Path) -> Iterator[tuple[str, str]]:
    """Yield the name and the syntax of each single-level model."""
    for path in sorted(folder.glob("*/*.json")):
        lines = json.loads(path.read_text(encoding="utf-8")).get("model")
        if lines and not any(line.strip().startswith("level:") for line in lines):
            yield f"{path.parent.name}/{path.stem}", "\n".join(lines)


def write_sheets(diagrams: Mapping[str, Diagram], folder: Path, stem: str = "sheet") -> None:
    ensure_application()
    folder.mkdir(parents=True, exist_ok=True)
    names, each = list(diagrams), ACROSS * DOWN
    for number, first in enumerate(range(0, len(names), each), 1):
        image = QImage(ACROSS * WIDTH, DOWN * HEIGHT, QImage.Format.Format_RGB32)
        image.fill(QColor("white"))
        for place, name in enumerate(names[first : first + each]):
            with QPainter(image) as painter:
                painter.translate(place % ACROSS * WIDTH, place // ACROSS * HEIGHT)
                _draw(painter, name, diagrams[name])
        path = folder / f"{stem}-{number}.png"
        if not image.save(str(path)):
            sys.exit(f"Cannot write {path}")


def _draw(painter: QPainter, name: str, diagram: Diagram) -> None:
    marks = Figure.of(diagram, View(), Overlay(typical_labels(diagram))).marks()
    left, top, right, bottom = extent(marks, margin=10)
    width, height = right - left, bottom - top
    painter.setPen(QColor("gray"))
    painter.drawRect(QRectF(0, 0, WIDTH, HEIGHT))
    painter.setFont(qt_font(Font(15, False, "")))
    painter.drawText(8, TITLE - 6, f"{name}, {width:.0f} × {height:.0f}")
    scale = min(1.0, WIDTH / width, (HEIGHT - TITLE) / height)
    painter.translate(WIDTH / 2, (HEIGHT + TITLE) / 2)
    painter.scale(scale, scale)
    painter.translate(-left - width / 2, -top - height / 2)
    paint(painter, marks)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("out", type=Path, nargs="?")
    arguments = parser.parse_args()
    distinct: dict[object, tuple[str, Diagram]] = {}
    passed = failed = skipped = 0
    slowest = 0.0, ""
    for name, text in models(arguments.cases):
        groups = ("one", "two") if "c(" in text else ("",)
        try:
            table = read_syntax(text, groups)
        except ModelError:
            skipped += 1
            continue
        start = time.perf_counter()
        diagram = tidy(from_table(table))
        slowest = max(slowest, (time.perf_counter() - start, name))
        found = problems(diagram)
        again = read_syntax(write_syntax(to_table(diagram, groups)), groups)
        if again.canonical() != table.canonical():
            found.append("the model changed on its way through the diagram")
        for line in found:
            print(f"{name}: {line}")
        passed, failed = passed + (not found), failed + bool(found)
        looks = tuple(v.centre for v in diagram.variables), tuple(typical_labels(diagram))
        distinct.setdefault(looks, (name, diagram))
    if not distinct:
        parser.error(f"{arguments.cases} has no models in */*.json")
    if arguments.out:
        write_sheets(dict(distinct.values()), arguments.out)
    print(f"{len(distinct)} distinct figures, {skipped} models skipped as the parser refuses them")
    print(f"Slowest layout: {slowest[1]}, {1000 * slowest[0]:.0f} ms")
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
