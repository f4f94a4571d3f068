"""A fitted model. Each part is computed on first use."""

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from msgspec.structs import replace

from semstudio.analysis import modifications
from semstudio.analysis.frames import for_each_group, frame
from semstudio.analysis.options import Options, require_choice
from semstudio.analysis.source import Data, Source
from semstudio.errors import DataError, ModelError, Notice
from semstudio.errors.language import tr
from semstudio.estimation.algebra import numerics
from semstudio.estimation.constraints import Defined
from semstudio.estimation.solution import Solution, discrepancy
from semstudio.inference import reliability, residuals, scores
from semstudio.inference.admissibility import INADMISSIBLE, solution_warnings
from semstudio.inference.baseline import Baseline, growth_series, independence, own_test, saturated
from semstudio.inference.effects import effects, specific_effects
from semstudio.inference.estimates import Estimates, defined_estimates, estimates, wald
from semstudio.inference.fit_measures import fit_measures
from semstudio.inference.irt import Item, item_parameters
from semstudio.inference.nesting import in_order_of, incomparable, reproduces
from semstudio.inference.precision import Precision
from semstudio.inference.standardized import r_squared
from semstudio.model.auxiliary import without_auxiliaries
from semstudio.model.table import DEFINITION
from semstudio.model.writer import write_syntax


class Result:
    """What `fit` returns. `docs/python.md` lists the columns of its tables."""

    def __init__(
        self,
        solution: Solution,
        options: Options,
        notes: Callable[[], list[Notice]],
        n_read: int = 0,
    ) -> None:
        self.solution, self.options, self._notes = solution, options, notes
        self.table = solution.ram.table
        self.converged, self.estimator = solution.converged, solution.sample.estimator
        self.n_read = max(n_read, self.n_used)
        self.baseline_name, self.has_chosen_baseline = tr("Independence"), False

    def __repr__(self) -> str:
        measures = self.fit_measures
        test = f"chisq({measures['df']}) = {measures['chisq']:.3f}"
        outcome = test if self.converged else "not converged"
        return f"<Result: {outcome}, N = {self.n_used}, {len(self.warnings)} warnings>"

    @property
    def n_used(self) -> int:
        return self.solution.sample.total

    @property
    def missing(self) -> str:
        """How gaps were treated: "fiml", "pairwise" or "listwise". Empty if there were none."""
        cases = self.solution.sample.cases
        dropped = cases and self.options.missing == "listwise" and self.n_used < sum(cases.read)
        return self.options.missing if cases and (cases.has_gaps or dropped) else ""

    @cached_property
    @numerics()
    def precision(self) -> Precision:
        return Precision(self.solution)

    @cached_property
    @numerics()
    def warnings(self) -> list[Notice]:
        return [*solution_warnings(self.precision), *self._notes()]

    @cached_property
    def growth_series(self) -> list[list[str]]:
        """The waves of each growth curve in the model."""
        return growth_series(self.table)

    @property
    def inadmissible(self) -> tuple[str, ...]:
        """The variables with a negative variance or impossible correlations."""
        found = (notice for notice in self.warnings if notice.code in INADMISSIBLE)
        return tuple(dict.fromkeys(name for notice in found for name in notice.variables))

    @cached_property
    def _baseline(self) -> Baseline:
        solution = self.solution
        return independence(solution.ram, solution.sample, self.options.convention == "lavaan")

    @cached_property
    @numerics()
    def fit_measures(self) -> Mapping[str, float]:
        return fit_measures(self.solution, own_test(self.precision), self._baseline)

    @numerics()
    def fit_table(self) -> pd.DataFrame:
        """Return all fit measures, with a column each for the saturated and the baseline model."""
        others = {"saturated": saturated(self.solution.sample), "baseline": self._baseline}
        columns = {
            name: fit_measures(self.solution, m, self._baseline) for name, m in others.items()
        }
        return pd.DataFrame({"model": self.fit_measures, **columns})

    @numerics()
    def with_baseline(self, other: "Result", name: str = "") -> "Result":
        """Return this result with CFI and its kin measured against a model nested in it."""
        name = name or tr("Baseline")
        reason = incomparable(self.solution, other.solution)
        if not reason and not (
            other.solution.df > self.solution.df and reproduces(self.table, other.solution)
        ):
            reason = tr("It is not nested in this model.")
        if reason:
            message = tr("“{name}” cannot be the baseline. {reason}")
            raise ModelError(message.format(name=name, reason=reason), "bad_baseline")
        test = own_test(other.precision)
        means = None if test.means is None else in_order_of(self.table, other.table, test.means)
        changed = Result(self.solution, self.options, self._notes, self.n_read)
        changed._baseline = test._replace(
            cov=in_order_of(self.table, other.table, test.cov), means=means
        )
        changed.baseline_name, changed.has_chosen_baseline = name, True
        return changed

    @numerics()
    def cross_validation_index(self, data: Data) -> float:
        """Return the implied moments' discrepancy from a second sample (Cudeck and Browne 1983)."""
        point, source = self._final().solution.point, Source(data, self.options.group)
        if source.groups != self.table.groups:
            raise DataError(
                tr("The second sample needs the same groups, in the same order."), "bad_groups"
            )
        if self.table.ordinal:
            raise ModelError(tr("Cross-validation needs continuous variables."), "ordinal")
        # FIML needs means, so a model without them is held against the complete cases.
        whole = self.options.missing == "fiml" and not self.table.has_means
        options = replace(self.options, missing="listwise") if whole else self.options
        sample = source.sample(self.table, options).under(options.convention)
        return 2 * float(discrepancy(point.ram, point.blocks, sample, point.theta).value)

    @cached_property
    @numerics()
    def estimates(self) -> Estimates:
        """The numbers of `parameters` as arrays, in the order of `table.rows`."""
        return estimates(self.precision)

    @cached_property
    @numerics()
    def defined(self) -> tuple[Defined, Estimates]:
        """The quantities defined with :=, and their estimates."""
        defined = Defined(self.solution.ram)
        return defined, defined_estimates(self.precision, defined)

    @cached_property
    def parameters(self) -> pd.DataFrame:
        groups, numbers = self.table.groups, self.estimates._asdict()
        rows = [(*row[:3], groups[row.group], row.label) for row in self.table.rows]
        if self.table.constraints:
            defined, found = self.defined
            rows += [
                (n, DEFINITION, f, "", n)
                for n, f in zip(defined.names, defined.formulas, strict=True)
            ]
            numbers = {
                name: np.append(values, getattr(found, name)) for name, values in numbers.items()
            }
        columns = zip(("lhs", "op", "rhs", "group", "label"), zip(*rows, strict=True), strict=True)
        return frame(dict(columns), numbers)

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

    @property
    def _modelled(self) -> slice:
        return slice(len(self.table.modelled))

    def _group(self, group: str | None) -> int:
        groups = self.table.groups
        name = groups[0] if group is None and len(groups) == 1 else str(group)
        require_choice("group", name, groups)
        return groups.index(name)

    @numerics()
    def residuals(self, kind: str = "raw", group: str | None = None) -> pd.DataFrame:
        """Return sample minus implied covariances on some scale, or either of the two."""
        require_choice("kind", kind, residuals.KINDS)
        values, names = (
            residuals.residuals(self._final(), kind, self._group(group)),
            list(self.table.observed),
        )
        return pd.DataFrame(values, index=names, columns=names).iloc[self._modelled, self._modelled]

    def means(self, group: str | None = None) -> pd.DataFrame:
        """Return the sample and the implied means."""
        solution, at = self._final().solution, self._group(group)
        if not self.table.has_means or solution.sample.means is None:
            raise ModelError(tr("The model has no means."), "needs_means")
        both = {"sample": solution.sample.means[at], "implied": solution.implied.means[at]}
        return pd.DataFrame(both, index=list(self.table.observed)).iloc[self._modelled]

    @numerics()
    def modification_indices(self) -> pd.DataFrame:
        """Return the score test of each fixed or absent parameter, largest first."""
        return modifications.modification_indices(self._final())

    @numerics()
    def release_tests(self) -> pd.DataFrame:
        """Return the score tests of fixed values, equalities and constraints, largest first."""
        return modifications.release_tests(self._final())

    def wald_tests(self) -> pd.DataFrame:
        """Return the test for dropping each free arrow, smallest first."""
        return modifications.wald_tests(self.table, self.estimates)

    @numerics()
    def effects(self) -> pd.DataFrame:
        """Return the direct, indirect and total effects among the structural variables."""
        numbers, names = effects(self._final())._asdict(), self.table.variables
        text = {end: [names[at] for at in numbers.pop(end)] for end in ("source", "target")}
        return for_each_group(self.table.groups, text, numbers)

    @numerics()
    def indirect_effects(self) -> pd.DataFrame:
        """Return every specific indirect effect. `via` is a tuple of the mediators on its route."""
        stops, est, se, std_all, std_nox = specific_effects(self._final())
        names, se = self.table.variables, np.where(se > 0, se, np.nan)
        text = {"source": [names[r[0]] for r in stops], "target": [names[r[-1]] for r in stops]}
        numbers = dict(zip(("z", "pvalue", "ci_lower", "ci_upper"), wald(est, se), strict=True))
        numbers = {"est": est, "se": se, **numbers, "std_all": std_all, "std_nox": std_nox}
        table = for_each_group(self.table.groups, text, numbers)
        via = [tuple(names[at] for at in route[1:-1]) for route in stops] * len(self.table.groups)
        table.insert(1, "via", pd.Series(via, dtype=object))
        return table

    @numerics()
    def reliability(self) -> pd.DataFrame:
        """Return α, ω, composite reliability and AVE of each factor with two indicators or more."""
        rows = list(reliability.reliabilities(self._final().solution))
        return pd.DataFrame(rows, columns=list(reliability.Reliability._fields))

    @numerics()
    def fornell_larcker(self, group: str | None = None) -> pd.DataFrame:
        """Return the factors' correlations, with the root of `ave_std` on the diagonal."""
        at, table = self._group(group), self.reliability()
        table = table[table.group == self.table.groups[at]]
        names = table.factor.tolist()
        values = reliability.factor_correlations(self.solution, at, names)
        np.fill_diagonal(values, np.sqrt(table.ave_std.to_numpy(float)))
        return pd.DataFrame(values, names, names)

    @numerics()
    def htmt(self, group: str | None = None, geometric: bool = True) -> pd.DataFrame:
        """Return HTMT2, as semTools does, or with `geometric=False` the original HTMT."""
        names = list(reliability.first_order(self.solution.ram))
        return pd.DataFrame(
            reliability.htmt(self.solution, self._group(group), geometric), names, names
        )

    @numerics()
    def vif(self) -> pd.DataFrame:
        """Return each predictor's variance inflation factor, where an outcome has several."""
        rows = list(reliability.variance_inflation(self._final().solution))
        return pd.DataFrame(rows, columns=["outcome", "predictor", "group", "vif"])

    @numerics()
    def factor_scores(self, method: str = "regression") -> pd.DataFrame:
        """Return a column for each factor, with the data's rows in the data's order."""
        require_choice("method", method, scores.METHODS)
        cases = self._final().solution.sample.cases
        if cases is None:
            raise DataError(tr("Factor scores need cases, not a matrix."), "needs_rows")
        if self.table.ordinal:
            raise ModelError(tr("Factor scores need continuous indicators."), "ordinal")
        values = scores.factor_scores(self.solution, cases, method)
        return pd.DataFrame(values, index=cases.index, columns=list(self.table.latent))

    @numerics()
    def item_parameters(self) -> pd.DataFrame:
        """Return the IRT discrimination and difficulties of ordinal items with a single factor."""
        return pd.DataFrame(item_parameters(self._final().solution), columns=list(Item._fields))

    def syntax(self) -> str:
        """Return lavaan syntax, with nothing left to defaults, that refits to this result."""
        return write_syntax(without_auxiliaries(self.table))

    def _final(self) -> Precision:
        if not self.converged:
            raise ModelError(self.warnings[0].message, "not_converged", self.warnings[0].variables)
        return self.precision
