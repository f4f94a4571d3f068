"""Names the estimators, and picks the statistics that go with each."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from semstudio import __version__
from semstudio.errors.language import tr

if TYPE_CHECKING:
    from semstudio.analysis.result import Result

PROGRAMS = {"lavaan": "lavaan", "amos": "Amos", "lisrel": "LISREL"}
"""Whose numbers each convention reproduces."""


def estimators() -> dict[str, str]:
    return {
        "ML": tr("Maximum likelihood, for roughly normal data. The same as in Amos."),
        "MLR": tr("ML with robust errors and χ², for non-normal data. It goes with FIML."),
        "MLM": tr("ML with the Satorra-Bentler χ², for complete non-normal data."),
        "MLMV": tr("Like MLM, with a χ² that is also adjusted in variance."),
        "MLMVS": tr("Like MLMV, but it adjusts the degrees of freedom."),
        "WLSMV": tr("For ordinal items: polychoric correlations, with robust errors and χ²."),
        "ULSMV": tr("Like WLSMV, with equal weights. It suits small samples."),
        "GLS": tr("Generalized least squares, for normal data."),
        "WLS": tr("Distribution-free, Amos's ADF. It needs thousands of cases."),
        "DWLS": tr("Diagonally weighted least squares, for continuous data."),
        "ULS": tr("Unweighted least squares. Its results depend on the units."),
    }


def treatments() -> dict[str, tuple[str, str]]:
    """Return the name and the meaning of each treatment of gaps."""
    return {
        "fiml": ("FIML", tr("Uses every answer. Assumes values missing at random.")),
        "listwise": (
            tr("listwise"),
            tr("Uses complete cases. Assumes values missing completely at random."),
        ),
        "pairwise": (
            tr("pairwise"),
            tr("Uses each pair's cases. Assumes values missing completely at random."),
        ),
    }


def index_kind(measures: Mapping[str, float]) -> str:
    """Return which CFI, TLI and RMSEA to lead with.

    For ordinal items the robust ones need a positive definite matrix, and are blind to thresholds
    that are held equal across groups.
    """
    if "chisq_scaled" not in measures:
        return ""
    ordinal_groups = measures["ngroups"] > 1 and math.isnan(measures["logl"])
    return "scaled" if ordinal_groups or math.isnan(measures["cfi_robust"]) else "robust"


def of_kind(measures: Mapping[str, float], kind: str) -> dict[str, float]:
    """Return the measures with the scaled or the robust ones under the plain names."""
    end = f"_{kind}"
    return {**measures, **{n.removesuffix(end): v for n, v in measures.items() if n.endswith(end)}}


def reported(measures: Mapping[str, float]) -> Mapping[str, float]:
    """Return the measures to report for the estimator, under the plain names."""
    kind = index_kind(measures)
    return of_kind(of_kind(measures, "scaled"), kind) if kind else measures


def scaling_note(measures: Mapping[str, float]) -> str:
    notes = {
        "robust": tr("scaled χ², robust CFI, TLI and RMSEA"),
        "scaled": tr("scaled χ², CFI, TLI and RMSEA"),
    }
    return notes.get(index_kind(measures), "")


def method_line(result: Result, brief: bool = False) -> str:
    """`brief` leaves out what the fit strip has no room for."""
    options, parts = result.options, [result.estimator]
    if (
        (result.estimator == "ML" and not result.missing)
        or options.convention != "lavaan"
        or not brief
    ):
        text = tr("{estimator} as in {program}")
        parts = [text.format(estimator=result.estimator, program=PROGRAMS[options.convention])]
    parts += [treatments()[result.missing][0]] if result.missing else []
    if not brief:
        parts += [options.parameterization] * bool(result.table.ordinal)
        for text, names in (
            (tr("auxiliary: {names}"), result.table.auxiliary),
            (tr("clusters: {names}"), filter(None, [options.cluster])),
            (tr("weights: {names}"), filter(None, [options.weights])),
        ):
            parts += [text.format(names=listed)] if (listed := ", ".join(names)) else []
    cases = tr("{used:,} of {read:,} cases").format(used=result.n_used, read=result.n_read)
    return " · ".join([*parts, cases])


def provenance(result: Result) -> str:
    return f"SEM Studio {__version__} · {method_line(result)}"
