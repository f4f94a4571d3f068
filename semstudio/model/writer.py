"""Writes a parameter table as lavaan syntax."""

import re
from collections.abc import Sequence

from semstudio.model.defaults import Roles, fixed_by_default
from semstudio.model.table import (
    COVARIANCE,
    LOADING,
    MEAN,
    REGRESSION,
    SCALE,
    THRESHOLD,
    Key,
    Row,
    Table,
    unordered,
)

_PLAIN = re.compile(r"(?:[^\W\d]|\.(?!\d))[\w.]*")


def quote(name: str) -> str:
    """Put a name in backticks if it would not be read back as it is."""
    if _PLAIN.fullmatch(name) and name != "NA":
        return name
    return "`" + re.sub(r"([`\\])", r"\\\1", name).replace("\n", r"\n") + "`"


def write_syntax(table: Table, concise: bool = False) -> str:
    """Return syntax that gives this table, whatever `std_lv` and `means` it is read with.

    `concise` leaves out what the defaults would add, as a person writing it would.
    """
    keys = [row.key for row in table.pattern]
    phantoms = [f for f in table.latent if not any(key[:2] == (f, LOADING) for key in keys)]
    roles = Roles(keys + [(name, LOADING, "") for name in phantoms])
    implied = _implied(table, roles) if concise else {}
    sections: dict[str, dict[str, list[str]]] = {
        name: {}
        for name in (
            "loadings",
            "regressions",
            "covariances",
            "variances",
            "means",
            "thresholds",
            "scales",
        )
    }

    def add(section: str, lhs: str, op: str, terms: list[str]) -> None:
        sections[section].setdefault(f"{quote(lhs)} {op}", []).extend(terms)

    scaled: set[str] = set()
    for position, row in enumerate(table.pattern):
        rows, key = table.across_groups(position), unordered(row.key)
        usual = key in implied and all(
            r.setting == (implied[key], "", None, None, None) for r in rows
        )
        if row.op == LOADING:
            terms = _terms(rows, quote(row.rhs), row.lhs not in scaled)
            add("loadings", row.lhs, LOADING, [quote(row.rhs)] if usual else terms)
            scaled.add(row.lhs)
        elif usual or (row.is_variance and row.lhs in table.scaled_items):
            continue
        elif row.op in (THRESHOLD, SCALE):
            section = "scales" if row.op == SCALE else "thresholds"
            add(section, row.lhs, row.op, _terms(rows, quote(row.rhs), row.op == SCALE))
        elif row.op == REGRESSION:
            add("regressions", row.lhs, REGRESSION, _terms(rows, quote(row.rhs)))
        elif row.op == MEAN:
            add("means", row.lhs, REGRESSION, _terms(rows, "1", row.lhs in table.ordinal))
        elif row.is_variance:
            terms = _terms(
                rows,
                quote(row.rhs),
                (row.lhs in table.latent and not concise) or row.lhs in table.ordinal,
            )
            add("variances", row.lhs, COVARIANCE, terms)
        else:
            add("covariances", row.lhs, COVARIANCE, _terms(rows, quote(row.rhs)))

    for name in phantoms:
        add("loadings", name, LOADING, ["0"])
    present = set(map(unordered, keys))
    for key in roles.default_covariances():
        if unordered(key) not in present:
            add("covariances", key[0], COVARIANCE, [f"0*{quote(key[2])}"])

    blocks = (
        "\n".join([f"# {title}", *(f"{head} {' + '.join(terms)}" for head, terms in lines.items())])
        for title, lines in sections.items()
        if lines
    )
    relations = ["\n".join(["# constraints", *map(" ".join, table.constraints)])] * bool(
        table.constraints
    )
    return "\n\n".join([*blocks, *relations]) + "\n"


def _implied(table: Table, roles: Roles) -> dict[Key, float | None]:
    """Return the parameters that need no mention, with the values that they then have."""
    arrows = [row.key for row in table.pattern if row.is_arrow]
    named = {name for lhs, _, rhs in arrows for name in (lhs, rhs)}
    implied: dict[Key, float | None] = {
        (name, COVARIANCE, name): None for name in named - set(table.ordinal)
    }
    # lavaan drops the other default covariances of a predictor that a ~~ line names.
    implied |= {
        unordered(k): None for k in roles.default_covariances() if k[0] not in table.predictors
    }
    implied |= fixed_by_default(arrows, roles, std_lv=False)
    if not table.observed:  # Some line has to say that there are means.
        implied = {key: value for key, value in implied.items() if key[1] != MEAN}
    return implied


def _terms(rows: Sequence[Row], target: str, may_default_to_fixed: bool = False) -> list[str]:
    """Return a term for each modifier, which is the form that every lavaan version reads."""
    modifiers = []
    if may_default_to_fixed or any(row.value is not None for row in rows):
        modifiers.append(_vector([_number(row.value) for row in rows]))
    if any(row.label for row in rows):
        labels = [quote(row.label) if row.label else '""' for row in rows]
        modifiers.append(labels[0] if len(rows) == 1 else f"c({', '.join(labels)})")
    for name in ("start", "lower", "upper"):
        numbers = [getattr(row, name) for row in rows]
        if any(number is not None for number in numbers):
            modifiers.append(f"{name}({_vector([_number(number) for number in numbers])})")
    return [f"{modifier}*{target}" for modifier in modifiers] or [target]


def _vector(entries: list[str]) -> str:
    return entries[0] if len(set(entries)) == 1 else f"c({', '.join(entries)})"


def _number(value: float | None) -> str:
    return "NA" if value is None else repr(float(value)).removesuffix(".0")
