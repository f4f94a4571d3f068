"""Computes the sample statistics for an estimator, and refuses data that cannot support it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from semstudio.data.moments import Moments
from semstudio.errors import DataError, listing
from semstudio.errors.language import tr
from semstudio.estimation.algebra import diagonal, invert_definite, outer
from semstudio.estimation.cases import Cases
from semstudio.estimation.layout import Layout, require_room
from semstudio.estimation.patterns import Patterns, saturated_moments
from semstudio.estimation.sample import LIKELIHOOD, Sample, Statistics
from semstudio.estimation.two_step import two_step
from semstudio.model.ram import Floats
from semstudio.model.table import Table

DEPENDENT = 1e-10
"""A variable depends on the others where they leave less than this share of its variance."""


def from_cases(cases: Cases, table: Table, estimator: str, missing: str) -> Sample:
    names, n = table.observed, np.array([len(rows) for rows in cases.used], dtype=float)
    saturated_sandwich = estimator == "MLR" and (missing == "fiml" or cases.clusters is not None)
    if saturated_sandwich or estimator in ("MLMV", "MLMVS"):
        require_room(table)  # now, and not when the fit measures are asked for
    groups = [cases.of_group(group) for group in range(len(table.groups))]
    for at, ((values, _), group) in enumerate(zip(groups, table.groups, strict=True)):
        _require_cases(len(values), cases.read[at], names, group)
        if missing != "listwise" or table.ordinal:
            _require_overlap(values, cases.coverage[at], names, group)
    if table.ordinal:
        return _ordinal(cases, table, estimator, n)
    patterns, saturated = tuple(Patterns(*group) for group in groups if missing == "fiml"), None
    if patterns:
        means, covs, saturated = map(np.array, zip(*map(saturated_moments, patterns), strict=True))
    else:
        means, covs = map(
            np.array, zip(*(_moments(*group, missing) for group in groups), strict=True)
        )
    sample = Sample(covs, means, n, cases, "lavaan", estimator, patterns, saturated)
    for at in np.flatnonzero(np.isnan(saturated)).tolist() if saturated is not None else ():
        message = tr(
            "With these gaps the covariance matrix turns singular: there are too few cases for so "
            "many variables, or one can be computed from others."
        )
        _name_dependence_of_complete(groups[at][0], names, table.groups[at])
        raise _error(table.groups[at], message, "not_positive_definite")
    return _weighted(_checked(sample, table), table)


def _moments(values: Floats, weights: Floats | None, missing: str) -> tuple[Floats, Floats]:
    if missing == "pairwise":
        present = (~np.isnan(values)).astype(float)
        means = np.nanmean(values, axis=0)
        centred, pairs = np.nan_to_num(values - means), present.T @ present
        sums = centred.T @ present
        return means, (centred.T @ centred - sums * sums.T / pairs) / (pairs - 1) * (
            1 - 1 / len(values)
        )
    # Measured from the first case, a constant is exactly zero, whatever rounding does.
    centred = values - values[0]
    shift = centred.mean(axis=0) if weights is None else weights @ centred / len(values)
    centred -= shift
    return values[0] + shift, (
        centred.T if weights is None else centred.T * weights
    ) @ centred / len(values)


def from_moments(given: Sequence[Moments], table: Table, estimator: str) -> Sample:
    wanted = list(table.observed)
    for moments, group in zip(given, table.groups, strict=True):
        _require_cases(moments.n, moments.n, wanted, group)
    cov = np.array([m.cov.loc[wanted, wanted].to_numpy(float) * (m.n - 1) / m.n for m in given])
    means = [m.means[wanted].to_numpy(float) for m in given if m.means is not None]
    n = np.array([m.n for m in given], dtype=float)
    sample = Sample(
        cov, np.array(means) if len(means) == len(given) else None, n, estimator=estimator
    )
    return _weighted(_checked(sample, table), table)


def _weighted(sample: Sample, table: Table) -> Sample:
    """Give least squares their divisor N - 1 and, but for GLS, their weights."""
    if sample.estimator in LIKELIHOOD:
        return sample
    sample = replace(sample, cov=sample.cov * (sample.n / (sample.n - 1))[:, None, None])
    if sample.estimator == "GLS":
        return sample
    layout = Layout(table)
    if sample.estimator == "WLS" and sample.cases and sample.means is not None:
        gamma = layout.empirical_gamma(sample.cases, sample.means)
    else:
        gamma = layout.normal_gamma(sample.cov)
    return _with_statistics(sample, table, layout, layout.stack(sample.means, sample.cov), gamma)


def _with_statistics(
    sample: Sample, table: Table, layout: Layout, values: Floats, gamma: Floats
) -> Sample:
    weight = np.ones(values.shape) if sample.estimator.startswith("ULS") else 1 / diagonal(gamma)
    if sample.estimator == "WLS":
        weight = invert_definite(gamma)[0]
        for at in np.flatnonzero(
            ~((diagonal(weight) * diagonal(gamma)).max(axis=-1) < 1e10)
        ).tolist():
            message = tr(
                "WLS weighs {count} statistics against each other, which these {n} cases cannot "
                "support. Choose MLR, or for ordinal items WLSMV."
            ).format(count=len(layout), n=int(sample.n[at]))
            raise _error(table.groups[at], message, "too_few_cases")
    return replace(sample, statistics=Statistics(layout, values, gamma, weight))


def _ordinal(cases: Cases, table: Table, estimator: str, n: Floats) -> Sample:
    layout, found = Layout(table), []
    categories = {at: cases.categories(at) for at in np.flatnonzero(layout.is_ordinal).tolist()}
    for position, group in enumerate(table.groups):
        values = cases.of_group(position)[0]
        _require_categories(values, categories, table.observed, group)
        found.append(two_step(values, categories, layout))
    statistics, gamma, cov, means = map(np.array, zip(*found, strict=True))
    return _with_statistics(
        Sample(cov, means, n, cases, estimator=estimator), table, layout, statistics, gamma
    )


def _error(group: str, message: str, code: str, names: Sequence[str] = ()) -> DataError:
    if group:
        message = tr("In the group {group}: {message}").format(group=group, message=message)
    return DataError(message, code, names)


def _require_cases(used: int, read: int, names: Sequence[str], group: str) -> None:
    if used <= len(names):
        message = tr(
            "{used} of {read} cases can be used, but {count} observed variables need at "
            "least {needed}."
        ).format(used=used, read=read, count=len(names), needed=len(names) + 1)
        raise _error(group, message, "too_few_cases")


def _require_overlap(values: Floats, pairs: Floats, names: Sequence[str], group: str) -> None:
    if empty := [names[at] for at in np.flatnonzero(pairs.diagonal() == 0).tolist()]:
        message = tr("There are no values at all in {names}.").format(names=listing(empty))
        raise _error(group, message, "empty_column", empty)
    _require_spread(np.nanmax(values, axis=0) - np.nanmin(values, axis=0), names, group)
    for a, b in np.argwhere(pairs < 2)[:1].tolist():
        message = tr(
            "Fewer than two cases have both {one} and {other}, so their covariance is unknown."
        )
        raise _error(
            group, message.format(one=names[a], other=names[b]), "no_overlap", [names[a], names[b]]
        )


def _require_categories(
    values: Floats, categories: Mapping[int, Floats], names: Sequence[str], group: str
) -> None:
    for at, known in categories.items():
        if group and len(absent := np.setdiff1d(known, values[:, at])):
            message = tr(
                "No case has the category {value:g} of {name}, which other groups have. "
                "Merge it with a neighbouring category."
            ).format(value=absent[0], name=names[at])
            raise _error(group, message, "empty_category", [names[at]])


def _require_spread(spread: Floats, names: Sequence[str], group: str) -> None:
    if flat := [names[at] for at in np.flatnonzero(spread == 0).tolist()]:
        message = tr("Every case has the same value in {names}. A constant cannot be modelled.")
        raise _error(group, message.format(names=listing(flat)), "constant_column", flat)
    # Fourth powers must stay in range.
    if wild := [names[at] for at in np.flatnonzero(~((spread > 1e-70) & (spread < 1e70))).tolist()]:
        message = tr("The values of {names} are too large or too small to compute with.")
        raise _error(group, message.format(names=listing(wild)), "out_of_range", wild)


def _checked(sample: Sample, table: Table) -> Sample:
    if not (sample.sd.min() > 1e-70 and sample.sd.max() < 1e70):
        for sd, group in zip(sample.sd, table.groups, strict=True):
            _require_spread(sd, table.observed, group)
    for at in np.flatnonzero(~(sample.pivots > DEPENDENT).all(axis=1)).tolist():
        raise _dependence(sample.correlations[at], table.observed, table.groups[at])
    return sample


def _name_dependence_of_complete(values: Floats, names: Sequence[str], group: str) -> None:
    """Where EM breaks down, the complete cases may show which variables are to blame."""
    complete = values[~np.isnan(values).any(axis=1)]
    if len(complete) > len(names):
        cov = _moments(complete, None, "listwise")[1]
        if (
            cov.diagonal().all()
            and not (Sample(cov[None], None, np.ones(1)).pivots > DEPENDENT).all()
        ):
            sd = np.sqrt(cov.diagonal())
            raise _dependence(cov / outer(sd, sd), names, group)


def _dependence(correlations: Floats, names: Sequence[str], group: str) -> DataError:
    """Name the first variable that the earlier ones explain wholly, and those that do."""
    for k in range(1, len(names)):
        weights = np.linalg.solve(correlations[:k, :k], correlations[:k, k])
        left = 1 - weights @ correlations[:k, k]
        if left <= 2 * DEPENDENT:
            break
    others = [names[at] for at in (np.abs(weights) > 1e-4).nonzero()[0]]
    if left > -1e-6:
        message = tr(
            "{name} can be computed exactly from {others}, so the covariance matrix is not "
            "positive definite. Leave one of them out of the model."
        )
    else:
        message = tr(
            "The matrix is not positive definite: no data could give these correlations between "
            "{name} and {others}. Look for a typing error, or for pairwise deletion."
        )
    message = message.format(name=names[k], others=listing(others, most=20))
    return _error(group, message, "not_positive_definite", [names[k], *others])
