"""What a figure shows of a model and its estimates. It is saved with the project."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Numbers = Literal["labels", "estimates", "standardized"]


class Suggesting(Struct, frozen=True):
    """Which modification indices are listed, and whether the largest are drawn."""

    shown: bool = False
    threshold: float = 4.0
    covariances: bool = True
    loadings: bool = True
    paths: bool = True


class View(Struct, frozen=True):
    """Attributes:
    detail: what stands under each arrow's estimate.
    font_points: the size of names in an exported figure. All else is scaled with it.
    """

    numbers: Numbers = "standardized"
    decimals: Annotated[int, Meta(ge=1, le=6)] = 2
    detail: Literal["none", "se", "interval"] = "none"
    stars: bool = True
    variances: bool = True
    r_squared: bool = True
    error_circles: bool = True
    structural_only: bool = False
    dash_insignificant: bool = False
    width_by_strength: bool = False
    style: Literal["colour", "journal", "slides"] = "colour"
    font_family: str = ""
    font_points: Annotated[float, Meta(ge=4, le=72)] = 10.5
    suggesting: Suggesting = Suggesting()
