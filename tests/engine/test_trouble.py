"""What is refused, and what is flagged."""

import math

import numpy as np
import pandas as pd
import pytest

import semstudio
from semstudio import DataError, ModelError
from tests.models import HS


def moments(rows, n=200):
    names = [f"v{k + 1}" for k in range(len(rows))]
    return semstudio.Moments(pd.DataFrame(rows, names, names) * 2, n)


def codes(result):
    return {notice.code: notice for notice in result.warnings}


@pytest.mark.parametrize(
    ("syntax", "options", "error", "words"),
    [
        ("f =~ NA*x1 + x2 + x3 + x4", {}, ModelError, "scale of f"),
        ("f =~ x1 + x2", {}, ModelError, "4 free parameters, but only 3"),
        ("f =~ x1 + x2\ng =~ x3 + x4 + x5 + x6\nf ~~ 0*g", {}, ModelError, "f → x2"),
        ("x4 ~ x5 + x1\nx5 ~ x4 + x1\nx1 ~ x2\nx2 ~ x3", {}, ModelError, "x5 → x4"),
        ("f =~ x1 + x2 + x3\nf ~ 1", {}, ModelError, "intercept of f"),
        ("f =~ x1 + x2 + xx3", {}, ModelError, "Did you mean x3"),
        ("x9 =~ x1 + x2 + x3", {}, ModelError, "Rename x9"),
        ("f =~ a*x1 + 2*a*x2 + x3", {}, ModelError, "label a"),
        ("f =~ 1*x1 + 1*x2 + x3\nx1 ~~ 0*x1\nx2 ~~ 0*x2", {}, ModelError, "no data could have"),
        ("", {}, ModelError, "empty"),
        (HS, {"stdlv": True}, ModelError, "Did you mean std_lv"),
        (HS, {"std_lv": "yes"}, ModelError, "std_lv"),
        (HS, {"estimator": "OLS"}, ModelError, "OLS"),
        (HS, {"group_equal": ["loadings"]}, ModelError, "two groups"),
        (HS, {"group": "school", "group_equal": ["loading"]}, ModelError, "loading"),
        (
            HS,
            {"group": "sex", "group_equal": "loadings", "group_partial": "x3~1"},
            ModelError,
            "x3~1",
        ),
        (HS, {"group": "campus"}, DataError, "campus"),
        (HS, {"group": "ageyr"}, DataError, "In the group 1[16]"),
        (
            "f =~ x1 + x2 + x3 + total",
            {},
            DataError,
            "total can be computed exactly from x1 and x2,",
        ),
        ("f =~ x1 + x2 + flat", {}, DataError, "same value in flat"),
        ("f =~ x1 + x2 + blank", {}, DataError, "no values at all in blank"),
        ("f =~ x1 + x2 + typed", {}, DataError, "case 5 is “2..5”"),
    ],
)
def test_a_mistake_is_named(hs, syntax, options, error, words):
    typed = hs.x3.astype(str).where(hs.index != 4, "2..5")
    data = hs.assign(total=hs.x1 + hs.x2, flat=0.1, blank=np.nan, typed=typed)
    with pytest.raises(error, match=words):
        semstudio.fit(syntax, data, **options)


def test_rows_with_gaps_are_counted_and_keep_their_place_among_the_scores(hs):
    hs.loc[[3, 7], "x2"] = np.nan
    hs.index += 100
    result = semstudio.fit(HS, hs, missing="listwise")
    assert (result.n_used, result.n_read) == (299, 301)
    assert "299 of 301" in codes(result)["cases_dropped"].message
    scores, complete = result.factor_scores(), semstudio.fit(HS, hs.dropna(subset="x2"))
    assert scores.index[scores.visual.isna()].tolist() == [103, 107]
    pd.testing.assert_frame_equal(scores.dropna(), complete.factor_scores())


def test_a_negative_variance_stands_and_is_flagged():
    # With three indicators, the first's communality is r12·r13/r23 = 1.28.
    result = semstudio.fit(
        "f =~ v1 + v2 + v3", moments([[1, 0.8, 0.8], [0.8, 1, 0.5], [0.8, 0.5, 1]])
    )
    assert result.r_squared.r2[0] == pytest.approx(1.28)
    assert codes(result)["negative_variance"].variables == ("v1",)


def test_a_correlation_above_one_stands_and_is_flagged():
    rows = [[1, 0.4, 0.5, 0.5], [0.4, 1, 0.5, 0.5], [0.5, 0.5, 1, 0.4], [0.5, 0.5, 0.4, 1]]
    result = semstudio.fit("f =~ v1 + v2\ng =~ v3 + v4", moments(rows))
    assert result.parameters.query("lhs == 'f' and rhs == 'g'").std_all.item() == pytest.approx(
        1.25, 1e-5
    )
    assert set(codes(result)["correlation_above_one"].variables) == {"f", "g"}


def test_parameters_that_these_data_cannot_tell_apart_have_no_standard_errors():
    rows = [[1, 0.5, 0, 0], [0.5, 1, 0, 0], [0, 0, 1, 0.5], [0, 0, 0.5, 1]]
    result = semstudio.fit("f =~ v1 + v2\ng =~ v3 + v4", moments(rows))
    assert "f" in codes(result)["empirically_unidentified"].variables
    assert result.parameters.query("op == '=~'").se.isna().all()


def test_estimates_that_run_off_are_not_called_converged():
    # The communality r12·r13/r23 of v1 is infinite.
    result = semstudio.fit("f =~ v2 + v1 + v3", moments([[1, 0.4, 0.4], [0.4, 1, 0], [0.4, 0, 1]]))
    assert result.converged is False
    assert "v1" in codes(result)["not_converged"].variables
    assert math.isnan(result.fit_measures["cfi"])
    with pytest.raises(ModelError, match="did not converge"):
        result.modification_indices()


@pytest.mark.parametrize("seed", range(8))
def test_a_marker_of_pure_noise_gives_the_fit_of_a_sound_one(hs, seed):
    data = hs.assign(noise=np.random.default_rng(seed).standard_normal(len(hs)))
    weak = semstudio.fit(HS.replace("x1 +", "noise + x1 +"), data)
    sound = semstudio.fit(HS.replace("x1 +", "x1 + noise +"), data)
    assert weak.fit_measures["chisq"] == pytest.approx(sound.fit_measures["chisq"], abs=1e-4)


def test_a_far_origin_does_not_hurt(hs):
    syntax = "x5 ~ ageyr + x1\nx6 ~ x5"
    near = semstudio.fit(syntax, hs, means=True).parameters.query("op == '~'")
    far = semstudio.fit(syntax, hs.assign(ageyr=hs.ageyr + 1e5), means=True).parameters.query(
        "op == '~'"
    )
    np.testing.assert_allclose(far[["est", "se"]], near[["est", "se"]], rtol=1e-4)


def test_an_undeclared_code_is_pointed_out(hs):
    hs.loc[:2, "x4"] = 99
    assert codes(semstudio.fit(HS, hs))["undeclared_missing"].variables == ("x4",)


def test_models_of_other_cases_or_equal_df_get_no_p_value(hs):
    base, freer = semstudio.fit(HS, hs), HS + "\nx7 ~~ x8"
    for other, words in (
        (semstudio.fit(freer, hs[1:]), "different cases"),
        (semstudio.fit(HS.replace("+ x9", "+ x9 + ageyr"), hs), "different observed"),
        (semstudio.fit(HS, hs, std_lv=True), "equal"),
    ):
        test = semstudio.compare(base, other).iloc[1]
        assert math.isnan(test.pvalue)
        assert words in test.note


def test_the_baseline_keeps_only_the_predictors_free_covariances(hs):
    result = semstudio.fit("x4 ~ x1 + x2 + x3\nx2 ~~ 0*x3", hs)
    baseline = semstudio.fit("x1 ~~ x2 + x3\nx4 ~~ x4", hs).fit_measures
    assert result.fit_measures["baseline_df"] == baseline["df"] == 4
    assert result.fit_measures["baseline_chisq"] == pytest.approx(baseline["chisq"])
