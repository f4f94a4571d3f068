"""Writes a parameter table as lavaan syntax that leaves nothing to defaults."""

import re
from collections.abc import Sequence

from semstudio.model.defaults import Roles
from semstudio.model.table import COVARIANCE, LOADING, MEAN, REGRESSION, Row, Table, unordered

_PLAIN = re.compile(r"(?:[^\W\d]|\.(?!\d))[\w.]*")


def quote(name: str) -> str:
    """Put a name in backticks if it would not be read back as it is."""
    if _PLAIN.fullmatch(name) and name != "NA":
        return name
    return "`" + re.sub(r"([`\\])", r"\\\1", name).replace("\n", r"\n") + "`"


def write_syntax(table: Table) -> str:
    """Return syntax that gives this table, whatever `std_lv` and `means` it is read with."""
    sections: dict[str, dict[str, list[str]]] = {
        name: {} for name in ("loadings", "regressions", "covariances", "variances", "means")
    }

    def add(section: str, lhs: str, op: str, terms: list[str]) -> None:
        sections[section].setdefault(f"{quote(lhs)} {op}", []).extend(terms)

    scaled: set[str] = set()
    for position, row in enumerate(table.pattern):
        rows = table.across_groups(position)
        if row.op == LOADING:
            add("loadings", row.lhs, LOADING, _terms(rows, quote(row.rhs), row.lhs not in scaled))
            scaled.add(row.lhs)
        elif row.op == REGRESSION:
            add("regressions", row.lhs, REGRESSION, _terms(rows, quote(row.rhs)))
        elif row.op == MEAN:
            add("means", row.lhs, REGRESSION, _terms(rows, "1"))
        elif row.is_variance:
            terms = _terms(rows, quote(row.rhs), row.lhs in table.latent)
            add("variances", row.lhs, COVARIANCE, terms)
        else:
            add("covariances", row.lhs, COVARIANCE, _terms(rows, quote(row.rhs)))

    phantoms = [name for name in table.latent if name not in scaled]
    for name in phantoms:
        add("loadings", name, LOADING, ["0"])
    keys = [row.key for row in table.pattern] + [(name, LOADING, "") for name in phantoms]
    present = set(map(unordered, keys))
    for key in Roles(keys).default_covariances():
        if unordered(key) not in present:
            add("covariances", key[0], COVARIANCE, [f"0*{quote(key[2])}"])

    blocks = (
        "\n".join([f"# {title}", *(f"{head} {' + '.join(terms)}" for head, terms in lines.items())])
        for title, lines in sections.items()
        if lines
    )
    return "\n\n".join(blocks) + "\n"


def _terms(rows: Sequence[Row], target: str, may_default_to_fixed: bool = False) -> list[str]:
    """Return a term for each modifier, which is the form that every lavaan version reads."""
    modifiers = []
    if may_default_to_fixed or any(row.value is not None for row in rows):
        modifiers.append(_vector([_number(row.value) for row in rows]))
    if any(row.label for row in rows):
        labels = [quote(row.label) if row.label else '""' for row in rows]
        modifiers.append(labels[0] if len(rows) == 1 else f"c({', '.join(labels)})")
    if any(row.start is not None for row in rows):
        modifiers.append(f"start({_vector([_number(row.start) for row in rows])})")
    return [f"{modifier}*{target}" for modifier in modifiers] or [target]


def _vector(entries: list[str]) -> str:
    return entries[0] if len(set(entries)) == 1 else f"c({', '.join(entries)})"


def _number(value: float | None) -> str:
    return "NA" if value is None else repr(float(value)).removesuffix(".0")
