"""What a figure shows of a model and its estimates. It is saved with the project."""

from typing import Literal

from msgspec import Struct

Numbers = Literal["labels", "estimates", "standardized"]


class View(Struct, frozen=True):
    numbers: Numbers = "standardized"
    decimals: int = 2
    font_size: float = 14.0
