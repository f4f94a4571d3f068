"""Finds the model in a pasted R script, with those options of its call that change the model."""

import re
from dataclasses import replace
from typing import NamedTuple

from semstudio.errors import listing
from semstudio.errors.language import tr
from semstudio.model.defaults import complete
from semstudio.model.parser import Statement, parse
from semstudio.model.table import MEAN, Table, unordered
from semstudio.model.writer import write_syntax

_OPAQUE = re.compile(r"""#[^\n]*|`[^`\n]*`|'[^']*'|"[^"]*\"""")
_ASSIGNED = re.compile(r"(?m)(?:^|;)\s*([\w.]+)\s*(?:<-|=)\s*('_*')")
_CALLED = re.compile(r"\b(cfa|sem|growth|lavaan)\s*\(")
_HARMLESS = {"sample.cov", "sample.nobs", "sample.mean"}


class Script(NamedTuple):
    """`note` tells the user what in the script was not taken over."""

    syntax: str
    note: str = ""


def read_script(text: str) -> Script:
    """Return the syntax of the first model that a script fits. Bare syntax is returned as it is."""
    # With strings and comments masked to their own length, a place in one is a place in the other.
    masked = _OPAQUE.sub(
        lambda m: " " * len(m[0]) if m[0][0] == "#" else f"'{'_' * (len(m[0]) - 2)}'", text
    )

    def string(start: int, end: int) -> str:
        return "\n".join(line.strip() for line in text[start + 1 : end - 1].strip().splitlines())

    assigned = [(m.start(), m[1], string(*m.span(2))) for m in _ASSIGNED.finditer(masked)]
    assigned = [entry for entry in assigned if re.search(r"[\w`]\s*(?:=?~|:=|==)", entry[2])]
    fits = []
    for call in _CALLED.finditer(masked):
        known = {name: syntax for place, name, syntax in assigned if place < call.start()}
        options = _arguments(masked, call.end())
        start, end = options.pop("model", (0, 0))
        parts = [
            string(start + m.start(), start + m.end()) if m[0][0] == "'" else known.get(m[0], "")
            for m in re.finditer(r"'_*'|[\w.]+", masked[start:end])
        ]
        if syntax := "\n".join(part for part in parts if re.search("~|:=|==", part)):
            fits.append(
                (syntax, call[1], {n: masked[a:b].strip() for n, (a, b) in options.items()})
            )
    fits = fits or [(syntax, "sem", {}) for _, _, syntax in assigned]
    if not fits:
        return Script(text)

    syntax, function, given = fits[0]
    std_lv, orthogonal, means = (
        given.pop(name, "") in ("TRUE", "T") for name in ("std.lv", "orthogonal", "meanstructure")
    )
    if std_lv or orthogonal or means or function == "growth":
        table = _with_options(parse(syntax), std_lv, orthogonal, means, function == "growth")
        syntax = write_syntax(table, concise=True)
    notes = []
    if re.search(r"[(\[|%]", given.pop("data", "")):
        notes.append(
            tr("The script selects from its data, which is not followed: all cases are used.")
        )
    if ignored := sorted(given.keys() - _HARMLESS):
        notes.append(
            tr("These options were not taken over: {names}.").format(names=listing(ignored))
        )
    if function == "lavaan":
        notes.append(tr("The model has the defaults of sem(), which lavaan() does not add."))
    if len({fit[0] for fit in fits}) > 1:
        notes.append(tr("The script has several models, and this is the first that it fits."))
    return Script(syntax, " ".join(notes))


def _arguments(masked: str, start: int) -> dict[str, tuple[int, int]]:
    """Return where each argument of a call stands. Those without a name are model and data."""
    spans, depth = [], 0
    for sign in re.compile(r"[][(),]").finditer(masked, start):
        depth += (sign[0] in "([") - (sign[0] in ")]")
        if depth < 0 or (depth == 0 and sign[0] == ","):
            spans.append((start, sign.start()))
            start = sign.end()
        if depth < 0:
            break
    named, unnamed = {}, []
    for start, end in spans:
        if name := re.compile(r"\s*([\w.]+)\s*=(?!=)").match(masked, start, end):
            named[name[1]] = name.end(), end
        else:
            unnamed.append((start, end))
    return named | dict(
        zip((n for n in ("model", "data") if n not in named), unnamed, strict=False)
    )


def _with_options(
    statements: list[Statement], std_lv: bool, orthogonal: bool, means: bool, growth: bool
) -> Table:
    table = complete(statements, means=means or growth, std_lv=std_lv)
    stated = {unordered(statement.key) for statement in statements}
    rows = []
    for row in table.rows:
        latent = row.lhs in table.latent
        if unordered(row.key) not in stated:
            if orthogonal and latent and row.is_covariance and row.rhs in table.latent:
                row = row._replace(value=0.0)
            elif growth and row.op == MEAN and row.lhs not in table.predictors:
                row = row._replace(value=None if latent else 0.0)
        rows.append(row)
    return replace(table, rows=tuple(rows))
