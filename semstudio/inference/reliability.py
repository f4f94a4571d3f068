"""Reliability, and convergent and discriminant validity. `docs/methods.md` has the formulas."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import special

from semstudio.estimation.algebra import diagonal, invert_definite, outer, root
from semstudio.estimation.polychoric import FAR, LIMIT, probabilities
from semstudio.estimation.solution import Solution
from semstudio.model.ram import Floats, Ram
from semstudio.model.table import LOADING, REGRESSION

NAN = float("nan")


class Reliability(NamedTuple):
    factor: str
    group: str
    alpha: float
    omega: float
    omega_total: float
    cr: float
    ave: float
    ave_std: float
    msv: float
    mixed_signs: bool
    ordinal: float


def indicators(ram: Ram) -> dict[str, list[int]]:
    """Return each factor's indicators, observed or latent, as positions."""
    found: dict[str, list[int]] = {}
    for at, row in enumerate(ram.table.pattern):
        if row.op == LOADING and (ram.is_free[:, at].any() or ram.fixed[:, at].any()):
            found.setdefault(row.lhs, []).append(ram.position[row.rhs])
    return found


def first_order(ram: Ram) -> dict[str, list[int]]:
    return {
        f: items for f, items in indicators(ram).items() if len(items) > 1 and max(items) < ram.p
    }


def _items(ram: Ram, of: dict[str, list[int]], factor: str) -> list[int]:
    """Return the observed variables that a factor's loadings lead to, through lower factors too."""
    found, waiting = set(), list(of[factor])
    while waiting:
        if (at := waiting.pop()) not in found:
            found.add(at)
            waiting += of.get(ram.table.variables[at], [])
    return sorted(at for at in found if at < ram.p)


def factor_correlations(solution: Solution, group: int, names: list[str]) -> Floats:
    at = [solution.ram.position[name] for name in names]
    cov = solution.implied.full[group][np.ix_(at, at)]
    return np.asarray(cov / outer(root(diagonal(cov)), root(diagonal(cov))))


def reliabilities(solution: Solution) -> Iterator[Reliability]:
    ram, implied, of = solution.ram, solution.implied, indicators(solution.ram)
    measuring = np.zeros_like(implied.arrows)
    for factor, members in of.items():
        measuring[:, members, ram.position[factor]] = implied.arrows[
            :, members, ram.position[factor]
        ]
    for group, name in enumerate(ram.table.groups):
        through = np.eye(ram.size)
        for _ in range(ram.depth or ram.size):  # the loadings on higher factors multiply up
            through = np.eye(ram.size) + measuring[group] @ through
        full, sd = implied.full[group], root(implied.variances[group])
        for factor, members in of.items():
            f, items = ram.position[factor], _items(ram, of, factor)
            if len(members) < 2 or len(items) < 2:
                continue
            cov = solution.sample.cov[group][np.ix_(items, items)]
            is_ordinal = np.array([ram.table.observed[at] in ram.table.ordinal for at in items])
            unit = np.where(is_ordinal, sd[items], 1.0)  # that of the polychoric correlations
            loadings, direct = (
                through[items, f] / unit,
                implied.arrows[group][items, ram.p :] / unit[:, None],
            )
            total = (
                cov,
                outer(loadings, loadings) * full[f, f],
                direct @ full[ram.p :, ram.p :] @ direct.T,
            )
            whole, own, common = (
                _of_sum_score(solution, group, items, part, part is cov)
                if is_ordinal.all()
                else part.sum()
                for part in total
            )
            standardized = implied.arrows[group, members, f] * sd[f] / sd[members]
            errors = implied.spreads[group][np.ix_(members, members)] / outer(
                sd[members], sd[members]
            )
            unexplained = errors.sum() - errors.trace() + (1 - standardized**2).sum()
            peers = [
                other for other in of if other != factor and _are_peers(ram, of, factor, other)
            ]
            shared = factor_correlations(solution, group, [factor, *peers])[0, 1:] ** 2
            yield Reliability(
                factor,
                name,
                alpha=len(items) / (len(items) - 1) * (1 - cov.trace() / cov.sum()),
                omega=own / whole,
                omega_total=common / whole,
                cr=standardized.sum() ** 2 / (standardized.sum() ** 2 + unexplained),
                ave=(loadings**2).sum() * full[f, f] / cov.trace() if max(members) < ram.p else NAN,
                ave_std=float((standardized**2).mean()),
                msv=shared.max() if peers else NAN,
                mixed_signs=bool(loadings.min() < 0 < loadings.max()),
                ordinal=float(is_ordinal.mean()),
            )


def _of_sum_score(
    solution: Solution, group: int, items: list[int], correlations: Floats, same_form: bool
) -> float:
    """Return the covariance of two sums of ordinal answers (Green and Yang 2009, eq. 19).

    The latent responses of the two correlate as given. With `same_form` it is the sum's variance.
    """
    statistics = solution.sample.statistics
    assert statistics is not None
    located, values = statistics.layout.located, statistics.layout.implied(solution.implied)[group]
    cuts = [values[: len(located)][located == at] for at in items]
    edges = np.full((len(items), max(map(len, cuts)) + 2), FAR)
    for row, own in zip(edges, cuts, strict=True):
        row[: len(own) + 1] = -FAR, *own
    rows, columns = np.indices(correlations.shape).reshape(2, -1)
    rho, scores = np.clip(correlations.ravel(), -LIMIT, LIMIT), np.arange(edges.shape[1] - 1)
    cells = probabilities(edges[rows, :, None], edges[columns, None], rho)
    products, shares = (
        (cells @ scores @ scores).reshape(correlations.shape),
        np.diff(special.ndtr(edges)),
    )
    if same_form:
        np.fill_diagonal(products, shares @ scores**2)
    return float(products.sum() - (shares @ scores).sum() ** 2)


def _are_peers(ram: Ram, of: dict[str, list[int]], one: str, other: str) -> bool:
    """A factor is not to be told apart from the one above it, or from those beneath it."""
    return ram.position[one] not in of[other] and ram.position[other] not in of[one]


def htmt(solution: Solution, group: int, geometric: bool) -> Floats:
    """The heterotrait-monotrait ratio (Henseler et al. 2015), or HTMT2 (Roemer et al. 2021)."""
    sets = list(first_order(solution.ram).values())
    correlations = np.abs(solution.sample.correlations[group])

    def mean(rows: list[int], columns: list[int]) -> float:
        values = correlations[np.ix_(rows, columns)][np.not_equal.outer(rows, columns)]
        return float(np.exp(np.log(values).mean()) if geometric else values.mean())

    means = np.array([[mean(rows, columns) for columns in sets] for rows in sets]).reshape(
        len(sets), len(sets)
    )
    return np.asarray(means / np.sqrt(outer(diagonal(means), diagonal(means))))


def variance_inflation(solution: Solution) -> Iterator[tuple[str, str, str, float]]:
    """Yield outcome, predictor, group and VIF, from the implied correlations of the predictors."""
    table, predictors = solution.ram.table, dict[str, list[str]]()
    outcomes = {row.lhs for row in table.pattern if row.op == REGRESSION}
    for source, target in (row.ends for row in table.pattern if row.is_arrow):
        if target in outcomes:
            predictors.setdefault(target, []).append(source)
    for group, name in enumerate(table.groups):
        for outcome, names in predictors.items():
            inflation = diagonal(invert_definite(factor_correlations(solution, group, names))[0])
            for predictor, value in (
                zip(names, inflation.tolist(), strict=True) if len(names) > 1 else ()
            ):
                yield outcome, predictor, name, value
