"""The expected figures are those that Amos and LISREL printed. `printed.json` has the sources."""

import json
from pathlib import Path

import pandas as pd
import pytest

import semstudio
from semstudio.inference import indices
from semstudio.model.table import unordered
from tests.models import HS

PRINTED = json.loads(Path(__file__).with_name("printed.json").read_text(encoding="utf-8"))
AMOS = [case for case in PRINTED if case["program"] == "Amos"]
NAMES = {
    "cmin": "chisq",
    "p": "pvalue",
    "cmin_df": "chisq_df",
    "pclose": "rmsea_pvalue",
    "nnfi": "tli",
}


def ours(name):
    return NAMES.get(name, name).replace("_lo", "_ci_lower").replace("_hi", "_ci_upper")


@pytest.mark.parametrize("case", AMOS, ids=lambda case: case["id"])
def test_amos_figures(case):
    names, printed = case["variables"], case["printed"]
    data = {
        g["name"]: semstudio.Moments(pd.DataFrame(g["cov"], names, names), g["n"])
        for g in case["groups"]
    }
    result = semstudio.fit(case["model"], data, convention="amos", **case["options"])

    def close(want, name=""):
        """Amos stops iterating early, and approximates the noncentral chi-square."""
        if case["decimals"]:
            return pytest.approx(
                want, abs=10.0 ** -case["decimals"] * (1.5 if name == "z" else 0.51)
            )
        return pytest.approx(want, rel=1e-4, abs=1e-4 if name == "pclose" else 1e-9)

    measures = result.fit_table()
    for column, block in (("model", "fit"), ("baseline", "independence")):
        for name, want in printed.get(block, {}).items():
            assert measures.at[ours(name), column] == close(want, name), (block, name)
    for name, want in printed.get("r2", {}).items():
        assert result.explained[name, 0] == close(want)

    def by_key(frame):
        return {
            (unordered((r["lhs"], r["op"], r["rhs"])), r["group"]): r
            for r in frame.to_dict("records")
        }

    tables = {
        "parameters": result.parameters,
        "modification_indices": result.modification_indices(),
    }
    columns = {"mi": "mi_amos", "par_change": "epc_amos"}
    for block, found in ((block, by_key(frame)) for block, frame in tables.items()):
        for row in map(dict, printed.get(block, [])):
            key = unordered((row.pop("lhs"), row.pop("op"), row.pop("rhs"))), row.pop("group", "")
            if len(data) == 1 or key in found:  # With groups, Amos lists the tied ones too.
                for name, want in row.items():
                    assert found[key][columns.get(name, name)] == close(want, name), (key, name)


def test_the_formulas_give_lisrels_fit_block():
    """Its matrix is not published, so they start from its chi-squares. LISREL 8 used two."""
    (fit,) = (case["printed"]["fit"] for case in PRINTED if case["program"] != "Amos")
    n, p, q, df = 350, 17, fit["npar"], fit["df"]
    c1, c2, null = (
        indices.Test(fit["c1"], df),
        indices.Test(fit["c2"], df),
        indices.Test(fit["c_independence"], 136),
    )
    found = indices.incremental(c1, null) | indices.noncentral(c2, n - 1)
    found["critical_n"], found["fmin"] = indices.critical_n(c1, n - 1, 1, 0.01), c1.chisq / (n - 1)
    for end, test, count in (
        ("", c2, q),
        ("_saturated", indices.Test(0, 0), 153),
        ("_independence", null, p),
    ):
        criteria = indices.information_criteria(test.chisq, count, n)
        criteria |= indices.cross_validation(test, count, n - 1, indices.noncentral(test, n - 1))
        found |= {name + end: value for name, value in criteria.items()}
    need_the_matrix = {"rmr", "srmr", "gfi", "agfi", "pgfi"}
    for name in (
        fit.keys()
        - need_the_matrix
        - {"npar", "df", "c1", "c2", "c_independence", "df_independence"}
    ):
        # The chi-squares that they start from are rounded to 0.005 themselves.
        assert found[ours(name)] == pytest.approx(
            fit[name], abs=6e-4 if "rmsea" in name else 0.011
        ), name


def test_lisrels_numbers_are_lavaans_under_the_wishart_likelihood(hs):
    result = semstudio.fit(HS, hs, convention="lisrel")
    measures = [result.fit_measures[name] for name in ("chisq", "rmsea", "cfi", "chisq_nt")]
    assert measures == pytest.approx([85.022115, 0.092061, 0.930641, 81.097384], abs=1e-4)
    assert result.parameters.loc[9, ["est", "se"]].tolist() == pytest.approx(
        [0.550884, 0.114169], abs=1e-5
    )
