r"""Fills in the live values of a caption, such as \cmin and \cfi. The words are Amos's."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from semstudio.errors.language import tr
from semstudio.report import numbers
from semstudio.report.baseline import INCREMENTAL, chosen_baseline
from semstudio.report.method import reported, scaling_note

if TYPE_CHECKING:
    from semstudio.analysis.result import Result

USUAL = "χ²(\\df) = \\cmin, p = \\p, CFI = \\cfi, RMSEA = \\rmsea, SRMR = \\srmr"

_ALIASES = {
    "cmin": "chisq",
    "p": "pvalue",
    "rmsealo": "rmsea_ci_lower",
    "rmseahi": "rmsea_ci_upper",
    "pclose": "rmsea_pvalue",
    "n": "ntotal",
}
_COUNTS = ("df", "npar", "ntotal")
_UNBOUNDED = ("chisq", "cmindf", "aic", "bic", "logl", "ecvi", "rmr")
_BOUNDED = ("cfi", "tli", "nfi", "rfi", "ifi", "pnfi", "gfi", "agfi", "pgfi", "srmr", "rmsea")
WORDS = sorted({*_ALIASES, *_COUNTS, *_UNBOUNDED, *_BOUNDED} - {*_ALIASES.values()})


def fill(text: str, result: Result | None) -> str:
    """A word with no value yet becomes "…", and one that is not known stays as typed.

    A last line names the baseline, where a value rests on a chosen one.
    """
    words = set()

    def value(match: re.Match[str]) -> str:
        equals, word = match[1] or "", match[2].lower()
        if word not in WORDS and word not in _ALIASES.values():
            return match[0]
        words.add(word)
        shown = _formatted(_ALIASES.get(word, word), result) if result else ""
        return shown if shown.startswith("<") else equals + (shown or "…")  # not "p = < .001"

    filled = re.sub(r"(= *)?\\([A-Za-z_]+)", value, text)
    if result and words.intersection(INCREMENTAL) and (name := chosen_baseline(result)):
        filled += "\n" + tr("Baseline: {name}").format(name=name)
    if result and words.difference(("n", "npar")) and (note := scaling_note(result.fit_measures)):
        filled += f"\n{result.estimator}: {note}"
    return filled


def _formatted(name: str, result: Result) -> str:
    measures = reported(result.fit_measures)
    if name == "cmindf":
        return numbers.fixed(measures["chisq"] / measures["df"]) if measures["df"] else ""
    if name == "df":
        return numbers.degrees(measures[name])
    if name in _COUNTS or name in _UNBOUNDED:
        return numbers.fixed(measures[name], 0 if name in _COUNTS else 3)
    return (numbers.p_value if name.endswith("pvalue") else numbers.bounded)(measures[name])
