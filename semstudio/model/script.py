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

_TOKEN = re.compile(r"""#[^\n]*|`[^`\n]*`|'[^']*'|"[^"]*\"""")
_CALL = re.compile(r"\b(cfa|sem|growth|lavaan)\s*\(((?:[^()]|\([^()]*\))*)\)")
_HARMLESS = {"model", "data", "sample.cov", "sample.nobs", "sample.mean"}


class Script(NamedTuple):
    """`note` tells the user what in the script was not taken over."""

    syntax: str
    note: str = ""


def read_script(text: str) -> Script:
    """Return the syntax of a script's first model. Bare syntax is returned as it is."""
    models = [t[1:-1] for t in _TOKEN.findall(text) if t[0] in "'\"" and "~" in t]
    code = _TOKEN.sub("", text)
    if not models or re.search(r"=~|~~", code):
        return Script(text)
    syntax = "\n".join(line.strip() for line in models[0].strip().splitlines())
    function, arguments = call.groups() if (call := _CALL.search(code)) else ("sem", "")
    options = dict(re.findall(r"([\w.]+)\s*=\s*(\w*)", arguments))
    std_lv, orthogonal, means = (
        options.pop(name, "") in ("TRUE", "T") for name in ("std.lv", "orthogonal", "meanstructure")
    )
    if std_lv or orthogonal or means or function == "growth":
        table = _with_options(parse(syntax), std_lv, orthogonal, means, function == "growth")
        syntax = write_syntax(table, concise=True)

    notes = []
    if ignored := sorted(options.keys() - _HARMLESS):
        notes.append(
            tr("These options were not taken over: {names}.").format(names=listing(ignored))
        )
    if function == "lavaan":
        notes.append(tr("The model has the defaults of sem(), which lavaan() does not add."))
    if len(models) > 1:
        notes.append(tr("The script has several models, and this is the first."))
    return Script(syntax, " ".join(notes))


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
