"""A fitted model. Each part is computed on first use."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from semstudio.analysis.options import Options, require_choice
from semstudio.errors import DataError, ModelError, Notice
from semstudio.errors.language import tr
from semstudio.estimation.algebra import numerics
from semstudio.estimation.solution import Solution
from semstudio.inference import residuals, scores
from semstudio.inference.admissibility import INADMISSIBLE, solution_warnings
from semstudio.inference.effects import effects
from semstudio.inference.estimates import Estimates, estimates
from semstudio.inference.fit_measures import fit_measures
from semstudio.inference.modification import modification_indices
from semstudio.inference.precision import Precision
from semstudio.inference.standardized import r_squared
from semstudio.model.ram import M
from semstudio.model.table import COVARIANCE, LOADING, MEAN, REGRESSION
from semstudio.model.writer import write_syntax

_TEXT = pd.StringDtype(na_value=np.nan)


class Result:
    """What `fit` returns. `docs/python.md` lists the columns of its tables."""

    def __init__(
        self, solution: Solution, options: Options, notes: Callable[[], list[Notice]]
    ) -> None:
        self.solution, self.options, self._notes = solution, options, notes
        self.table = solution.ram.table
        self.converged = solution.converged

    def __repr__(self) -> str:
        measures = self.fit_measures
        test = f"chisq({measures['df']}) = {measures['chisq']:.3f}"
        outcome = test if self.converged else "not converged"
        return f"<Result: {outcome}, N = {self.n_used}, {len(self.warnings)} warnings>"

    @property
    def n_used(self) -> int:
        return self.solution.sample.total

    @property
    def n_read(self) -> int:
        cases = self.solution.sample.cases
        return len(cases.values) if cases else self.n_used

    @cached_property
    @numerics()
    def precision(self) -> Precision:
        return Precision(self.solution)

    @cached_property
    @numerics()
    def warnings(self) -> list[Notice]:
        return [*solution_warnings(self.precision), *self._notes()]

    @property
    def inadmissible(self) -> tuple[str, ...]:
        """The variables with a negative variance or impossible correlations."""
        found = (notice for notice in self.warnings if notice.code in INADMISSIBLE)
        return tuple(dict.fromkeys(name for notice in found for name in notice.variables))

    @cached_property
    @numerics()
    def fit_measures(self) -> Mapping[str, float]:
        return fit_measures(self.solution)

    @cached_property
    @numerics()
    def estimates(self) -> Estimates:
        """The numbers of `parameters` as arrays, in the order of `table.rows`."""
        return estimates(self.precision)

    @cached_property
    def parameters(self) -> pd.DataFrame:
        lhs, op, rhs, group, _, label, *_ = zip(*self.table.rows, strict=True)
        names = [self.table.groups[at] for at in group]
        text = {"lhs": lhs, "op": op, "rhs": rhs, "group": names, "label": label}
        return _frame(text, self.estimates._asdict())

    @cached_property
    @numerics()
    def explained(self) -> dict[tuple[str, int], float]:
        """R² by variable and position of group."""
        values, table = r_squared(self.solution.implied), self.table
        return {
            (name, group): float(values[group, at])
            for group in range(len(table.groups))
            for at, name in enumerate(table.variables)
            if name in table.endogenous
        }

    @cached_property
    def r_squared(self) -> pd.DataFrame:
        rows = [(name, self.table.groups[g], r2) for (name, g), r2 in self.explained.items()]
        return pd.DataFrame(rows, columns=["variable", "group", "r2"])

    @numerics()
    def residuals(self, kind: str = "raw", group: str | None = None) -> pd.DataFrame:
        """Return sample minus implied covariances: raw, cor, normalized or standardized."""
        require_choice("kind", kind, residuals.KINDS)
        groups, names = self.table.groups, list(self.table.observed)
        name = groups[0] if group is None and len(groups) == 1 else str(group)
        require_choice("group", name, groups)
        values = residuals.residuals(self._final(), kind, groups.index(name))
        return pd.DataFrame(values, index=names, columns=names)

    @numerics()
    def modification_indices(self) -> pd.DataFrame:
        """Return the score test of each fixed or absent parameter, largest first."""
        found = modification_indices(self._final())
        group, at = np.isfinite(found.mi).nonzero()
        order = np.argsort(-found.mi[group, at], kind="stable")
        group, at = group[order], at[order]
        cells, is_loading = found.cells[at], found.is_loading[at]
        names = np.array([*self.table.variables, ""], dtype=object)
        ops = np.array([REGRESSION, COVARIANCE, MEAN, LOADING], dtype=object)
        other = np.where(cells.matrix == M, -1, cells.column)
        text = {
            "lhs": names[np.where(is_loading, other, cells.row)],
            "op": ops[np.where(is_loading, 3, cells.matrix)],
            "rhs": names[np.where(is_loading, cells.row, other)],
            "group": np.array(self.table.groups, dtype=object)[group],
        }
        numbers = {"mi": found.mi, "epc": found.change, "sepc_all": found.standardized_change}
        return _frame(text, {name: values[group, at] for name, values in numbers.items()})

    @numerics()
    def effects(self) -> pd.DataFrame:
        """Return the direct, indirect and total effects among the structural variables."""
        numbers = effects(self._final())._asdict()
        names, groups = np.array(self.table.variables, dtype=object), self.table.groups
        source, target = numbers.pop("source"), numbers.pop("target")
        text = {
            "source": np.tile(names[source], len(groups)),
            "target": np.tile(names[target], len(groups)),
            "group": np.repeat(groups, len(source)),
        }
        return _frame(text, {name: values.ravel() for name, values in numbers.items()})

    @numerics()
    def factor_scores(self, method: str = "regression") -> pd.DataFrame:
        """Return a column for each factor, with the data's rows in the data's order."""
        require_choice("method", method, scores.METHODS)
        cases = self._final().solution.sample.cases
        if cases is None:
            raise DataError(tr("Factor scores need cases, not a matrix."), "needs_rows")
        values = scores.factor_scores(self.solution, cases, method)
        return pd.DataFrame(values, index=cases.index, columns=list(self.table.latent))

    def syntax(self) -> str:
        """Return lavaan syntax, with nothing left to defaults, that refits to this result."""
        return write_syntax(self.table)

    def _final(self) -> Precision:
        if not self.converged:
            raise ModelError(self.warnings[0].message, "not_converged", self.warnings[0].variables)
        return self.precision


def _frame(text: Mapping[str, Any], numbers: Mapping[str, Any]) -> pd.DataFrame:
    # pandas' cost lies in each call, so all the text is converted at once.
    words = pd.array(np.array(list(text.values()), dtype=object).ravel(), dtype=_TEXT)
    count = len(words) // len(text)
    columns: dict[str, Any] = {n: words[at * count : (at + 1) * count] for at, n in enumerate(text)}
    columns |= {name: values.copy() for name, values in numbers.items()}
    return pd.DataFrame(columns, index=pd.RangeIndex(count), copy=False)
