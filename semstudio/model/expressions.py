"""Constraints and defined quantities. They are parsed into steps, and never given to `eval`."""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedInput

from semstudio.errors import ModelError, listing
from semstudio.errors.language import tr
from semstudio.model.table import DEFINITION, Table

FUNCTIONS = ("sqrt", "exp", "log", "log10", "abs", "tanh", "atanh", "pnorm")
MAX_LENGTH = 20_000

Steps = tuple[tuple[str, Any], ...]
"""In postfix order: ("number", 2.0), ("name", "a"), ("call", "exp"), ("binary", "+")."""


def unquote(token: str) -> str:
    if not token.startswith("`"):
        return token
    return re.sub(r"\\(.)", lambda match: "\n" if match[1] == "n" else match[1], token[1:-1])


class _Builder(Transformer[Token, Steps]):
    def number(self, children: list[Token]) -> Steps:
        return (("number", float(children[0])),)

    def name(self, children: list[Token]) -> Steps:
        return (("name", unquote(children[0].value)),)

    def call(self, children: list[Any]) -> Steps:
        if children[0] not in FUNCTIONS:
            message = tr("{name}() is not known. The functions are: {known}.")
            raise ModelError(message.format(name=children[0], known=", ".join(FUNCTIONS)), "syntax")
        return *children[1], ("call", children[0].value)

    def binary(self, children: list[Any]) -> Steps:
        return *children[0], *children[2], ("binary", children[1].replace("**", "^"))

    def negative(self, children: list[Any]) -> Steps:
        return *children[1], ("number", -1.0), ("binary", "*")

    def positive(self, children: list[Any]) -> Steps:
        return cast(Steps, children[1])


@cache
def _parser() -> Lark:
    return Lark.open("expression.lark", rel_to=__file__, parser="lalr", transformer=_Builder())


@lru_cache(maxsize=1024)
def compile_expression(text: str) -> Steps:
    try:
        return cast(Steps, _parser().parse(text if len(text) < MAX_LENGTH else ""))
    except UnexpectedInput:
        message = tr("“{text}” cannot be read as arithmetic, such as a*b + 1.")
        message = message if text else tr("one side is missing.")
        raise ModelError(message.format(text=text[:80]), "syntax") from None


def names_in(steps: Steps) -> list[str]:
    return [name for kind, name in steps if kind == "name"]


def defined_name(lhs: str) -> str:
    steps = compile_expression(lhs)
    if [kind for kind, _ in steps] != ["name"]:
        raise ModelError(tr("Only a name can stand before :=."), "syntax")
    return str(steps[0][1])


def definitions(table: Table) -> dict[str, Steps]:
    """Return the defined quantities, each after those that it uses. Checks every name too."""
    labels, defined = {row.label for row in table.rows}, {}
    for lhs, op, rhs in table.constraints:
        if op == DEFINITION:
            if (name := defined_name(lhs)) in labels or name in defined:
                message = tr("{name} is already a label, or is defined twice.").format(name=name)
                raise ModelError(message, "label_conflict")
            defined[name] = compile_expression(rhs)
    for lhs, op, rhs in table.constraints:
        _require_known(
            f"{lhs} {op} {rhs}", compile_expression(f"({lhs})-({rhs})"), {*labels, *defined}
        )
    try:
        order = TopologicalSorter({name: names_in(steps) for name, steps in defined.items()})
        return {name: defined[name] for name in order.static_order() if name in defined}
    except CycleError as error:
        message = tr("The definitions of {names} go round in a circle.")
        raise ModelError(
            message.format(names=listing(error.args[1][1:])), "label_conflict"
        ) from None


def _require_known(line: str, steps: Steps, known: Collection[str]) -> None:
    if unknown := [name for name in dict.fromkeys(names_in(steps)) if name not in known]:
        message = tr("No parameter has the label {names}, which “{line}” uses.")
        raise ModelError(message.format(names=listing(unknown), line=line[:80]), "unknown_label")
