"""The texts that stand on a diagram: labels, fixed values or estimates."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from semstudio.diagram.drawing import Id
from semstudio.diagram.geometry.labels import LabelKey


@dataclass(frozen=True)
class Overlay:
    """Attributes:
    labels: the text on each arrow, and each variable's variance and mean.
    notes: a second line inside a variable, for its R².
    stale: the numbers belong to an older model, and are greyed.
    """

    labels: Mapping[LabelKey, str] = field(default_factory=dict)
    notes: Mapping[Id, str] = field(default_factory=dict)
    stale: bool = False
