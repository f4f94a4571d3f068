"""FIML, robust and ordinal estimation, beyond the cases that `test_lavaan.py` holds to lavaan."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import semstudio
from semstudio.analysis.assessment import assess
from semstudio.analysis.options import Options
from semstudio.data.dataset import Dataset
from semstudio.diagram.convert import from_table
from semstudio.estimation.solution import discrepancy
from tests.models import drawn, survey

ITEMS = [f"o{k}" for k in range(1, 7)]


def two(p):
    return f"v =~ {p}1 + {p}2 + {p}3\nt =~ {p}4 + {p}5 + {p}6\n"


@pytest.fixture(scope="module")
def data():
    return survey()


def test_the_defaults_follow_the_data(data):
    def method(model, **options):
        result = semstudio.fit(model, data, **options)
        return result.estimator, result.missing, result.table.has_means, result.n_used

    assert method(two("x")) == ("ML", "", False, 301)
    assert method(two("m")) == ("ML", "fiml", True, 301)
    assert method(two("o"), ordered=ITEMS) == ("WLSMV", "pairwise", True, 301)
    assert method(two("x"), cluster="room")[0] == "MLR"
    complete = len(data.filter(regex="m[1-6]").dropna())
    assert method(two("m"), estimator="MLM") == ("MLM", "listwise", False, complete)


@pytest.mark.parametrize("missing", ["listwise", "pairwise"])
def test_deletion_says_what_it_assumes(data, missing):
    (notice,) = semstudio.fit(two("m"), data, missing=missing).warnings
    assert "missing completely at random" in notice.message


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (two("m") + "t ~ v + m7", {}),
        (two("x"), {"estimator": "GLS", "means": True}),
        (two("o") + "t ~ v\no5 ~ o1", {"ordered": ITEMS}),
        (two("o") + "x7 ~ o2", {"ordered": ITEMS[:4], "parameterization": "theta"}),
        (
            two("o"),
            {
                "ordered": ITEMS,
                "group": "school",
                "group_equal": ["thresholds", "loadings", "intercepts"],
            },
        ),
    ],
)
def test_every_gradient_is_the_numerical_one(data, model, options):
    point = semstudio.fit(model, data, **options).solution.point
    theta = point.theta * np.random.default_rng(0).uniform(0.95, 1.05, len(point.theta))

    def at(theta):
        return discrepancy(point.ram, point.blocks, point.sample, theta)

    steps = 1e-6 * np.eye(len(theta))
    numerical = [(at(theta + step).value - at(theta - step).value) / 2e-6 for step in steps]
    np.testing.assert_allclose(at(theta).gradient, numerical, atol=1e-7)


def test_the_fiml_likelihood_is_the_sum_over_cases(data):
    result = semstudio.fit(two("m"), data)
    means, cov = result.means().implied, result.residuals("implied")
    cases = (case.dropna() for _, case in data[cov.columns].iterrows())
    logl = sum(
        stats.multivariate_normal.logpdf(c, means[c.index], cov.loc[c.index, c.index])
        for c in cases
    )
    assert result.fit_measures["logl"] == pytest.approx(logl)


def test_a_tetrachoric_correlation_reproduces_its_table():
    counts = {(0, 0): 40, (0, 1): 10, (1, 0): 15, (1, 1): 35}
    cases = pd.DataFrame([pair for pair, n in counts.items() for _ in range(n)], columns=["a", "b"])
    # With a median split of a, Φ₂(0, k; ρ) is an integral over one variable.
    z = np.linspace(-8, 0, 20001)

    def corner(rho):
        inner = stats.norm.cdf((stats.norm.ppf(0.55) - rho * z) / np.sqrt(1 - rho**2))
        return np.trapezoid(stats.norm.pdf(z) * inner, z) - 0.4

    found = semstudio.fit("a ~~ b", cases, ordered=["a", "b"]).parameters.est[0]
    assert found == pytest.approx(optimize.brentq(corner, 0, 0.99), abs=1e-6)


def test_delta_and_theta_are_one_model(data):
    delta, theta = (
        semstudio.fit(two("o"), data, ordered=ITEMS, parameterization=p) for p in ("delta", "theta")
    )
    assert theta.fit_measures["chisq_scaled"] == pytest.approx(delta.fit_measures["chisq_scaled"])
    for name in ("item_parameters", "reliability"):
        pd.testing.assert_frame_equal(getattr(delta, name)(), getattr(theta, name)(), rtol=1e-5)


def test_irt_parameters_give_the_items_margins(data):
    """Averaged over a standard normal factor, Φ(a(η - b)) is Φ(-ab/√(1 + a²))."""
    items = semstudio.fit(two("o"), data, ordered=ITEMS).item_parameters()
    for row in items.itertuples():
        a, b = row.discrimination, row.difficulty
        above = (data[row.item].dropna() > int(row.threshold[1:])).mean()
        assert stats.norm.cdf(-a * b / np.hypot(1, a)) == pytest.approx(above, abs=1e-6)


def test_ordinal_reliability_is_semtools(data):
    """`compRelSEM` and `AVE` of semTools 0.5-7."""
    found = semstudio.fit(two("o"), data, ordered=ITEMS).reliability()
    np.testing.assert_allclose(found.omega, [0.596, 0.858], atol=6e-4)
    np.testing.assert_allclose(found.ave, [0.395, 0.738], atol=6e-4)


@pytest.mark.parametrize(
    ("p", "options", "scaled"),
    [("x", {"estimator": "MLM"}, 7.138), ("o", {"ordered": ITEMS}, 2.638)],
)
def test_a_scaled_index_is_lavaans_robust_score_test(data, p, options, scaled):
    found = (
        semstudio.fit(two(p), data, **options)
        .modification_indices()
        .set_index(["lhs", "op", "rhs"])
    )
    assert found.mi_scaled["v", "=~", f"{p}5"] == pytest.approx(scaled, abs=6e-4)


def test_results_do_not_depend_on_units_codes_or_the_order_of_cases(data):
    changed = data.sample(frac=1, random_state=0).assign(m1=data.m1 * 1e5 + 1e8, o1=data.o1**3)
    changed["o2"] = pd.Categorical.from_codes(
        changed.o2.astype(int) - 1, ["never", "at times", "often", "always"], True
    )
    for model, options in (
        (two("m"), {"estimator": "MLR"}),
        (two("o") + "m1 ~ v", {"ordered": ITEMS}),
    ):
        one, other = (semstudio.fit(model, d, **options) for d in (data, changed))
        assert other.fit_measures["chisq_scaled"] == pytest.approx(one.fit_measures["chisq_scaled"])
        np.testing.assert_allclose(
            other.parameters.std_all[:6], one.parameters.std_all[:6], atol=1e-6
        )


def test_an_ordinal_predictor_is_a_number(data):
    marked, plain = (
        semstudio.fit("x4 ~ o1 + o3", data, ordered=names) for names in (["o1", "o3"], [])
    )
    assert [notice.code for notice in marked.warnings] == ["ordinal_predictor"]
    pd.testing.assert_frame_equal(marked.parameters, plain.parameters)


def test_stated_thresholds_survive_a_drawing(data):
    model = two("o") + "o1 | a*t2\no2 | a*t2\no4 | -0.8*t1 + 0*t2\no4 ~ NA*1"
    result = semstudio.fit(model, data, ordered=ITEMS)
    again = semstudio.fit(from_table(result.table), data, ordered=ITEMS)
    assert again.fit_measures == pytest.approx(result.fit_measures, nan_ok=True)
    assert result.fit_measures["df"] == 10


def test_statistics_are_reused_between_edits(data):
    dataset, options = Dataset(data), Options(ordered=tuple(ITEMS))
    first, second = (
        assess(drawn(two("o") + more), dataset, options).result for more in ("", "o1 ~~ o4")
    )
    assert first.solution.sample is second.solution.sample


def test_different_estimators_are_not_tested_against_each_other(data):
    table = semstudio.compare(
        semstudio.fit(two("x"), data), semstudio.fit(two("x") + "v ~~ 0*t", data, estimator="MLR")
    )
    assert table.pvalue.isna().all()
    assert "different estimators" in table.note.iloc[1]


@pytest.mark.parametrize(
    ("model", "options", "words"),
    [
        (two("x"), {"estimator": "WLSMV"}, "WLSMV is for ordinal items"),
        (two("o"), {"estimator": "MLR", "ordered": ITEMS}, "MLR is for continuous"),
        (two("o"), {"missing": "fiml", "ordered": ITEMS}, "FIML goes with ML or MLR"),
        (two("m"), {"estimator": "MLM", "missing": "pairwise"}, "whole cases"),
        (two("m"), {"convention": "amos"}, "complete cases only"),
        (two("m"), {"auxiliary": ["x9"], "missing": "listwise"}, "need FIML"),
        (two("x"), {"estimator": "GLS", "weights": "weight"}, "need MLR"),
        (two("x"), {"weights": "m9"}, "weight of case 9 in m9"),
        (two("x"), {"cluster": "m9"}, "Case 9 has no value in m9"),
        (two("x"), {"cluster": "rom"}, "Did you mean room"),
        (two("x"), {"ordered": ["x1"]}, "x1 has 35 different values"),
        (two("x") + "x1 | t1", {}, "Mark as ordinal: x1"),
        (two("o") + "o3 | t2", {"ordered": ITEMS}, "o3 has no threshold t2"),
        (two("o") + "o3 ~~ 0.5*o3", {"ordered": ITEMS}, "Choose theta"),
        (two("o") + "o3 ~ NA*1", {"ordered": ITEMS}, "not identified"),
    ],
)
def test_what_cannot_apply_is_refused_with_the_reason(data, model, options, words):
    with pytest.raises(semstudio.SemError, match=words):
        semstudio.fit(model, data, **options)


def test_variables_never_seen_together_are_named(data):
    apart = data.assign(x1=data.x1[:150], x2=data.x2[150:])
    with pytest.raises(semstudio.DataError, match="both x1 and x2"):
        semstudio.fit(two("x"), apart)


@pytest.mark.parametrize("share", [0.5, 0.35])
def test_a_dummy_predicts_ordinal_items_whatever_its_coding(data, share):
    cases = data[:300].assign(z=(data.x7[:300].rank(method="first") <= 300 * share) * 1.0)
    model = "v =~ o1 + o2 + o3\nv ~ z\nx9 ~ b*z"
    fits = [
        semstudio.fit(model, cases.assign(z=z), ordered=ITEMS)
        for z in (cases.z, 2 - cases.z, 10 * cases.z - 5)
    ]
    assert [result.warnings for result in fits] == [[], [], []]
    assert np.ptp([result.fit_measures["chisq_scaled"] for result in fits]) < 1e-5
    found = fits[0].parameters.set_index(["lhs", "op", "rhs"])
    assert found.se["z", "~1", ""] == pytest.approx(np.sqrt(share * (1 - share) / 299))

    # With a normal outcome, the slope's error is that of a difference between two means.
    cases = pd.concat([cases] * 10)
    cases["x9"] = 0.5 * cases.z + np.random.default_rng(0).standard_normal(len(cases))
    slope = semstudio.fit("x9 ~ z\no1 ~ z", cases, ordered=["o1"]).parameters.iloc[0]
    by_group = cases.groupby("z").x9
    assert slope.se == pytest.approx(
        np.sqrt((by_group.var(ddof=0) / by_group.size()).sum()), rel=0.02
    )


@pytest.mark.parametrize(
    "options", [{"estimator": "MLR"}, {"estimator": "MLMV"}, {"ordered": ["o3"]}]
)
def test_without_convergence_the_scaled_measures_are_blank(data, options):
    result = semstudio.fit(two("x").replace("x3", "o3"), data, **options)
    failed = type(result)(replace(result.solution, converged=False), result.options, list)
    assert np.isnan(failed.fit_measures["rmsea_robust"])
    assert failed.fit_table().model.df == 8


def test_a_saturated_model_with_gaps_has_no_suggestions(data):
    assert (
        semstudio.fit("m2 ~ m1\nm3 ~ m2 + m1", data, estimator="MLR").modification_indices().empty
    )


def test_pairs_that_rest_on_too_little_are_named(data):
    def named(cases):
        return {n.code: n.variables for n in semstudio.fit(two("o"), cases, ordered=True).warnings}

    assert named(data.assign(o1=data.o1[:160], o2=data.o2[145:]))["low_coverage"] == ("o1", "o2")
    assert named(data.assign(o5=data.o4))["extreme_polychoric"] == ("o4", "o5")


@pytest.mark.parametrize("estimator", ["MLMV", "ULS"])
def test_too_many_variables_are_refused_before_the_fit(estimator):
    cases = pd.DataFrame(np.random.default_rng(0).standard_normal((200, 121))).add_prefix("x")
    with pytest.raises(semstudio.ModelError, match="120 observed variables at most, not 121"):
        semstudio.fit("f =~ " + " + ".join(cases), cases, estimator=estimator)
