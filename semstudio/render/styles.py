"""The colours and line widths of a figure."""

from typing import NamedTuple


class Style(NamedTuple):
    paper: str = "#ffffff"
    ink: str = "#1f2733"
    faint: str = "#5f6b80"
    stale: str = "#b9c0cc"
    box: str = "#ffffff"
    oval: str = "#edf2fc"
    selected: str = "#2463c9"
    trouble: str = "#c2372b"
    caution: str = "#b26a00"
    line: float = 1.1


COLOUR = Style()
