"""The colours and line widths of a figure."""

from typing import NamedTuple


class Style(NamedTuple):
    """`numbers` is the size of the arrows' numbers, as a share of the names' size."""

    paper: str = "#ffffff"
    ink: str = "#1f2733"
    faint: str = "#5f6b80"
    stale: str = "#b9c0cc"
    box: str = "#ffffff"
    oval: str = "#edf2fc"
    selected: str = "#2463c9"
    trouble: str = "#c2372b"
    caution: str = "#b26a00"
    compared: str = "#8a3fc7"
    line: float = 1.1
    numbers: float = 0.9

    def in_the_dark(self) -> "Style":
        """For the screen alone. Exported figures are always on white."""
        return self._replace(
            paper="#1b1f27",
            ink="#dfe4ec",
            faint="#9aa5b8",
            stale="#545d6d",
            box="#222833",
            oval=self.oval
            if is_dark(self.oval)
            else "#222833"
            if self.oval == self.box
            else "#273349",
            selected="#79a9f7",
            trouble="#f2877d",
            caution="#e5ac55",
            compared="#c79af2",
        )


STYLES = {
    "colour": Style(),
    "journal": Style(ink="#000000", faint="#000000", oval="#ffffff", line=1.0),
    "slides": Style(
        ink="#16233b",
        faint="#3d4a63",
        box="#edf2fc",
        oval="#1d4f9e",
        selected="#0a9bf0",
        line=1.7,
        numbers=1.07,
    ),
}


def is_dark(colour: str) -> bool:
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue < 140


def legible(colour: str, on: str) -> str:
    """Return the colour, or black or white where it would not show on this fill."""
    return colour if is_dark(colour) != is_dark(on) else "#ffffff" if is_dark(on) else "#1f2733"
