"""Gives every kind of data that `fit` takes one face: columns, groups and sample statistics."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import pandas as pd

from semstudio.analysis.method import Situation, settled
from semstudio.analysis.notices import case_notices
from semstudio.analysis.options import Options, by_other_case, did_you_mean
from semstudio.data.dataset import Dataset
from semstudio.data.missing import inherited_codes
from semstudio.data.moments import Moments
from semstudio.diagram.convert import to_table
from semstudio.diagram.drawing import Diagram
from semstudio.errors import DataError, ModelError, Notice, listing
from semstudio.errors.language import tr
from semstudio.estimation.cases import Cases, Grouping, grouping, select_cases
from semstudio.estimation.sample import Sample
from semstudio.estimation.sampling import from_cases, from_moments
from semstudio.model.table import Table

Data = pd.DataFrame | Moments | Mapping[str, Moments] | Dataset


class _Selection(NamedTuple):
    key: tuple[object, ...]
    cases: Cases
    samples: dict[object, Sample]


_LAST: WeakKeyDictionary[Dataset, _Selection] = WeakKeyDictionary()
"""A dataset never changes, so its last statistics serve the next edit. A DataFrame may change."""


class Source:
    def __init__(self, data: Data, group: str | None) -> None:
        self._dataset = data if isinstance(data, Dataset) else None
        self._group = group
        self._grouping: Grouping | None = None
        self._respelled: dict[str, str] = {}
        self._last = _LAST.get(self._dataset) if self._dataset else None
        self.frame: pd.DataFrame | None = None
        self.matrices: list[Moments] = []
        self.groups: tuple[str, ...] = ("",)
        table = data.table if isinstance(data, Dataset) else data
        if isinstance(table, pd.DataFrame):
            self.frame, self.columns = table, table.columns.tolist()
            if len(table) == len(self.columns) > 1 and table.index.tolist() == self.columns:
                message = tr("This table is a matrix, not cases. Give it as Moments(matrix, n).")
                raise DataError(message, "needs_n")
        elif isinstance(table, Moments):
            self.matrices, self.columns = [table], list(table.columns)
        elif isinstance(table, Mapping) and {type(v) for v in table.values()} == {Moments}:
            self.matrices, self.groups = list(table.values()), tuple(map(str, table))
            first, *others = (m.columns for m in self.matrices)
            self.columns = [name for name in first if all(name in other for other in others)]
        else:
            message = tr(
                "The data must be a DataFrame, Moments, or a dict from group name to Moments, "
                "not {kind}. Read a file with semstudio.read_data."
            )
            raise DataError(message.format(kind=type(data).__name__), "not_data")
        if group is not None:
            self._split(group)

    def _split(self, group: str) -> None:
        if self.frame is None:
            message = tr(
                "A matrix has no column {name} to make groups from. Give a matrix for each group."
            )
            raise DataError(message.format(name=group), "needs_rows")
        if group not in self.columns:
            message = tr("The grouping column {name} is not in the data.").format(name=group)
            raise DataError(message + self._hint(group), "unknown_column", [group])
        labels = dict(self._dataset.info(group).value_labels) if self._dataset else {}
        self._grouping = grouping(self.frame, group, labels)
        self.groups = self._grouping.names

    def _hint(self, name: str) -> str:
        return did_you_mean(name, [column for column in self.columns if isinstance(column, str)])

    @property
    def has_means(self) -> bool:
        return all(matrix.means is not None for matrix in self.matrices)

    @property
    def n_read(self) -> int:
        """The number of cases before any filter."""
        if self._dataset:
            return self._dataset.n_read
        return sum(m.n for m in self.matrices) if self.frame is None else len(self.frame)

    def marked_ordinal(self, table: Table, options: Options) -> list[str]:
        """Return the model's variables that the options, or else the data, declare ordinal."""
        marked = options.ordered
        self._adopt_spelling(table)
        if isinstance(marked, bool):  # As in lavaan, True means all that the model explains.
            marked = tuple(n for n in table.observed if marked and n not in table.predictors)
        if marked is None:
            marked = self._dataset.ordinal if self._dataset else ()
        marked = tuple(self._respelled.get(name, name) for name in marked)
        self._require_columns(marked)
        return [name for name in table.observed if name in marked]

    def situation(self, table: Table, options: Options) -> Situation:
        ordinal = any(name not in table.predictors for name in self.marked_ordinal(table, options))
        if self.frame is None:
            return Situation(True, ordinal)
        cases = self.cases(table, settled(options, Situation(False, ordinal)))
        return Situation(False, ordinal, cases.has_gaps)

    def cases(self, table: Table, options: Options) -> Cases:
        """`options` are settled."""
        return self._selection(table, options).cases

    def _selection(self, table: Table, options: Options) -> _Selection:
        assert self.frame is not None
        names = tuple(dict.fromkeys((*table.observed, *options.auxiliary)))
        design = options.missing == "listwise", options.cluster, options.weights
        key = names, self._group, *design
        if self._last is None or self._last.key != key:
            self._check_names(table)
            self._require_columns([*options.auxiliary, *filter(None, design[1:])])
            self._last = _Selection(
                key, select_cases(self.frame, names, self._grouping, *design), {}
            )
            if self._dataset:  # A selection holds its rows, so only the last one is kept.
                _LAST[self._dataset] = self._last
        return self._last

    def sample(self, table: Table, options: Options) -> Sample:
        """`options` are settled."""
        self._check_names(table)
        if table.has_means and not self.has_means:
            message = tr("The model has means or intercepts, but the matrix comes without means.")
            raise DataError(message, "needs_means")
        if self.frame is None:
            return from_moments(self.matrices, table, options.estimator)
        _, cases, samples = self._selection(table, options)
        missing = options.missing if cases.has_gaps else "listwise"
        key = options.estimator, missing, table.has_means, tuple(table.ordinal), table.auxiliary
        if (sample := samples.get(key)) is None:
            sample = from_cases(cases, table, options.estimator, missing)
            samples.clear()
            samples[key] = sample
        return sample

    def _require_columns(self, names: Sequence[str]) -> None:
        if absent := [name for name in names if name not in self.columns]:
            message = tr("The data have no column for {names}.").format(names=listing(absent))
            raise DataError(message + self._hint(absent[0]), "unknown_column", absent)

    def _adopt_spelling(self, table: Table) -> None:
        """As in SPSS, x1 finds the column X1, unless that leaves a doubt."""
        if not (absent := set(table.observed).difference(self.columns)):
            return
        spare = [c for c in self.columns if c not in table.variables and c != self._group]
        found = {c: name for name, c in by_other_case(absent, spare).items()}
        self._respelled |= found
        self.columns = [found.get(name, name) for name in self.columns]
        if self.frame is not None:
            self.frame = self.frame.rename(columns=found)
        self.matrices = [
            Moments(
                m.cov.rename(index=found, columns=found),
                m.n,
                None if m.means is None else m.means.rename(found),
            )
            for m in self.matrices
        ]

    def _check_names(self, table: Table) -> None:
        self._adopt_spelling(table)
        columns = set(self.columns)
        if not table.observed:
            raise ModelError(tr("The model has no observed variable."), "empty_model")
        if absent := [name for name in table.observed if name not in columns]:
            message = tr("The data have no column for {names}.").format(names=listing(absent))
            raise ModelError(message + self._hint(absent[0]), "unknown_variable", absent)
        if clashing := [name for name in table.latent if name in columns]:
            message = tr(
                "A latent variable cannot be named like a column of the data. Rename {names}."
            )
            raise ModelError(message.format(names=listing(clashing)), "name_clash", clashing)
        if self._group in table.observed:
            message = tr("{name} makes the groups, so it cannot be in the model as well.")
            raise ModelError(message.format(name=self._group), "name_clash", [str(self._group)])

    def warnings(self, table: Table, sample: Sample, options: Options) -> list[Notice]:
        found = list(case_notices(table, sample, options, self.marked_ordinal(table, options)))
        if self._dataset:
            found += inherited_codes(self._dataset, table.observed)
        if any(matrix.is_correlation for matrix in self.matrices):
            message = tr(
                "The data are correlations with no standard deviations. Standard errors, equality "
                "constraints and comparisons of groups may be wrong."
            )
            found.append(Notice("correlation_matrix", message))
        return found


def variance_of(name: str, diagram: Diagram, data: Dataset | None, options: Options) -> float:
    """Return a column's variance as the fit of this diagram sees it: same cases, divisor N."""
    if data is None:
        raise DataError(
            tr("This needs the indicator's variance, so open the data first."), "no_data"
        )
    table, missing = to_table(diagram), "listwise" if options.missing == "listwise" else "fiml"
    return float(
        Source(data, None).sample(table, Options("ML", missing)).sd[0, table.observed.index(name)]
        ** 2
    )


def situation_of(diagram: Diagram, data: Dataset | None, options: Options) -> Situation:
    """Return what the data are like among the boxes that stand for columns of numbers."""
    if data is None or data.is_matrix:
        return Situation(matrix=data is not None)
    table, source = to_table(diagram), Source(data, None)
    names = [name for name in table.observed if name in data.names and not data.is_text(name)]
    assert source.frame is not None
    ordinal = set(source.marked_ordinal(table, options)).difference(table.predictors)
    return Situation(False, bool(ordinal), bool(source.frame[names].isna().to_numpy().any()))
