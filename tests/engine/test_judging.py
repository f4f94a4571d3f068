"""Reliability, effects, score tests, nesting and constraints."""

import math

import numpy as np
import pandas as pd
import pytest

import semstudio
from semstudio import ModelError
from semstudio.analysis.equivalents import equivalent_models
from tests.models import HS, drawn

SEMTOOLS = {  # 0.5-7: compRelSEM with and without tau.eq, AVE, and htmt with and without htmt2
    "holzinger_swineford": {
        "alpha": [0.626117, 0.882707, 0.688455],
        "omega": [0.612005, 0.885061, 0.685842],
        "ave": [0.370559, 0.721016, 0.424488],
        True: [0.384089, 0.386773, 0.279684],
        False: [0.424323, 0.46655, 0.289568],
    },
    "political_democracy": {
        "alpha": [0.902335, 0.858795, 0.882739],
        "omega": [0.94369, 0.84118, 0.857554],
        "ave": [0.858801, 0.597129, 0.640021],
        True: [0.420934, 0.549916, 0.980709],
        False: [0.433949, 0.555979, 0.981506],
    },
}
CHAIN = "x5 ~ x1 + sex\nx6 ~ x5 + x1\nx4 ~ x6 + x5"


@pytest.mark.parametrize("sample", SEMTOOLS)
def test_reliability_and_htmt_are_those_of_semtools(sample):
    result = semstudio.open_sample(sample).fit()
    for what, expected in SEMTOOLS[sample].items():
        found = (
            result.reliability()[what]
            if isinstance(what, str)
            else result.htmt(geometric=what).to_numpy()[np.triu_indices(3, 1)]
        )
        assert list(found) == pytest.approx(expected, abs=1e-5), what


def test_hierarchical_and_second_order_omega_are_those_of_semtools(hs):
    layers = (
        "g =~ x1+x2+x3+x4+x5+x6+x7+x8+x9\nt =~ x4+x5+x6\ns =~ x7+x8+x9\ng ~~ 0*t + 0*s\nt ~~ 0*s"
    )
    bifactor = semstudio.fit(layers, hs, std_lv=True).reliability()
    assert bifactor.omega.tolist() == pytest.approx([0.536756, 0.707646, 0.580351], abs=1e-5)
    general = semstudio.fit(HS + "\ng =~ visual + textual + speed", hs).reliability().iloc[-1]
    assert [general.omega, general.omega_total] == pytest.approx([0.563663, 0.85962], abs=1e-5)


def test_cr_ave_and_msv_follow_from_the_standardized_solution_and_mixed_signs_are_flagged(hs):
    result = semstudio.fit(HS, hs)
    loadings = result.parameters.query("lhs == 'speed' and op == '=~'").std_all
    speed = result.reliability().iloc[2]
    assert speed.cr == pytest.approx(
        loadings.sum() ** 2 / (loadings.sum() ** 2 + (1 - loadings**2).sum())
    )
    assert result.fornell_larcker().at["speed", "speed"] ** 2 == pytest.approx((loadings**2).mean())
    assert speed.msv == pytest.approx(0.471**2, abs=1e-3)  # lavaan's correlation with visual
    assert semstudio.fit(HS, hs.assign(x8=-hs.x8)).reliability().mixed_signs.tolist() == [
        False,
        False,
        True,
    ]


def test_the_vif_of_two_predictors(hs):
    expected = 1 / (1 - hs.x1.corr(hs.x2) ** 2)
    assert semstudio.fit("x4 ~ x1 + x2", hs).vif().vif.tolist() == pytest.approx([expected] * 2)


def test_specific_indirect_effects_are_lavaans_and_add_up(hs):
    result = semstudio.fit(CHAIN, hs)
    routes = result.indirect_effects().query("source == 'x1' and target == 'x4'")
    longest = routes.iloc[-1]
    assert longest.via == ("x5", "x6")
    assert [longest.est, longest.se, longest.std_all] == pytest.approx(
        [0.074, 0.018, 0.074], abs=5e-4
    )
    whole = result.effects().query("source == 'x1' and target == 'x4'").iloc[0]
    assert [routes.est.sum(), routes.std_nox.sum()] == pytest.approx(
        [whole.indirect, whole.indirect_std_nox]
    )
    assert result.parameters.std_nox[:3].tolist() == pytest.approx(
        [0.257494, 0.164484, 0.673235], abs=1e-5
    )


def test_score_tests_for_releasing_equalities_are_lavaans(hs):
    result = semstudio.fit(
        "visual =~ x1 + a*x2 + a*x3\ntextual =~ x4 + b*x5 + c*x6\nb == 2*c - 0.7", hs
    )
    tests = result.release_tests()
    # Of the markers only x4 can be freed, since the constraint would then scale its factor.
    assert tests.kind.tolist() == ["equality", "equality", "constraint", "fixed"]
    assert tests.score[:3].tolist() == pytest.approx([2.049, 2.049, 0.164], abs=1e-3)


def test_every_suggestion_leaves_the_model_identified(hs):
    syntax = "f =~ x1 + x2 + x3\ng =~ x4 + x5\ng ~ f\nx7 ~ g"
    for row in semstudio.fit(syntax, hs).modification_indices().itertuples():
        assert semstudio.fit(f"{syntax}\n{row.lhs} {row.op} {row.rhs}", hs).fit_measures["df"] == 7


def test_nesting_is_verified_and_not_assumed(hs):
    base, items = semstudio.fit(HS + "\nx7 ~~ x8", hs), " + ".join(f"x{n}" for n in range(1, 10))
    one_factor = semstudio.compare(base, semstudio.fit(f"g =~ {items}", hs)).iloc[1]
    assert one_factor.rmsea_diff == pytest.approx(
        math.sqrt((one_factor.chisq_diff - 4) / (4 * 301))
    )
    other = semstudio.compare(base, semstudio.fit(f"g =~ {items}\nx1 ~~ x2", hs)).iloc[1]
    assert math.isnan(other.pvalue)
    assert "not nested" in other.note


def test_a_nested_model_serves_as_the_baseline(hs):
    result = semstudio.fit(HS, hs)
    orthogonal = semstudio.fit(HS + "\nvisual ~~ 0*textual + 0*speed\ntextual ~~ 0*speed", hs)
    measures = result.with_baseline(orthogonal).fit_measures
    assert [measures[name] for name in ("cfi", "tli", "rmsea_notclose_pvalue")] == pytest.approx(
        [0.515475, 0.45491, 0.839553], abs=1e-5
    )
    with pytest.raises(ModelError, match="not nested"):
        orthogonal.with_baseline(result)


def test_the_intercept_only_baseline_has_one_mean(hs):
    growth = "i =~ 1*x1 + 1*x2 + 1*x8\ns =~ 0*x1 + 1*x2 + 2*x8\nx1 + x2 + x8 ~ 0\ni + s ~ 1"
    measures = semstudio.fit(growth, hs, baseline="intercept_only").fit_measures
    null = semstudio.fit("x1 + x2 + x8 ~ m*1", hs).fit_measures
    assert (measures["baseline_chisq"], measures["baseline_df"]) == pytest.approx(
        (null["chisq"], 5)
    )
    with pytest.raises(ModelError, match="growth"):
        semstudio.fit(HS, hs, baseline="intercept_only")


def test_the_cross_validation_index_is_the_discrepancy_from_the_second_sample(hs):
    result, second = semstudio.fit(HS, hs[::2]), hs[1::2].filter(like="x").drop(columns="sex")
    ratio = np.linalg.solve(result.residuals("implied"), second.cov(ddof=0))
    assert result.cross_validation_index(second) == pytest.approx(
        ratio.trace() - np.log(np.linalg.det(ratio)) - 9
    )


def test_equivalent_models_fit_alike(hs):
    diagram = drawn(HS + "\ntextual ~ visual\nspeed ~ textual")
    result = semstudio.fit(diagram, hs)
    found = equivalent_models(diagram, result)
    assert [model.description for model in found] == [
        "textual → visual in place of visual → textual",
        "visual ↔ textual in place of visual → textual",
    ]
    for model in found:
        assert semstudio.fit(model.diagram, hs).fit_measures["chisq"] == pytest.approx(
            result.fit_measures["chisq"]
        )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("c := __import__('os')", "line 2"),
        ("c := open(a)", "open.. is not known"),
        ("c := a*", "line 2"),
        ("c := d\nd := c", "circle"),
        ("a := b", "already a label"),
        ("a == bee", "label bee"),
        ("a == 1\na == 2", "No values"),
        ("a > 2\na < 1", "No values"),
    ],
)
def test_a_bad_constraint_is_named(hs, line, words):
    with pytest.raises(ModelError, match=words):
        semstudio.fit(f"f =~ x1 + a*x2 + b*x3 + x4\n{line}", hs)


def test_constraints_hold_in_any_units_and_a_repeated_one_counts_once(hs):
    syntax = "f =~ x1 + a*x2 + b*x3 + x4\n"
    tied = semstudio.fit(syntax.replace("b*", "a*"), hs)
    result = semstudio.fit(
        syntax + "a == 1e8*b\n2*a == 2e8*b\nd := -a^2 +\n  1", hs.assign(x2=hs.x2 * 1e8)
    )
    assert (result.fit_measures["chisq"], result.fit_measures["df"]) == pytest.approx(
        (tied.fit_measures["chisq"], 3)
    )
    pd.testing.assert_series_equal(result.parameters.z[:-1], tied.parameters.z, rtol=1e-4)
    assert result.parameters.est.iloc[-1] == pytest.approx(1 - result.parameters.est[1] ** 2)
