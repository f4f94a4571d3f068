"""Reads lavaan syntax into statements, just as they were written. `defaults` completes them."""

import math
import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, cast

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput

from semstudio.errors import ModelError
from semstudio.errors.language import tr
from semstudio.model.expressions import compile_expression, defined_name, unquote
from semstudio.model.table import DEFINITION, LOADING, MEAN, REGRESSION, SCALE, Key, unordered

FREE = math.inf
"""Stands for `NA*` among a statement's values."""

_UNSUPPORTED = re.compile(r"<~|^\s*(?:group|level)\s*:|(?<=\w):(?=\w)")
_OPAQUE = re.compile(r"""`(?:[^`\\\n]|\\.)*`|"[^"\n]*"|'[^'\n]*'|[#!].*""")
# The right side goes on in the next line where an operator ends this one, or a + starts that.
_RELATION = re.compile(
    r"(?<![^\n;])([^\n;~:=<>]*+)(:=|==|[<>]=?+(?!~))((?:[-+*/^(]\s*+|\n\s*+(?=[+)])|[^\n;])*+)"
)


@dataclass(slots=True)
class Statement:
    """One parameter and its modifiers. Each list is empty, or has one entry, or one a group.

    `f =~ 0` declares a factor with no indicators, and has an empty `rhs`.
    """

    key: Key
    line: int
    values: tuple[float | None, ...] = ()
    labels: tuple[str, ...] = ()
    starts: tuple[float | None, ...] = ()
    lowers: tuple[float | None, ...] = ()
    uppers: tuple[float | None, ...] = ()


class _Name(NamedTuple):
    text: str
    line: int
    quoted: bool = False


class _Call(NamedTuple):
    function: str
    arguments: list[Any]


_Atom = _Name | _Call | float | str


def syntax_error(line: int, problem: str, *variables: str) -> ModelError:
    message = tr("Syntax, line {line}: {problem}").format(line=line, problem=problem)
    return ModelError(message, "syntax", variables, line=line)


def parse(text: str) -> list[Statement]:
    """Return one statement a parameter, in order of first mention, and then the constraints."""
    relations, rest = _take_relations(text) if re.search("[<>]|[:=]=", text) else ([], text)
    try:
        written = cast(list[Statement], _parser().parse(rest))
    except UnexpectedInput as error:
        raise _explain(error, text) from None
    merged: dict[Key, Statement] = {}
    for new in written:
        old = merged.setdefault(unordered(new.key), new)
        if old is not new:  # `NA*x1 + a*x1` gives one parameter two modifiers
            _merge(old, new)
    return [*merged.values(), *relations]


def parse_constraints(text: str) -> tuple[Key, ...]:
    """Read text that has only constraints and definitions."""
    relations, rest = _take_relations(text)
    for number, line in enumerate(rest.split("\n"), 1):
        if re.sub("[#!].*", "", line).strip(" \t\r;"):
            raise syntax_error(number, tr("write a line such as ab := a*b, a == b or a > 0."))
    return tuple(dict.fromkeys(statement.key for statement in relations))


def _take_relations(text: str) -> tuple[list[Statement], str]:
    """Return the constraints and definitions, and the text with blanks in their place."""

    def blank(part: str, filler: str = " ") -> str:
        return re.sub(".", filler, part)

    plain = _OPAQUE.sub(lambda m: blank(m[0]) if m[0][0] in "#!" else m[0], text)
    masked = _OPAQUE.sub(lambda match: blank(match[0], "x"), plain)
    found, rest = [], text
    for match in _RELATION.finditer(masked):
        line = text.count("\n", 0, match.start(2)) + 1
        lhs, rhs = (
            re.sub(
                r"(`(?:[^`\\]|\\.)*`)|[ \t\r\n]+",
                lambda m: m[1] or " ",
                plain[slice(*match.span(n))],
            ).strip()
            for n in (1, 3)
        )
        try:
            compile_expression(rhs)
            (defined_name if match[2] == DEFINITION else compile_expression)(lhs)
        except ModelError as error:
            raise syntax_error(line, error.message) from None
        found.append(Statement((lhs, match[2][0] if match[2][0] in "<>" else match[2], rhs), line))
        rest = rest[: match.start()] + blank(match[0]) + rest[match.end() :]
    return found, rest


def _merge(old: Statement, new: Statement) -> None:
    for field in ("values", "labels", "starts", "lowers", "uppers"):
        first, second = getattr(old, field), getattr(new, field)
        if first and second and first != second:
            problem = tr("{name} was already given another value or label in line {line}.")
            name = " ".join(old.key).strip()
            raise syntax_error(new.line, problem.format(name=name, line=old.line))
        setattr(old, field, first or second)


@cache
def _parser() -> Lark:
    return Lark.open(
        "lavaan.lark", rel_to=__file__, parser="lalr", lexer="basic", transformer=_Builder()
    )


class _Builder(Transformer[Token, list[Statement]]):
    def name(self, children: list[Token]) -> _Name:
        (token,) = children
        if token.type == "NAME":
            return _Name(token.value, token.line or 1)
        return _Name(unquote(token.value), token.line or 1, quoted=True)

    def number(self, children: list[Token]) -> float:
        (token,) = children
        value = float("".join(token.split()))
        if abs(value) > 1e100:
            raise syntax_error(token.line or 1, tr("{value} is too large.").format(value=token))
        return value

    def string(self, children: list[Token]) -> str:
        return str(children[0].value[1:-1])

    def call(self, children: list[Any]) -> _Call:
        return _Call(children[0].text, children[1:])

    def modified(self, children: list[Any]) -> list[Any]:
        return children

    def statement(self, children: list[Any]) -> list[Statement]:
        at = next(at for at, child in enumerate(children) if isinstance(child, Token))
        op = LOADING if "=" in children[at] else children[at].value
        terms = [term if isinstance(term, list) else [term] for term in children[at + 1 :]]
        return [_statement(lhs, op, term) for lhs in children[:at] for term in terms]

    def plain_statement(self, children: list[Token]) -> list[Statement]:
        text, line = children[0].replace(" ", ""), children[0].line or 1
        lhs, op, names = re.split("(=~|~~|~)", text)
        return [_statement(_Name(lhs, line), op, [_Name(rhs, line)]) for rhs in names.split("+")]

    def start(self, children: list[list[Statement]]) -> list[Statement]:
        return [statement for line in children for statement in line]


def _statement(lhs: _Name, op: str, term: list[Any]) -> Statement:
    target = term[-1]
    if isinstance(target, _Name):
        statement = Statement((lhs.text, op, target.text), target.line)
        if op == SCALE and target.text != lhs.text:
            raise syntax_error(target.line, tr("a scale is written as x ~*~ x."), lhs.text)
        if target.text == lhs.text and op in (LOADING, REGRESSION):
            problem = tr("{name} cannot point at itself.").format(name=lhs.text)
            raise syntax_error(target.line, problem, lhs.text)
    elif op == REGRESSION and target in (0.0, 1.0):
        statement = Statement((lhs.text, MEAN, ""), lhs.line, () if target else (0.0,))
    elif op == LOADING and term == [0.0]:
        statement = Statement((lhs.text, LOADING, ""), lhs.line)
    else:
        raise syntax_error(lhs.line, tr("each term must end with a variable, as in 0.5*x1."))
    for at in range(1, len(term), 2):
        modifier, sign = term[at - 1 : at + 1]
        as_call = _Call("start", [modifier]) if sign == "?" else modifier
        _merge(statement, _modifier(as_call, statement))
    return statement


def _modifier(atom: _Atom, of: Statement) -> Statement:
    """Read what stands before a `*`: a value, NA, a label, c(...), start(...) or label(...)."""
    function, entries = "c", [atom]
    while len(entries) == 1 and isinstance(entries[0], _Call):
        if entries[0].function != "c":
            function = entries[0].function
        entries = entries[0].arguments
    values = tuple(
        e if isinstance(e, float) else FREE if _is_na(e) else None  # NA frees a parameter
        for e in entries
    )
    labels = tuple(
        e if isinstance(e, str) else e.text if isinstance(e, _Name) and not _is_na(e) else ""
        for e in entries
    )
    flat = not any(isinstance(entry, _Call) for entry in entries)
    if flat and function == "c":
        some_value = any(value is not None for value in values)
        return Statement(of.key, of.line, values * some_value, labels * any(labels))
    if flat and function in ("start", "lower", "upper") and None not in values:
        numbers: Any = {f"{function}s": tuple(None if v == FREE else v for v in values)}
        return Statement(of.key, of.line, **numbers)
    if flat and function == "label" and any(labels):
        return Statement(of.key, of.line, labels=labels)
    problem = tr(
        "{name}(…) cannot be used so. Before * may stand a number, NA, a label, "
        "c(…) with one of these for each group, or start(), lower() or upper() of a number."
    )
    raise syntax_error(of.line, problem.format(name=function))


def _is_na(atom: _Atom) -> bool:
    return isinstance(atom, _Name) and atom.text == "NA" and not atom.quoted


def _explain(error: UnexpectedInput, text: str) -> ModelError:
    lines = text.split("\n")
    number = error.line if error.line > 0 else len(lines)
    line = lines[number - 1]
    code = re.sub(r"`.*?`|[#!].*", "", line)
    if found := _UNSUPPORTED.search(code):
        problem = tr("“{text}” is not supported.").format(text=found[0].strip())
    elif isinstance(error, UnexpectedCharacters) and not error.char.isascii():
        problem = tr("the character “{char}” ({name}) does not belong in syntax.").format(
            char=error.char, name=unicodedata.name(error.char, f"U+{ord(error.char):04X}").lower()
        )
        plain = unicodedata.normalize("NFKC", error.char)
        if plain.isascii():
            problem += " " + tr("Type a plain “{char}” in its place.").format(char=plain)
    else:
        problem = tr(
            "“{text}” cannot be read. Write f =~ x1 + x2, y ~ x or a ~~ b, "
            "and put names with blanks or signs in backticks."
        ).format(text=line.strip()[:80])
    return syntax_error(number, problem)
