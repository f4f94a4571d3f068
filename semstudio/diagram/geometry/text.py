"""The size of a text in Arial, without asking a font engine."""

import unicodedata
from functools import lru_cache

LINE = 1.2
"""The height of a line, in em."""

# Advance widths of the characters from the space to the tilde, in thousandths of an em.
_REGULAR = """
    278 278 355 556 556 889 667 191 333 333 389 584 278 333 278 278 556 556 556 556 556 556 556 556
    556 556 278 278 584 584 584 556 1015 667 667 722 722 667 611 778 722 278 500 667 556 833 722 778
    667 778 722 667 611 722 667 944 667 667 611 278 278 278 469 556 333 556 556 500 556 556 278 556
    556 222 222 500 222 833 556 556 556 556 333 500 278 556 500 722 500 500 500 334 260 334 584
"""
_BOLD = """
    278 333 474 556 556 889 722 238 333 333 389 584 278 333 278 278 556 556 556 556 556 556 556 556
    556 556 333 333 584 584 584 611 975 722 722 722 722 667 611 778 722 278 556 722 611 833 722 778
    667 778 722 667 611 722 667 944 667 667 611 333 278 333 584 556 333 556 611 556 611 556 333 611
    611 278 278 556 278 889 611 611 611 611 389 556 333 611 556 778 556 556 500 389 280 389 584
"""
_SIGNS = {"−": 584, "×": 584, "±": 549, "²": 333, "³": 333, "·": 333, "–": 556, "—": 1000}
_WIDTHS = {
    bold: {chr(code): int(width) for code, width in enumerate(table.split(), 32)} | _SIGNS
    for bold, table in ((False, _REGULAR), (True, _BOLD))
}


@lru_cache(maxsize=8192)
def text_size(text: str, font_size: float, bold: bool = False) -> tuple[float, float]:
    """Return the width and the height. A newline breaks the line."""
    lines = unicodedata.normalize("NFC", text).split("\n")
    width = max(sum(_advance(character, bold) for character in line) for line in lines)
    return width * font_size / 1000, LINE * font_size * len(lines)


def _advance(character: str, bold: bool) -> int:
    widths = _WIDTHS[bool(bold)]
    if character in widths:
        return widths[character]
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1000
    # An accented letter is as wide as its base. Greek and Cyrillic are near an O or an o.
    base = unicodedata.normalize("NFD", character)[0]
    return widths.get(base, widths["O" if character.isupper() else "o"] + 20)
