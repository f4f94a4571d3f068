"""Which baseline a CFI rests on. Two that rest on different ones cannot be set side by side."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
    from semstudio.analysis.result import Result

INCREMENTAL = ("cfi", "tli", "nfi", "rfi", "ifi", "pnfi", "pcfi")

_usual: WeakKeyDictionary[Result, Mapping[str, float]] = WeakKeyDictionary()


def chosen_baseline(result: Result) -> str:
    """Return the baseline's name, or nothing where it is the independence model."""
    return result.baseline_name if result.has_chosen_baseline else ""


def usual_measures(result: Result) -> Mapping[str, float]:
    """Return the fit measures against the independence model, whichever baseline was chosen."""
    from semstudio.analysis.result import Result  # NumPy loads after the window shows.

    if not chosen_baseline(result):
        return result.fit_measures
    if result not in _usual:  # The list of models asks at every edit.
        _usual[result] = Result(result.solution, result.options, list).fit_measures
    return _usual[result]
