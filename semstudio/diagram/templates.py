"""Customary models, built from named sets of columns. Each becomes an ordinary diagram."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import combinations, pairwise, product
from typing import NamedTuple

from semstudio.diagram.convert import from_table
from semstudio.diagram.drawing import Diagram
from semstudio.diagram.layout.tidy import tidy
from semstudio.errors import ModelError, listing
from semstudio.errors.language import tr
from semstudio.model.defaults import complete
from semstudio.model.parser import FREE, Statement
from semstudio.model.table import COVARIANCE, LOADING, MEAN, REGRESSION

Sets = Mapping[str, Sequence[str]]
Namer = Callable[[str], str]
"""Turns the name wanted for a latent variable into one that no column or other factor has."""


class Template(NamedTuple):
    """Attributes:
    sets, columns: the least number of sets, and of columns in each.
    crossed: a column's position in its set is its wave or method, so all sets are as long.
    roles: the names of the sets, where they are fixed.
    """

    title: str
    about: str
    statements: Callable[[Sets, Namer], Iterator[Statement]]
    sets: int
    columns: int
    crossed: bool = False
    roles: tuple[str, ...] = ()


def _state(lhs: str, op: str, rhs: str = "", value: float | None = None) -> Statement:
    return Statement((lhs, op, rhs), 0, () if value is None else (value,))


def _cfa(sets: Sets, name: Namer) -> Iterator[Statement]:
    return (_state(name(factor), LOADING, item) for factor, items in sets.items() for item in items)


def _second_order(sets: Sets, name: Namer) -> Iterator[Statement]:
    yield from _cfa(sets, name)
    yield from (_state(name("\0" + tr("General")), LOADING, name(factor)) for factor in sets)


def _unit_variance(factor: str, items: Sequence[str]) -> Iterator[Statement]:
    """Where an item has two factors, a marker may well load near zero, so the variance scales."""
    yield from (_state(factor, LOADING, item, FREE) for item in items)
    yield _state(factor, COVARIANCE, factor, 1.0)


def _bifactor(sets: Sets, name: Namer) -> Iterator[Statement]:
    factors = {name(factor): items for factor, items in sets.items()}
    factors[name("\0" + tr("General"))] = [item for items in sets.values() for item in items]
    for factor, items in factors.items():
        yield from _unit_variance(factor, items)
    yield from (_state(a, COVARIANCE, b, 0.0) for a, b in combinations(factors, 2))


def _multitrait(sets: Sets, name: Namer) -> Iterator[Statement]:
    traits = {name(trait): items for trait, items in sets.items()}
    by_method = enumerate(zip(*sets.values(), strict=True), 1)
    methods = {name("\0" + tr("Method") + str(number)): items for number, items in by_method}
    for factor, items in (*traits.items(), *methods.items()):
        yield from _unit_variance(factor, items)
    yield from (_state(a, COVARIANCE, b, 0.0) for a, b in product(traits, methods))


def _mediation(sets: Sets, name: Namer) -> Iterator[Statement]:
    predictors, mediators, outcomes = sets.values()
    pairs = (*product(mediators, predictors), *product(outcomes, (*mediators, *predictors)))
    yield from (_state(target, REGRESSION, source) for target, source in pairs)
    yield from (_state(a, COVARIANCE, b) for a, b in combinations(mediators, 2))


def _growth(shape: str) -> Callable[[Sets, Namer], Iterator[Statement]]:
    def statements(sets: Sets, name: Namer) -> Iterator[Statement]:
        words = [tr("Intercept"), tr("Slope"), tr("Quadratic")][: 2 + (shape == "quadratic")]
        for series, waves in sets.items():
            for power, word in enumerate(words):
                factor = name("\0" + (f"{word}_{series}" if len(sets) > 1 else word))
                for time, wave in enumerate(waves):
                    loading = float(time**power)
                    if shape == "free" and power and time:  # the share of the whole change
                        loading = 1.0 if wave == waves[-1] else FREE
                    yield _state(factor, LOADING, wave, loading)
                yield _state(factor, MEAN)
            yield from (_state(wave, MEAN, value=0.0) for wave in waves)

    return statements


def _cross_lagged(sets: Sets, name: Namer) -> Iterator[Statement]:
    waves = list(zip(*sets.values(), strict=True))
    for earlier, later in pairwise(waves):
        yield from (
            _state(target, REGRESSION, source) for target, source in product(later, earlier)
        )
    yield from (_state(a, COVARIANCE, b) for wave in waves for a, b in combinations(wave, 2))


def _random_intercepts(sets: Sets, name: Namer) -> Iterator[Statement]:
    """Hamaker, Kuiper and Grasman (2015): the lagged paths run between within-person parts."""
    between = {series: name(f"\0RI_{series}") for series in sets}
    within = {series: [name(f"\0w_{wave}") for wave in waves] for series, waves in sets.items()}
    for series, waves in sets.items():
        for wave, part in zip(waves, within[series], strict=True):
            yield _state(between[series], LOADING, wave, 1.0)
            yield _state(part, LOADING, wave, 1.0)
            yield _state(wave, COVARIANCE, wave, 0.0)
    yield from _cross_lagged(within, name)
    for intercept, parts in product(between.values(), within.values()):
        yield _state(intercept, COVARIANCE, parts[0], 0.0)


def templates() -> dict[str, Template]:
    factors = tr("Each set is a factor with its indicators.")
    series = tr("Each set is one measure, with its waves in order of time.")
    equally = series + " " + tr("The waves are taken to be equally spaced.")
    return {
        "cfa": Template(tr("Confirmatory factor analysis"), factors, _cfa, 1, 2),
        "second_order": Template(tr("Second-order factor"), factors, _second_order, 3, 2),
        "bifactor": Template(tr("Bifactor"), factors, _bifactor, 2, 3),
        "mtmm": Template(
            tr("Multitrait-multimethod"),
            tr("Each set is a trait, with its methods in the same order."),
            _multitrait, 3, 3, crossed=True,
        ),
        "mediation": Template(
            tr("Mediation"),
            tr("Several mediators work in parallel, and their errors covary."),
            _mediation, 3, 1, roles=(tr("Predictors"), tr("Mediators"), tr("Outcomes")),
        ),
        "growth_linear": Template(tr("Linear growth"), equally, _growth("linear"), 1, 3),
        "growth_quadratic": Template(tr("Quadratic growth"), equally, _growth("quadratic"), 1, 4),
        "growth_free": Template(tr("Growth of free shape"), series, _growth("free"), 1, 3),
        "cross_lagged": Template(tr("Cross-lagged panel"), series, _cross_lagged, 2, 2, True),
        "random_intercepts": Template(
            tr("Panel with random intercepts"), series, _random_intercepts, 2, 3, True
        ),
    }  # fmt: skip


def from_template(kind: str, sets: Sets, columns: Collection[str] = ()) -> Diagram:
    """Return a tidy diagram of this kind. `columns` are names that factors must not take."""
    if (template := templates().get(kind)) is None:
        message = tr("There is no template {name}. Choose among: {known}.")
        raise ModelError(message.format(name=kind, known=", ".join(templates())), "unknown_option")
    used = [column for members in sets.values() for column in members]
    _check(template, sets, used)
    given: dict[str, str] = {}

    def name(wanted: str) -> str:
        """A leading NUL marks a name of ours, which differs from a set's name spelt alike."""
        if wanted not in given:
            text = wanted.removeprefix("\0")
            while text in columns or text in used or text in given.values():
                text += "_F"
            given[wanted] = text
        return given[wanted]

    return tidy(from_table(complete(list(template.statements(sets, name)))))


def _check(template: Template, sets: Sets, used: list[str]) -> None:
    lengths = {len(members) for members in sets.values()}
    too_many = template.roles and len(sets) > template.sets
    if len(sets) < template.sets or min(lengths) < template.columns or too_many or "" in sets:
        message = tr(
            "This model needs {sets} or more named sets, each of {columns} or more columns."
        )
        if template.roles:
            message = tr("This model needs a column in each of its {sets} sets.")
        raise ModelError(message.format(sets=template.sets, columns=template.columns), "bad_sets")
    if template.crossed and len(lengths) > 1:
        raise ModelError(tr("Each set needs the same number of columns."), "bad_sets")
    if twice := sorted({column for column in used if used.count(column) > 1}):
        message = tr("A column can stand in one place only: {names}.")
        raise ModelError(message.format(names=listing(twice)), "bad_sets", twice)
