"""What must hold for any model, on seeded random ones."""

import numpy as np
import pytest

import semstudio
from semstudio.analysis.fit import parameter_table
from semstudio.analysis.options import Options
from semstudio.analysis.source import Source
from semstudio.estimation.algebra import numerics, outer
from semstudio.estimation.blocks import Blocks
from semstudio.estimation.implied import Implied
from semstudio.estimation.likelihood import Likelihood
from semstudio.estimation.optimizer import minimize
from semstudio.estimation.sample import Sample
from semstudio.estimation.starts import starting_values
from semstudio.inference.standardized import standardize, standardized_jacobian
from semstudio.model.ram import Ram
from tests.models import random_study

VARIANTS = [
    Options(),
    Options(means=True, std_lv=True),
    Options(group="g", group_equal=("loadings", "intercepts")),
]


def random_point(seed):
    """Return a likelihood away from its optimum, with an equality within the group."""
    syntax, data = random_study(seed)
    options = VARIANTS[seed % 3]
    source = Source(data, options.group)
    table = parameter_table(syntax + "\nf0_1 ~~ e*f0_1\nf1_2 ~~ e*f1_2", source, options)
    ram, sample, rng = (
        Ram(table),
        source.sample(table, Options("ML", "listwise")),
        np.random.default_rng(seed),
    )
    with numerics():
        theta = ram.parameters(starting_values(ram, sample).values)
    theta = theta * rng.uniform(0.8, 1.2, ram.q) + rng.uniform(0, 0.05, ram.q)
    return Likelihood(ram, Blocks(ram), sample, theta)


def differentiate(function, theta, step=1e-5):
    """Central differences, all in one batch."""
    steps = step * np.eye(len(theta))
    return (function(theta + steps) - function(theta - steps)) / (2 * step)


@pytest.mark.parametrize("seed", range(18))
def test_the_gradient_is_the_numerical_one(seed):
    at = random_point(seed)
    numerical = differentiate(lambda t: Likelihood(at.ram, at.blocks, at.sample, t).value, at.theta)
    np.testing.assert_allclose(at.gradient, numerical, atol=1e-6)


@pytest.mark.parametrize("seed", range(18))
def test_the_information_is_the_numerical_hessian_where_the_model_is_true(seed):
    at = random_point(seed)
    exact = Sample(at.implied.cov, at.implied.means, at.sample.n)
    hessian = differentiate(lambda t: Likelihood(at.ram, at.blocks, exact, t).gradient, at.theta)
    whole, scale = at.information.dense()
    np.testing.assert_allclose(whole / outer(scale, scale), hessian, atol=1e-6)
    np.testing.assert_allclose(hessian @ at.information.solve(at.gradient), at.gradient, atol=1e-4)


@pytest.mark.parametrize("seed", range(9))
def test_the_standardized_values_have_the_numerical_derivatives(seed):
    at = random_point(seed)
    ram = at.ram
    with numerics():
        numerical = differentiate(lambda t: standardize(Implied(ram, ram.values(t))), at.theta)
        by_cell = standardized_jacobian(at.implied)
    analytic = by_cell @ (ram.index[:, ram.free, None] == np.arange(ram.q))
    np.testing.assert_allclose(analytic, numerical.transpose(1, 2, 0), atol=1e-6)


@pytest.mark.parametrize("seed", range(15))
def test_order_and_units_of_columns_change_nothing(seed):
    syntax, data = random_study(seed)
    options = [{}, {"means": True}, {"group": "g"}][seed % 3]
    rng, numeric = np.random.default_rng(seed), data.columns.drop("g")
    plain = semstudio.fit(syntax, data, **options)
    rescaled = data.copy()
    rescaled[numeric] *= 10.0 ** rng.integers(-8, 9, len(numeric))
    assert plain.converged
    for changed in (data[rng.permutation(data.columns)], rescaled):
        result = semstudio.fit(syntax, changed, **options)
        assert result.fit_measures["chisq"] == pytest.approx(plain.fit_measures["chisq"], abs=1e-5)
        for name in ("std_all", "z"):
            np.testing.assert_allclose(result.parameters[name], plain.parameters[name], 1e-3, 1e-3)


def test_each_draw_of_a_batch_ends_as_it_would_alone_and_a_bad_one_fails_alone():
    at = random_point(2)
    starts = at.theta * np.array([[1.0], [0.7], [-1.0], [1.3]])  # the third has negative variances

    def objective(theta):
        return Likelihood(at.ram, at.blocks, at.sample, theta)

    with numerics():
        batch = minimize(objective, objective(starts), 1e-14, 200)
        assert batch.converged.tolist() == [True, True, False, True]
        for draw in (0, 1, 3):
            alone = minimize(objective, objective(starts[draw]), 1e-14, 200)
            np.testing.assert_allclose(batch.point.theta[draw], alone.point.theta, atol=1e-7)
