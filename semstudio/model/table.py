"""The parameter table: the one description of a model that syntax, diagram and engine share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final, NamedTuple

from semstudio.errors import ModelError
from semstudio.errors.language import tr

LOADING: Final = "=~"
REGRESSION: Final = "~"
COVARIANCE: Final = "~~"
MEAN: Final = "~1"
THRESHOLD: Final = "|"
SCALE: Final = "~*~"
DEFINITION: Final = ":="
RELATIONS: Final = (DEFINITION, "==", "<", ">")

MAX_VARIABLES = 1000

Key = tuple[str, str, str]
"""A parameter's name, as (lhs, op, rhs) in lavaan's notation."""


class Row(NamedTuple):
    """One parameter in one group. Rows with the same label are equal.

    Attributes:
        group: the position in `Table.groups`.
        value: the fixed value, or None for a free parameter.
        origin: the id of the arrow or variable that it was drawn as.
        lower, upper: bounds on a free parameter.
        by_default: set by convention, so that group equalities or ordinal data may change it.
    """

    lhs: str
    op: str
    rhs: str
    group: int = 0
    value: float | None = None
    label: str = ""
    start: float | None = None
    origin: int | None = None
    by_default: bool = False
    lower: float | None = None
    upper: float | None = None

    @property
    def key(self) -> Key:
        return self.lhs, self.op, self.rhs

    @property
    def setting(self) -> tuple[object, ...]:
        return self.value, self.label, self.start, self.lower, self.upper

    @property
    def is_arrow(self) -> bool:
        return self.op in (LOADING, REGRESSION)

    @property
    def is_variance(self) -> bool:
        return self.op == COVARIANCE and self.lhs == self.rhs

    @property
    def is_covariance(self) -> bool:
        return self.op == COVARIANCE and self.lhs != self.rhs

    @property
    def ends(self) -> tuple[str, str]:
        """The source and the target of an arrow."""
        return (self.lhs, self.rhs) if self.op == LOADING else (self.rhs, self.lhs)


def unordered(key: Key) -> Key:
    """Return one name for both `a ~~ b` and `b ~~ a`."""
    lhs, op, rhs = key
    return (rhs, op, lhs) if op == COVARIANCE and rhs < lhs else key


def describe(key: Key) -> str:
    """Name a parameter as the diagram shows it: "a → b", "a ↔ b", "variance of a"."""
    lhs, op, rhs = key
    if op == MEAN:
        return tr("mean or intercept of {name}").format(name=lhs)
    if op == THRESHOLD:
        return tr("threshold {number} of {name}").format(number=rhs.removeprefix("t"), name=lhs)
    if op == SCALE:
        return tr("scale of {name}").format(name=lhs)
    if op == COVARIANCE:
        return tr("variance of {name}").format(name=lhs) if lhs == rhs else f"{lhs} ↔ {rhs}"
    return f"{lhs} → {rhs}" if op == LOADING else f"{rhs} → {lhs}"


@dataclass(frozen=True)
class Table:
    """A whole model, with nothing left to defaults. What has no row is zero.

    The rows run group by group, and each group has the same parameters in the same order.
    `constraints` relate labels by one of `RELATIONS`, and hold their two sides as text.
    `ordinal` holds each ordinal item's number of thresholds. `auxiliary` variables come last in
    `observed`.
    """

    observed: tuple[str, ...]
    latent: tuple[str, ...]
    rows: tuple[Row, ...]
    groups: tuple[str, ...] = ("",)
    constraints: tuple[Key, ...] = ()
    ordinal: Mapping[str, int] = field(default_factory=dict, hash=False)
    auxiliary: tuple[str, ...] = ()

    @property
    def variables(self) -> tuple[str, ...]:
        return self.observed + self.latent

    @cached_property
    def pattern(self) -> tuple[Row, ...]:
        """The first group's rows, which show what parameters every group has."""
        return self.rows[: len(self.rows) // len(self.groups)]

    def across_groups(self, position: int) -> tuple[Row, ...]:
        """Return each group's row for the parameter at this position of `pattern`."""
        return self.rows[position :: len(self.pattern)]

    @cached_property
    def parameters(self) -> tuple[tuple[Row, ...], ...]:
        """`across_groups` for every position. `by_group` turns it back into `rows`."""
        return tuple(map(self.across_groups, range(len(self.pattern))))

    @property
    def modelled(self) -> tuple[str, ...]:
        """The observed variables but for the auxiliary ones."""
        return self.observed[: len(self.observed) - len(self.auxiliary)]

    @cached_property
    def has_means(self) -> bool:
        return any(row.op == MEAN for row in self.pattern)

    @cached_property
    def scaled_items(self) -> tuple[str, ...]:
        """The ordinal items under the delta parameterization, whose error variance is derived."""
        return tuple(row.lhs for row in self.pattern if row.op == SCALE) if self.ordinal else ()

    @cached_property
    def endogenous(self) -> frozenset[str]:
        """The variables that an arrow points at."""
        return frozenset(row.ends[1] for row in self.pattern if row.is_arrow)

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        """The observed variables that send arrows and receive none."""
        sources = {row.rhs for row in self.pattern if row.op == REGRESSION} - self.endogenous
        return tuple(name for name in self.observed if name in sources)

    @cached_property
    def structural(self) -> tuple[str, ...]:
        """The variables that take part in a regression."""
        used = {name for r in self.pattern if r.op == REGRESSION for name in (r.lhs, r.rhs)}
        return tuple(name for name in self.variables if name in used)

    @property
    def moment_count(self) -> int:
        """The number of distinct sample variances, covariances, means and thresholds."""
        p, ordinal = len(self.observed), sum(count - 2 for count in self.ordinal.values())
        return len(self.groups) * (p * (p + 1) // 2 + p * self.has_means + ordinal)

    def is_absent(self, position: int) -> bool:
        """Whether this is a covariance fixed at zero, which says the same as having no row."""
        return self.pattern[position].is_covariance and all(
            row.value == 0 and not row.label for row in self.across_groups(position)
        )

    def canonical(self) -> tuple[object, ...]:
        """Return a value that is equal for tables of the same model, however each was written."""
        rows = {
            (unordered(row.key), row.group, row.setting)
            for position in range(len(self.pattern))
            if not self.is_absent(position)
            for row in self.across_groups(position)
        }
        variables = frozenset(self.observed), frozenset(self.latent)
        return *variables, self.groups, frozenset(rows), frozenset(self.constraints)


def by_group(parameters: Iterable[Iterable[Row]]) -> tuple[Row, ...]:
    """Turn each parameter's rows, one a group, into a table's order."""
    return tuple(row for group in zip(*parameters, strict=True) for row in group)


def check_size(variables: int) -> None:
    if variables > MAX_VARIABLES:
        raise ModelError(
            tr("The model has {count} variables. The limit is {limit}.").format(
                count=variables, limit=MAX_VARIABLES
            ),
            "too_large",
        )
