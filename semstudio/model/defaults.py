"""Completes lavaan syntax to a parameter table, with the defaults of lavaan's `sem()`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TypeVar

from semstudio.errors import ModelError
from semstudio.errors.language import tr
from semstudio.model.parser import FREE, Statement, parse, syntax_error
from semstudio.model.table import (
    COVARIANCE,
    LOADING,
    MEAN,
    REGRESSION,
    RELATIONS,
    THRESHOLD,
    Key,
    Row,
    Table,
    by_group,
    check_size,
    unordered,
)

T = TypeVar("T")


class Roles:
    """The part that each variable plays, in order of first mention."""

    def __init__(self, keys: Sequence[Key]) -> None:
        self.latent = _distinct(lhs for lhs, op, _ in keys if op == LOADING)
        self.indicators = _distinct(rhs for _, op, rhs in keys if op == LOADING)
        self.outcomes = _distinct(lhs for lhs, op, _ in keys if op == REGRESSION)
        self.predictors = _distinct(rhs for _, op, rhs in keys if op == REGRESSION)
        mentioned = _distinct(
            name for lhs, op, rhs in keys for name in (lhs, rhs * (op != THRESHOLD))
        )
        ordered = self.indicators | self.outcomes | self.predictors | mentioned
        self.observed = tuple(name for name in ordered if name not in self.latent)

    def default_covariances(self) -> Iterator[Key]:
        """Yield the covariances that are free unless the syntax says otherwise."""
        endogenous = self.indicators | self.outcomes
        factors = [name for name in self.latent if name not in endogenous]
        covariates = [n for n in self.predictors if n not in endogenous and n not in self.latent]
        final = [n for n in self.outcomes if n not in self.predictors and n not in self.indicators]
        for names in (factors, final, covariates):
            for a, b in combinations(names, 2):
                yield a, COVARIANCE, b


def _distinct(names: Iterable[str]) -> dict[str, None]:
    return dict.fromkeys(name for name in names if name)


def read_syntax(text: str, groups: tuple[str, ...] = ("",)) -> Table:
    return complete(parse(text), groups)


def complete(
    statements: Sequence[Statement],
    groups: tuple[str, ...] = ("",),
    *,
    means: bool = False,
    std_lv: bool = False,
) -> Table:
    """Return the table that these statements stand for.

    Args:
        means: add a mean structure even if no statement mentions a mean.
        std_lv: scale each factor by its variance instead of its first loading.
    """
    constraints = tuple(dict.fromkeys(s.key for s in statements if s.key[1] in RELATIONS))
    statements = [statement for statement in statements if statement.key[1] not in RELATIONS]
    if not statements:
        raise ModelError(tr("The model is empty."), "empty_model")
    roles = Roles([statement.key for statement in statements])
    variables = (*roles.observed, *roles.latent)
    check_size(len(variables))
    stated = [statement for statement in statements if statement.key[1:] != (LOADING, "")]
    keys = {unordered(statement.key) for statement in stated}
    _refuse_double_arrows(stated, keys)

    added = [(name, COVARIANCE, name) for name in variables]
    added += roles.default_covariances()
    if means or any(op == MEAN for _, op, _ in keys):
        added += [(name, MEAN, "") for name in variables]
    everything = [*stated, *(Statement(key, 0) for key in added if unordered(key) not in keys)]
    fixed = fixed_by_default([statement.key for statement in stated], roles, std_lv)
    rows = by_group(_rows(s, fixed.get(s.key), len(groups)) for s in everything)
    return Table(roles.observed, tuple(roles.latent), rows, groups, constraints)


def with_means(table: Table) -> Table:
    """Add a mean structure that restricts nothing, unless there is one."""
    if table.has_means:
        return table
    parameters = list(table.parameters)
    parameters += [
        tuple(
            Row(
                r.lhs,
                MEAN,
                "",
                r.group,
                0.0 if r.lhs in table.latent else None,
                "",
                None,
                r.origin,
                True,
            )
            for r in rows
        )
        for rows in parameters
        if rows[0].is_variance
    ]
    return replace(table, rows=by_group(parameters))


def _refuse_double_arrows(stated: Sequence[Statement], keys: set[Key]) -> None:
    for statement in stated:
        lhs, op, rhs = statement.key
        if op == REGRESSION and (rhs, LOADING, lhs) in keys:
            problem = tr("{name} is already an indicator of {factor}.").format(name=lhs, factor=rhs)
            raise syntax_error(statement.line, problem, lhs, rhs)


def fixed_by_default(stated: Sequence[Key], roles: Roles, std_lv: bool) -> dict[Key, float]:
    indicators: dict[str, list[str]] = {}
    for lhs, op, rhs in stated:
        if op == LOADING:
            indicators.setdefault(lhs, []).append(rhs)
    uses = Counter(name for names in indicators.values() for name in names)

    # These two give way as soon as the syntax mentions the parameter.
    fixed: dict[Key, float] = {(factor, MEAN, ""): 0.0 for factor in roles.latent}
    for name, *others in indicators.values():
        if not others and uses[name] == 1:
            fixed[name, COVARIANCE, name] = 0.0
    for key in stated:
        fixed.pop(key, None)

    if std_lv:
        return fixed | {(factor, COVARIANCE, factor): 1.0 for factor in roles.latent}
    return fixed | {(factor, LOADING, names[0]): 1.0 for factor, names in indicators.items()}


def _rows(statement: Statement, default: float | None, count: int) -> list[Row]:
    lhs, op, rhs = statement.key
    if not (
        statement.values
        or statement.labels
        or statement.starts
        or statement.lowers
        or statement.uppers
    ):
        by_default = default is not None or not statement.line
        return [Row(lhs, op, rhs, g, default, "", None, None, by_default) for g in range(count)]

    def each_group(entries: tuple[T, ...], absent: T) -> tuple[T, ...]:
        if len(entries) <= 1:
            return (entries or (absent,)) * count
        if len(entries) != count:
            problem = tr("c(…) has {given} entries, but the number of groups is {count}.")
            raise syntax_error(statement.line, problem.format(given=len(entries), count=count))
        return entries

    rows = []
    values, starts = each_group(statement.values, None), each_group(statement.starts, None)
    lowers, uppers = each_group(statement.lowers, None), each_group(statement.uppers, None)
    for group, label in enumerate(each_group(statement.labels, "")):
        value, start = values[group], starts[group]
        by_default = value is None and default is not None
        if by_default:  # As in lavaan, a start value on a marker is the value it is fixed at.
            value = default if start is None else start
        elif value == FREE:
            value = None
        start, lower, upper = (
            (start, lowers[group], uppers[group]) if value is None else (None,) * 3
        )
        rows.append(Row(lhs, op, rhs, group, value, label, start, None, by_default, lower, upper))
    return rows
