"""A dataset while one step is being made on it, with the checks that all steps share."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
from msgspec import structs

from semstudio.data.cells import as_number, as_text
from semstudio.data.dataset import ColumnInfo, Dataset
from semstudio.data.limits import check_shape
from semstudio.data.steps import Step, Value
from semstudio.errors import DataError, listing
from semstudio.errors.cancel import checkpoint
from semstudio.errors.language import tr


def cases_of(data: Dataset) -> pd.DataFrame:
    if not isinstance(data.table, pd.DataFrame):
        raise DataError(tr("This needs cases, not a matrix."), "needs_rows")
    return data.table


class Draft:
    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.table = data.table
        self.columns, self.hidden = dict(data.columns), dict(data.hidden)
        self.inputs, self.first_values = dict(data.inputs), dict(data.first_values)
        self._written: dict[str, pd.Series] = {}

    @property
    def cases(self) -> pd.DataFrame:
        return cases_of(self.data)

    def require(self, names: Collection[str]) -> None:
        if not names:
            raise DataError(tr("Choose at least one column."), "bad_step")
        if absent := [name for name in names if name not in self.table.columns]:
            message = tr("The data have no column {names}.").format(names=listing(absent))
            raise DataError(message, "unknown_column", absent)

    def require_numbers(self, names: Collection[str]) -> None:
        self.require(names)
        if texts := [name for name in names if self.cases[name].dtype.kind not in "fiub"]:
            message = tr("This needs numbers, but there is text in {names}.")
            raise DataError(message.format(names=listing(texts)), "not_numeric", texts)

    def values_for(self, name: str, values: Sequence[Value]) -> list[Any]:
        """Return the values as the column holds them. A value label stands for its number."""
        if self.data.is_text(name):
            return [as_text(value) for value in values]
        labelled = {label.casefold(): value for value, label in self.data.info(name).value_labels}
        numbers = [as_number(as_text(value)) for value in values]
        for at, value in enumerate(values):
            if numbers[at] is None:
                numbers[at] = as_number(as_text(labelled.get(as_text(value).casefold())))
            if numbers[at] is None:
                message = tr("{name} holds numbers, and “{value}” is none of its labels.")
                raise DataError(message.format(name=name, value=value), "bad_step", [name])
        return numbers

    def describe(self, name: str, **fields: object) -> None:
        self.columns[name] = structs.replace(self.columns.get(name, ColumnInfo()), **fields)

    def put(self, name: str, values: pd.Series) -> None:
        checkpoint()
        self._written[name] = values

    def add(
        self, name: str, values: pd.Series, info: ColumnInfo, inputs: Sequence[str] = ()
    ) -> None:
        if not name.strip():
            raise DataError(tr("Give the new column a name."), "bad_step")
        if name in self.table.columns or name in self._written:
            message = tr("There is a column {name} already.").format(name=name)
            raise DataError(message, "name_clash", [name])
        check_shape(len(values), len(self.table.columns) + len(self._written) + 1)
        self.put(name, values)
        self.columns[name] = info
        self.inputs[name] = tuple(inputs)

    def derive(self, name: str, suffix: str, values: pd.Series, how: str, **fields: Any) -> None:
        """Add a changed copy of a column, or with no suffix put it in the column's place."""
        old = self.data.info(name)
        info = ColumnInfo(f"{old.label or name} ({how})", **fields)
        if suffix:
            self.add(name + suffix, values, info, [name])
        else:
            self.put(name, values)
            self.columns[name] = structs.replace(info, declared_missing=old.declared_missing)
            self.first_values.setdefault(name, self.cases[name])

    def finished(self, step: Step) -> Dataset:
        table = self.table
        if self._written:  # Columns that the step left alone are shared with the data before it.
            columns = {str(name): column for name, column in self.cases.items()}
            table = pd.DataFrame(columns | self._written, copy=False)
        data = self.data
        return replace(
            data,
            table=table,
            columns=self.columns,
            hidden=self.hidden,
            inputs=self.inputs,
            first_values=self.first_values,
            steps=(*data.steps, step),
            original=data.as_read,
        )
