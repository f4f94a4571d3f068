"""Evaluates a table's constraints and defined quantities, with their derivatives."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from semstudio.errors import ModelError
from semstudio.errors.language import tr
from semstudio.model.expressions import Steps, compile_expression, defined_name, definitions
from semstudio.model.ram import Bools, Floats, Ram
from semstudio.model.table import DEFINITION, Key, describe

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "abs": lambda x: x * np.where(np.real(x) < 0, -1, 1),  # analytic, for the complex step
    "tanh": np.tanh,
    "atanh": np.arctanh,
    "pnorm": special.ndtr,
}
_TINY = 1e-100


def _evaluate(steps: Steps, known: Mapping[str, Any]) -> Any:
    stack: list[Any] = []
    for kind, what in steps:
        if kind in ("number", "name"):
            stack.append(np.float64(what) if kind == "number" else known[what])
        else:
            arguments = [stack.pop() for _ in range(2 if kind == "binary" else 1)]
            stack.append(_OPERATIONS[what](*reversed(arguments)))
    return stack[0]


class Functions:
    """Functions of the cells that have labels.

    Attributes:
        places: for each label in use, the position of one cell with it among all (G·c) cells.
    """

    def __init__(self, ram: Ram, expressions: list[Steps], more: Mapping[str, int]) -> None:
        self.ram, self._expressions = ram, expressions
        self._defined = definitions(ram.table) if ram.table.constraints else {}
        rows = list(enumerate(ram.table.rows)) if expressions else []
        labels = {row.label: at for at, row in reversed(rows)} | {**more}
        used = {what for steps in (*expressions, *self._defined.values()) for _, what in steps}
        self.places = {name: at for name, at in labels.items() if name and name in used}
        self._at = np.array(list(self.places.values()), dtype=np.intp)

    @np.errstate(all="ignore")  # A user's formula may be undefined, which is reported elsewhere.
    def _apply(self, labelled: Any) -> Any:
        known = dict(zip(self.places, np.moveaxis(labelled, -1, 0), strict=True))
        for name, steps in self._defined.items():
            known[name] = _evaluate(steps, known)
        found = np.empty((*labelled.shape[:-1], len(self._expressions)), dtype=labelled.dtype)
        for at, steps in enumerate(self._expressions):
            found[..., at] = _evaluate(steps, known)
        return found

    def values(self, cells: Floats) -> Floats:
        """Return (..., k) for cells (..., G, c)."""
        return np.asarray(self._apply(cells.reshape(*cells.shape[:-2], -1)[..., self._at]))

    def by_label(self, cells: Floats) -> Floats:
        """Return (k, labels) derivatives, exact by the complex step (Squire and Trapp 1998)."""
        shifted = cells.ravel()[self._at] + 1j * _TINY * np.eye(len(self._at))
        return np.asarray(self._apply(shifted).imag.T / _TINY)

    def jacobian(self, cells: Floats) -> Floats:
        """Return (k, q) derivatives by the free parameters."""
        chosen = self.ram.index.ravel()[self._at, None] == np.arange(self.ram.q)
        return np.asarray(self.by_label(cells) @ chosen)


class Defined(Functions):
    def __init__(self, ram: Ram) -> None:
        lines = [key for key in ram.table.constraints if key[1] == DEFINITION]
        self.names = [defined_name(lhs) for lhs, _, _ in lines]
        self.formulas = [rhs for _, _, rhs in lines]
        super().__init__(ram, [(("name", name),) for name in self.names], {})


class Restrictions(Functions):
    """Functions that must be zero, or that must not be negative. Bounds are among the latter.

    Attributes:
        texts: each one as the user would name it.
        keys: the parameter that each bounds, or None.
    """

    def __init__(self, ram: Ram) -> None:
        expressions, equal, more = [], [], {}
        self.texts: list[str] = []
        self.keys: list[Key | None] = []
        for lhs, op, rhs in ram.table.constraints:
            if op != DEFINITION:
                larger, smaller = (rhs, lhs) if op == "<" else (lhs, rhs)
                expressions.append(compile_expression(f"({larger})-({smaller})"))
                equal.append(op == "==")
                self.texts.append(f"{lhs} {op} {rhs}")
                self.keys.append(None)
        bounded = (pair for pair in enumerate(ram.table.rows) if pair[1][-2:] != (None, None))
        for at, row in bounded:
            for bound, sign, op in ((row.lower, 1.0, "≥"), (row.upper, -1.0, "≤")):
                if bound is not None and ram.is_free.flat[at]:
                    more[name := f"\0{at}"] = at  # a label that no user can type
                    gap = ("name", name), ("number", bound), ("binary", "-")
                    expressions.append((*gap, ("number", sign), ("binary", "*")))
                    equal.append(False)
                    self.texts.append(f"{describe(row.key)} {op} {bound:g}")
                    self.keys.append(row.key)
        self.is_equality: Bools = np.array(equal, dtype=bool)
        super().__init__(ram, expressions, more)

    def __len__(self) -> int:
        return len(self.texts)

    def arbitrary_equalities(self) -> Floats:
        """Return the equalities' Jacobian at a point of no significance, with rows of length 1."""
        theta = np.random.default_rng(0).uniform(0.2, 0.8, self.ram.q)
        rows = np.nan_to_num(
            self.jacobian(self.ram.values(theta))[self.is_equality], posinf=0, neginf=0
        )
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        return np.asarray(rows / np.where(lengths > 0, lengths, 1))

    @cached_property
    def rank(self) -> int:
        """How many degrees of freedom the equalities add. One that repeats others adds none."""
        if not (self.is_equality.any() and self.ram.q):
            return 0
        return int(np.linalg.matrix_rank(self.arbitrary_equalities(), tol=1e-11))

    @property
    def df(self) -> int:
        return self.ram.table.moment_count - self.ram.q + self.rank

    def unmet(self, which: Bools) -> ModelError:
        texts = "; ".join(text for text, chosen in zip(self.texts, which, strict=True) if chosen)
        message = tr("No values were found that meet these constraints together: {texts}.")
        return ModelError(message.format(texts=texts), "impossible_constraints")
