"""The expected figures are lavaan 0.7-2's, from `sem()` with `fixed.x = FALSE`.

Ordinal cases add `conditional.x = FALSE`. Auxiliary variables are from semTools 0.5-7.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import semstudio
from semstudio.model.table import unordered
from tests.models import survey

WRITTEN_OUT = ("group_equal", "group_partial", "means", "std_lv")
CASES = sorted(Path(__file__).with_name("lavaan").glob("*.json"))


def data_of(case):
    if case.get("sample") == "survey":
        return survey()
    if "sample" in case:
        return semstudio.open_sample(case["sample"]).data.table
    given = case["moments"]
    cov = pd.DataFrame(map(pd.Series, given["cov"])).set_axis(given["names"])
    cov.columns = cov.index
    means = pd.Series(given["means"], given["names"]) if "means" in given else None
    return semstudio.Moments(cov, given["n"], means)


def records(table):
    return [dict(zip(table[0], row, strict=True)) for row in table[1:]]


def assert_rows(frame, expected):
    names = expected[0][: expected[0].index("group") + 1]

    def key(row):
        parts = tuple("" if name == "rhs" and row["op"] == ":=" else row[name] for name in names)
        return (*unordered(parts[:3]), *parts[3:]) if "op" in names else parts

    found = {key(row): row for row in frame.to_dict("records")}
    for row in records(expected):
        wanted = {name: v for name, v in row.items() if name not in names and v is not None}
        got = {name: found[key(row)][name] for name in wanted}
        assert got == pytest.approx(wanted, rel=1e-3, abs=2e-4), key(row)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_a_fit_agrees_with_lavaan(path):
    case = json.loads(path.read_text(encoding="utf-8"))
    expected, data = case["expected"], data_of(case)

    def fit(spec):
        return semstudio.fit("\n".join(spec["model"]), data, **spec.get("options", {}))

    result = fit(case)
    assert result.converged is True
    measures = {name: result.fit_measures[name] for name in expected["fit_measures"]}
    assert measures == pytest.approx(expected["fit_measures"], rel=1e-4, abs=1e-4)
    assert_rows(result.parameters, expected["parameters"])
    if "r_squared" in expected:
        assert_rows(result.r_squared, expected["r_squared"])
    for name in {"modification_indices", "effects"} & expected.keys():
        assert_rows(getattr(result, name)(), expected[name])
    for kind in expected.get("residuals", [[]])[0][4:]:
        matrices = {group: result.residuals(kind, group or None) for group in result.table.groups}
        for cell in records(expected["residuals"]):
            if cell[kind] is not None:
                got = matrices[cell["group"]].at[cell["row"], cell["column"]]
                assert got == pytest.approx(cell[kind], rel=1e-3, abs=1e-3)
    for cell in records(expected.get("factor_scores", [[]])):
        score = result.factor_scores(cell["method"])[cell["factor"]].iloc[cell["row"]]
        assert score == pytest.approx(cell["score"], abs=5e-4)
    if "compare" in expected:
        table = semstudio.compare(result, *map(fit, case["versus"]))[expected["compare"][0]]
        wanted = np.array(expected["compare"][1:], dtype=float)
        np.testing.assert_allclose(table.to_numpy(float), wanted, rtol=1e-3)

    of_data = {n: v for n, v in case.get("options", {}).items() if n not in WRITTEN_OUT}
    again = semstudio.fit(result.syntax(), data, **of_data)
    assert again.table.canonical() == result.table.canonical()
    assert again.fit_measures == pytest.approx(result.fit_measures, abs=1e-6, nan_ok=True)
