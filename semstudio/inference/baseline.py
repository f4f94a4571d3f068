"""The baseline models of the incremental fit indices."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from semstudio.estimation.algebra import identity
from semstudio.estimation.sample import Sample
from semstudio.estimation.solution import estimate
from semstudio.inference.indices import Test
from semstudio.inference.precision import Precision
from semstudio.inference.robust_indices import Misfit, misfit
from semstudio.inference.scaling import SCALED, Scaled, chi_square, scaled
from semstudio.model.auxiliary import with_auxiliaries
from semstudio.model.ordinal import with_thresholds
from semstudio.model.ram import Floats, Ram
from semstudio.model.table import COVARIANCE, LOADING, MEAN, Row, Table, by_group


class Baseline(NamedTuple):
    """A model's test, and its implied moments (G, p, p) and (G, p) for the residual measures.

    `scaled` and `misfit` come with the estimators that scale their test.
    """

    chisq: float
    df: int
    cov: Floats
    means: Floats | None
    scaled: Scaled | None = None
    misfit: Misfit | None = None


def own_test(precision: Precision) -> Baseline:
    solution = precision.solution
    means = solution.implied.means if solution.ram.table.has_means else solution.sample.means
    plain = Baseline(chi_square(solution), solution.df, solution.implied.fitted_cov, means)
    if solution.sample.estimator not in SCALED:
        return plain
    test = scaled(precision)
    return plain._replace(scaled=test, misfit=misfit(precision, test))


def saturated(sample: Sample) -> Baseline:
    plain = Baseline(0.0, 0, sample.cov, sample.means)
    if sample.estimator not in SCALED:
        return plain
    return plain._replace(scaled=Scaled(Test(0.0, 0), np.nan, 0.0), misfit=Misfit(0.0, 0.0, 0))


def independence(ram: Ram, sample: Sample, keep_predictors: bool) -> Baseline:
    """All variables are uncorrelated, with free variances and means.

    With `keep_predictors`, observed predictors keep the covariances that the model leaves free
    among them, as in lavaan. So a diagram and its syntax always give the same CFI.
    """
    table, predictors = ram.table, set(ram.table.predictors)
    rows = zip(table.rows, ram.is_free.flat, strict=True) if keep_predictors and predictors else ()
    kept = [
        r for r, is_free in rows if is_free and r.is_covariance and {r.lhs, r.rhs} <= predictors
    ]
    if sample.estimator != "ML" or sample.patterns or table.auxiliary:
        key = f"baseline {table.has_means} {sorted((row.key, row.group) for row in kept)}"
        if key not in sample.kept:
            sample.kept[key] = own_test(
                Precision(estimate(Ram(_independent(table, sample, kept)), sample))
            )
        return cast(Baseline, sample.kept[key])
    return _in_closed_form(ram, sample, kept)


def _independent(table: Table, sample: Sample, kept: Sequence[Row]) -> Table:
    names = table.modelled
    groups, free = range(len(table.groups)), {(row.key, row.group) for row in kept}
    # With gaps, each variable's own cases give its estimates, and EM's moments do not.
    means = [patterns.centre for patterns in sample.patterns] or None
    variances = (
        [np.nanvar(sample.cases.of_group(g)[0], axis=0) for g in groups]
        if means and sample.cases
        else None
    )
    parameters = [
        [Row(*key, g, start=starts[g][at] if starts else None, by_default=True) for g in groups]
        for at, name in enumerate(names)
        for key, starts in (((name, COVARIANCE, name), variances), ((name, MEAN, ""), means))[
            : 1 + table.has_means
        ]
    ]
    for key in dict.fromkeys(row.key for row in kept):
        parameters.append([Row(*key, g, None if (key, g) in free else 0.0) for g in groups])
    null = Table(names, (), by_group(parameters), table.groups)
    return with_auxiliaries(with_thresholds(null, table.ordinal, "delta"), table.auxiliary)


def _in_closed_form(ram: Ram, sample: Sample, kept: Sequence[Row]) -> Baseline:
    misfit, cov = -np.log(sample.pivots).sum(axis=-1), sample.cov * identity(ram.p)
    for group in {row.group for row in kept}:
        pairs = [Row(row.lhs, COVARIANCE, row.rhs) for row in kept if row.group == group]
        names = tuple(dict.fromkeys(name for row in pairs for name in (row.lhs, row.rhs)))
        at = np.ix_(*[[ram.position[name] for name in names]] * 2)
        block = Sample(sample.cov[group][at][None], None, sample.n[group : group + 1])
        misfit[group] += np.log(block.pivots).sum()
        cov[group][at] = block.cov[0]
        if len(pairs) < len(names) * (len(names) - 1) // 2:  # Only a full block has a closed form.
            variances = (Row(name, COVARIANCE, name) for name in names)
            found = estimate(Ram(Table(names, (), (*variances, *pairs))), block)
            misfit[group] += 2 * found.point.value
            cov[group][at] = found.implied.cov[0]
    df = len(sample.n) * ram.p * (ram.p - 1) // 2 - len(kept)
    return Baseline(float(sample.weights @ misfit), df, cov, sample.means)


def growth_series(table: Table) -> list[list[str]]:
    """Return each growth curve's waves: boxes with no intercept that all load 1 on a factor."""
    no_intercept = {row.lhs for row in table.pattern if row.op == MEAN and row.value == 0}
    found = []
    for factor in table.latent:
        loadings = [row for row in table.pattern if row.op == LOADING and row.lhs == factor]
        waves = [row.rhs for row in loadings if row.value == 1 and row.rhs in table.observed]
        if (
            len(waves) == len(loadings) > 2
            and no_intercept >= set(waves)
            and factor not in no_intercept
        ):
            found.append(waves)
    return found


def intercept_only(table: Table) -> Table:
    """The null model of Widaman and Thompson (2003): one mean for all waves, and no covariance.

    The independence model lets each wave have its own mean, so it is not nested in a growth model.
    """
    series = {wave: n for n, waves in enumerate(growth_series(table)) for wave in waves}
    groups, parameters = range(len(table.groups)), []
    for position, row in enumerate(table.pattern):
        if row.lhs not in table.modelled:
            continue
        rows = table.across_groups(position)
        if row.op == MEAN:
            labels = [f"\0{series[row.lhs]} {g}" if row.lhs in series else "" for g in groups]
            parameters.append([Row(*row.key, g, label=labels[g]) for g in groups])
        elif row.is_variance:
            parameters.append(
                [Row(*r.key, r.group, label=r.label * (r.value is None)) for r in rows]
            )
        elif row.is_covariance and {row.lhs, row.rhs} <= set(table.predictors):
            parameters.append(list(rows))
    null = Table(table.modelled, (), by_group(parameters), table.groups)
    return with_auxiliaries(null, table.auxiliary)
