"""The table of fit measures, each with its meaning and with the customary guidance."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from semstudio.errors.language import tr
from semstudio.report import numbers
from semstudio.report.baseline import INCREMENTAL, chosen_baseline
from semstudio.report.method import index_kind, of_kind, provenance, reported
from semstudio.report.sheet import Column, Sheet

if TYPE_CHECKING:
    from semstudio.analysis.result import Result

LEADING = ("chisq", "cfi", "tli", "rmsea", "srmr")
CLOSE_FIT = ("rmsea_pvalue", "rmsea_notclose_pvalue")
OF_LIKELIHOOD = ("logl", "aic", "bcc", "bic", "bic2", "caic", "ecvi", "mecvi")
UNAFFECTED = ("npar", "fmin", "rmr", "gfi", "agfi", "pgfi", "pratio", *OF_LIKELIHOOD)
"""What no scaling of the chi-square would change."""


class Measure(NamedTuple):
    title: str
    about: str
    guidance: str = ""
    show: Callable[[float], str] = numbers.bounded


def _measures() -> dict[str, Measure]:
    plain, count = numbers.fixed, numbers.count
    high, low = (
        tr("Customary: ≥ {limit} ({source})"),
        tr("Customary: ≤ {limit} ({source})"),
    )
    hu, smaller = "Hu & Bentler, 1999", tr("For comparing models: smaller is better")
    return {
        "chisq": Measure(
            "χ²",
            tr("Tests whether the model fits the population exactly. Amos calls it CMIN."),
            tr("A small p speaks against the model"),
            plain,
        ),
        "cfi": Measure(
            "CFI",
            tr("Comparative fit index: the share of the baseline's misfit that the model removes."),
            high.format(limit=".95", source=hu),
        ),
        "tli": Measure(
            "TLI",
            tr(
                "Tucker-Lewis index, or NNFI: like CFI, but per degree of freedom. It can exceed 1."
            ),
            high.format(limit=".95", source=hu),
        ),
        "rmsea": Measure(
            tr("RMSEA [90% CI]"),
            tr("Root mean square error of approximation: misfit per degree of freedom."),
            low.format(limit=".06", source=hu),
        ),
        "srmr": Measure(
            "SRMR",
            tr("The typical size of a standardized residual covariance."),
            low.format(limit=".08", source=hu),
        ),
        "npar": Measure(
            tr("Parameters"), tr("The number of free parameters, net of equalities."), show=count
        ),
        "chisq_df": Measure(
            "χ²/df",
            tr("The relative chi-square. Under any misfit it grows with N."),
            low.format(limit="3", source="Carmines & McIver, 1981"),
            plain,
        ),
        "chisq_nt": Measure(
            tr("Normal theory χ²"),
            tr("LISREL's weighted least squares chi-square, C2. The other measures rest on C1."),
            show=plain,
        ),
        "rmsea_pvalue": Measure(
            tr("Close fit, p"),
            tr("Tests RMSEA ≤ .05. Amos calls it PCLOSE."),
            tr("A small p speaks against close fit"),
            numbers.p_value,
        ),
        "rmsea_notclose_pvalue": Measure(
            tr("Not-close fit, p"),
            tr("Tests RMSEA ≥ .08."),
            tr("A small p speaks against poor fit"),
            numbers.p_value,
        ),
        "fmin": Measure(
            "FMIN",
            tr("The minimum of the discrepancy function. lavaan prints half of it."),
            show=plain,
        ),
        "ncp": Measure(
            tr("NCP [90% CI]"),
            tr("The noncentrality parameter: χ² less its degrees of freedom."),
            show=plain,
        ),
        "f0": Measure(
            tr("F0 [90% CI]"), tr("The estimated discrepancy in the population."), show=plain
        ),
        "rmr": Measure(
            "RMR",
            tr("The typical size of a residual covariance, in the data's units."),
            show=numbers.estimate,
        ),
        "gfi": Measure(
            "GFI",
            tr("Goodness of fit index: the share of the sample moments accounted for."),
        ),
        "agfi": Measure("AGFI", tr("GFI adjusted for degrees of freedom.")),
        "pgfi": Measure("PGFI", tr("GFI times the share of moments left as degrees of freedom.")),
        "nfi": Measure(
            "NFI",
            tr("Normed fit index: by what share χ² is below the baseline's."),
            high.format(limit=".90", source="Bentler & Bonett, 1980"),
        ),
        "rfi": Measure("RFI", tr("Relative fit index: NFI on χ²/df.")),
        "ifi": Measure("IFI", tr("Incremental fit index: NFI made less dependent on N.")),
        "pratio": Measure("PRATIO", tr("The model's degrees of freedom over the baseline's.")),
        "pnfi": Measure("PNFI", tr("NFI times PRATIO.")),
        "pcfi": Measure("PCFI", tr("CFI times PRATIO.")),
        "logl": Measure(
            tr("Log-likelihood"), tr("The normal log-likelihood at the estimates."), show=plain
        ),
        "aic": Measure(
            "AIC",
            tr("Akaike's criterion. lavaan builds it on the likelihood, Amos and LISREL on χ²."),
            smaller,
            plain,
        ),
        "bcc": Measure(
            "BCC",
            tr("Browne and Cudeck's criterion: AIC with a slightly larger penalty."),
            smaller,
            plain,
        ),
        "bic": Measure(
            "BIC", tr("The Bayesian criterion, whose penalty grows with N."), smaller, plain
        ),
        "bic2": Measure("SABIC", tr("BIC adjusted for sample size."), smaller, plain),
        "caic": Measure("CAIC", tr("Consistent AIC, with the largest penalty."), smaller, plain),
        "ecvi": Measure(
            tr("ECVI [90% CI]"),
            tr("The discrepancy to be expected in another sample of this size."),
            smaller,
            plain,
        ),
        "mecvi": Measure("MECVI", tr("ECVI with BCC's penalty."), smaller, plain),
        "hoelter_05": Measure(
            tr("Hoelter's N, .05"),
            tr("The largest N at which χ² would pass at the .05 level."),
            high.format(limit="200", source="Hoelter, 1983"),
            count,
        ),
        "hoelter_01": Measure(
            tr("Hoelter's N, .01"),
            tr("The same at the .01 level. LISREL calls it critical N."),
            show=count,
        ),
    }


UNTESTABLE = ("tli", "rmsea", "rfi", "agfi", "pgfi")


def _cell(name: str, measure: Measure, values: Mapping[str, float]) -> str:
    text = measure.show(values[name])
    if not values["df"] and name in UNTESTABLE:
        return ""
    if name == "chisq" and text:
        test = ", " + numbers.p_is(values["pvalue"]) if values["df"] else ""
        return f"{text}, df = {numbers.degrees(values['df'])}{test}"
    if values["df"] and not math.isnan(values.get(f"{name}_ci_lower", math.nan)):
        lower, upper = (measure.show(values[f"{name}_ci_{end}"]) for end in ("lower", "upper"))
        return f"{text} [{lower}, {upper}]"
    return text


def exact_fit(result: Result) -> str:
    """Say plainly what the test of exact fit found."""
    measures = reported(result.fit_measures)
    if not measures["df"]:
        return tr("With no degrees of freedom, fit is untestable.")
    if math.isnan(measures["pvalue"]):
        return tr("The scaled test is not defined for these data.")
    if measures["pvalue"] < 0.05:
        return tr("The exact-fit test fails ({p}).").format(p=numbers.p_is(measures["pvalue"]))
    return tr("The exact-fit test does not reject the model ({p}).").format(
        p=numbers.p_is(measures["pvalue"])
    )


def _lines(
    shown: Mapping[str, Measure], leading: str, both: bool, everything: bool
) -> list[tuple[str, str, Measure]]:
    """Return each row's name, kind and measure. An estimator that scales has several kinds."""
    if not leading:
        return [(name, "", measure) for name, measure in shown.items()]
    titles = {
        "scaled": tr("Scaled {name}"),
        "robust": tr("Robust {name}"),
        "": tr("Unscaled {name}"),
    }
    guidance = {
        "scaled": tr("As Mplus prints it"),
        "": tr("Not corrected: do not report"),
    }

    def line(name: str, kind: str) -> tuple[str, str, Measure]:
        m = shown[name]._replace(title=titles[kind].format(name=shown[name].title))
        leads = kind == ("scaled" if name == "chisq" else leading)
        return name, kind, m if leads else m._replace(guidance=guidance[kind])

    indices = ("cfi", "tli", "rmsea")
    found = [
        line("chisq", "scaled"),
        *(line(name, leading) for name in indices),
        ("srmr", "", shown["srmr"]),
    ]
    found += [line(name, "scaled") for name in indices if both and leading == "robust"]
    if everything:
        factor = Measure(tr("Scaling factor"), tr("What χ² was divided by."), show=numbers.fixed)
        found += [
            ("chisq_scaling_factor", "", factor),
            *(line(name, leading) for name in CLOSE_FIT),
        ]
        rest = [name for name in shown if name not in ("srmr", *CLOSE_FIT)]
        found += [(name, "", shown[name]) for name in rest if name in UNAFFECTED]
        found += [line(name, "") for name in rest if name not in UNAFFECTED]
    return found


def fit_sheet(result: Result, everything: bool = True) -> Sheet:
    models = [{str(k): v for k, v in column.items()} for _, column in result.fit_table().items()]
    shown = {
        n: m for n, m in _measures().items() if n in models[0] and (everything or n in LEADING)
    }
    if math.isnan(models[0]["logl"]):
        shown = {n: m for n, m in shown.items() if n not in OF_LIKELIHOOD}
    if baseline := chosen_baseline(result):  # The cut-offs were found for the independence model.
        against = tr("Against {name}: no cut-off applies").format(name=baseline)
        shown |= {n: m._replace(guidance=against) for n, m in shown.items() if n in INCREMENTAL}
    lines = _lines(
        shown, index_kind(models[0]), everything or bool(result.table.ordinal), everything
    )
    rows = [
        (m.title, *(_cell(n, m, of_kind(values, kind)) for values in models), m.guidance)
        for n, kind, m in lines
    ]
    heads = (Column(title, str) for title in (tr("Model"), tr("Saturated"), result.baseline_name))
    guidance = Column(
        tr("Guidance"),
        about=tr("Rules of thumb from particular simulations. They are no verdict on a model."),
    )
    tips = [measure.about for *_, measure in lines]
    return Sheet(
        tr("Fit"),
        (Column(tr("Measure")), *heads, guidance),
        rows,
        tips=tips,
        note=provenance(result),
        sortable=False,
    )
