"""What may be wrong with a solution. Nothing is clamped: the estimates stand and are flagged."""

from collections.abc import Iterator

import numpy as np

from semstudio.errors import Notice, listing
from semstudio.errors.language import tr
from semstudio.estimation.algebra import diagonal, outer, unit_scale
from semstudio.estimation.constraints import Defined
from semstudio.estimation.identification import names_in, parameter_keys
from semstudio.estimation.solution import Solution
from semstudio.inference.precision import Precision
from semstudio.inference.standardized import standardize
from semstudio.model.ram import Floats
from semstudio.model.table import COVARIANCE, LOADING, Table, describe

INADMISSIBLE = ("negative_variance", "correlation_above_one", "not_positive_definite")


def solution_warnings(precision: Precision) -> Iterator[Notice]:
    solution = precision.solution
    standardized = standardize(solution.implied)
    if not solution.converged:
        yield _not_converged(solution)
    elif keys := parameter_keys(solution.ram, precision.undetermined):
        message = tr(
            "The model is identified on paper, but these data cannot tell apart {parameters}. "
            "They have no standard errors. A loading or covariance near zero is the usual cause."
        ).format(parameters=listing(map(describe, keys)))
        yield Notice("empirically_unidentified", message, names_in(keys), tuple(keys))
    restrictions = solution.restrictions
    for at in np.flatnonzero(solution.binding & ~restrictions.is_equality & solution.converged):
        message = tr(
            "The estimates lie on the limit {text}. Standard errors take it as fixed there, and "
            "the χ² test is only approximate."
        ).format(text=restrictions.texts[at])
        keys = [key] if (key := restrictions.keys[at]) else []
        yield Notice("at_bound", message, names_in(keys), tuple(keys))
    for group, name in enumerate(solution.ram.table.groups):
        found = list(_weak_markers(solution, standardized[group], group))
        if solution.converged:
            found[:0] = [*_inadmissible(solution, group), *_unstable(solution, group)]
        for notice in found:
            message = tr("In the group {group}: {message}") if name else "{message}"
            message = message.format(group=name, message=notice.message)
            yield Notice(notice.code, message, notice.variables, notice.parameters)
    if solution.converged and solution.ram.table.constraints:
        yield from _undefined(solution)


def _undefined(solution: Solution) -> Iterator[Notice]:
    defined = Defined(solution.ram)
    for at in np.flatnonzero(~np.isfinite(defined.values(solution.implied.values))):
        message = tr(
            "{name} := {formula} is undefined at these estimates, so it has no value and no test. "
            "Look for a division by 0, or the root or logarithm of a negative number."
        ).format(name=defined.names[at], formula=defined.formulas[at])
        yield Notice("undefined_quantity", message)


def _looped(table: Table) -> list[str]:
    """Return the variables from which arrows lead back to themselves."""
    targets: dict[str, set[str]] = {}
    for source, target in (row.ends for row in table.rows if row.is_arrow and row.value != 0):
        targets.setdefault(source, set()).add(target)

    def reached(name: str) -> set[str]:
        found, new = set[str](), {name}
        while new := {target for source in new for target in targets.get(source, ())} - found:
            found |= new
        return found

    return [name for name in table.variables if name in reached(name)]


def _not_converged(solution: Solution) -> Notice:
    keys = parameter_keys(solution.ram, solution.drifting)
    message = tr("The estimation did not converge, so there are no final estimates and no fit.")
    if keys:
        drift = tr("These run off without limit: {parameters}.")
        message += " " + drift.format(parameters=listing(map(describe, keys)))
    table, names = solution.ram.table, names_in(keys)
    looped = _looped(table) if solution.ram.depth is None else []
    if looped and (not names or set(names) & set(looped)):
        cause = tr(
            "The likely cause is the feedback loop of {names}. Each variable in it needs a "
            "predictor of its own with a clear effect, above all where their errors covary."
        ).format(names=listing(looped))
        names = tuple(dict.fromkeys((*names, *looped)))
    elif any(row.op == LOADING for row in table.pattern):
        cause = tr(
            "Likely causes are indicators that hardly correlate, too few cases, or a model far "
            "from the data."
        )
    else:
        cause = tr("Likely causes are too few cases, or a model far from the data.")
    return Notice("not_converged", f"{message} {cause}", names, tuple(keys))


def _inadmissible(solution: Solution, group: int) -> Iterator[Notice]:
    ram, implied = solution.ram, solution.implied
    names, spreads = ram.table.variables, implied.spreads[group]
    variances = diagonal(spreads)
    negative = variances < -1e-7 * np.abs(implied.variances[group])
    for at in negative.nonzero()[0]:
        name = names[at]
        if name in ram.table.endogenous:
            message = tr("The error variance of {name} is negative ({value:.3g}).")
        else:
            message = tr("The variance of {name} is negative ({value:.3g}).")
        message = (
            message.format(name=name, value=variances[at])
            + " "
            + tr(
                "Likely causes of such a Heywood case are a small sample, outliers, a factor with "
                "few indicators, or a missing arrow."
            )
        )
        yield Notice("negative_variance", message, (name,), ((name, COVARIANCE, name),))

    pairs = direct = _beyond_one(spreads)
    if not negative.any():  # Factors can also correlate above 1 by way of their paths.
        latent = _beyond_one(implied.full[group, ram.p :, ram.p :])
        pairs = {(a + ram.p, b + ram.p): r for (a, b), r in latent.items()} | pairs
    for (a, b), correlation in pairs.items():
        ends = names[a], names[b]
        if (a, b) in direct and any(name in ram.table.endogenous for name in ends):
            error = tr("the error of {name}")
            one, other = (error.format(name=n) if n in ram.table.endogenous else n for n in ends)
            message = tr(
                "The correlation of {one} and {other} is {value:.3f}, which is impossible. "
                "The data may not support this covariance, or an error variance may be near 0."
            )
        else:
            one, other = ends
            message = tr(
                "The correlation of {one} and {other} is {value:.3f}, which is impossible. "
                "The data may not tell them apart, or the model may miss an arrow."
            )
        message = message.format(one=one, other=other, value=correlation)
        key = (names[a], COVARIANCE, names[b])
        yield Notice("correlation_above_one", message, (names[a], names[b]), (key,))

    if not pairs and not negative.any():
        scale = unit_scale(spreads)
        roots, vectors = np.linalg.eigh(spreads * outer(scale, scale))
        if roots[0] < -1e-8:
            involved = tuple(names[at] for at in (np.abs(vectors[:, 0]) > 0.1).nonzero()[0])
            message = tr(
                "Together, the estimated covariances of {names} are impossible (not positive "
                "definite). Some of them may overlap too much to be told apart."
            ).format(names=listing(involved))
            yield Notice("not_positive_definite", message, involved)


def _beyond_one(cov: Floats) -> dict[tuple[int, int], float]:
    sd = np.sqrt(np.where(diagonal(cov) > 0, diagonal(cov), np.inf))
    correlations = np.triu(cov / outer(sd, sd), 1)
    found = np.argwhere(np.abs(correlations) > 1 + 1e-8)
    return {(int(a), int(b)): float(correlations[a, b]) for a, b in found}


def stability_index(solution: Solution, group: int) -> float:
    """Return the squared spectral radius of A. Effects round a loop add up only below 1."""
    sources = solution.ram.sources
    block = solution.implied.arrows[group][np.ix_(sources, sources)]
    return float(np.abs(np.linalg.eigvals(block)).max(initial=0) ** 2)


def _unstable(solution: Solution, group: int) -> Iterator[Notice]:
    if solution.ram.depth is None and (index := stability_index(solution, group)) >= 1:
        looped = np.abs(diagonal(solution.implied.total[group]) - 1) > 1e-9
        names = tuple(solution.ram.table.variables[at] for at in looped.nonzero()[0])
        message = tr(
            "The feedback loop of {names} is unstable: its stability index is {index:.2f}, "
            "not under 1. Its indirect and total effects have no meaning."
        ).format(names=listing(names), index=index)
        yield Notice("unstable_loop", message, names)


def _weak_markers(solution: Solution, standardized: Floats, group: int) -> Iterator[Notice]:
    pattern, is_free = solution.ram.table.pattern, solution.ram.is_free[group]
    loadings: dict[str, list[int]] = {}
    for at, row in enumerate(pattern):
        if row.op == LOADING and (is_free[at] or solution.ram.fixed[group, at]):
            loadings.setdefault(row.lhs, []).append(at)
    for factor, places in loadings.items():
        markers = [at for at in places if not is_free[at]]
        best = max(places, key=lambda at: abs(standardized[at]))
        if len(markers) == 1 and abs(standardized[markers[0]]) < 0.15 < abs(standardized[best]) / 3:
            marker, better = pattern[markers[0]], pattern[best]
            message = tr(
                "{marker} sets the scale of {factor} but hardly loads on it, which makes the "
                "unstandardized estimates and their tests unreliable. {better} would serve better."
            ).format(marker=marker.rhs, factor=factor, better=better.rhs)
            yield Notice("weak_marker", message, (factor, marker.rhs), (marker.key, better.key))
