"""The list of steps: adding one, taking one out, and carrying them over to other data."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd
from msgspec import structs

from semstudio.data import steps
from semstudio.data.dataset import Dataset
from semstudio.data.steps import Step
from semstudio.data.transform import applied
from semstudio.data.wording import describe_step
from semstudio.errors import DataError, Notice, listing
from semstudio.errors.language import tr

_REWRITING = steps.Reverse | steps.Centre | steps.Square | steps.Merge
_BY_COLUMN = _REWRITING | steps.SetKind | steps.SetLabel | steps.DeclareMissing


class Replayed(NamedTuple):
    """`lost` has a notice for each step, or part of one, that no longer applies."""

    data: Dataset
    lost: tuple[Notice, ...]


def extended(data: Dataset, step: Step) -> Dataset:
    """Add a step. Missing codes go before the steps that used the column, which are made anew."""
    last = applied(data, step)
    if not isinstance(step, steps.DeclareMissing) or not any(map(_computes, data.steps)):
        return last
    done, waiting = data.as_read, list(step.columns)
    for at in range(len(data.steps) + 1):
        later = data.steps[at:]
        if not later or _computes(later[0]):
            due = [n for n in waiting if n in done.names and not any(_sets(s, n) for s in later)]
            if due:
                done = applied(done, structs.replace(step, columns=tuple(due)))
                waiting = [name for name in waiting if name not in due]
        if later:
            try:
                done = applied(done, later[0])
            except DataError as error:
                message = tr("Remove the step “{step}” first. With these codes it fails: {cause}")
                text = message.format(step=describe_step(later[0]).title, cause=error.message)
                raise DataError(text, error.code, error.variables) from None
    return done


def _computes(step: Step) -> bool:
    return not isinstance(step, steps.SetKind | steps.SetLabel | steps.DeclareMissing)


def _sets(step: Step, name: str) -> bool:
    """Tell whether the step changes this column's own values."""
    if isinstance(step, steps.DeclareMissing):
        return name in step.columns
    return isinstance(step, _REWRITING) and not step.suffix and name in step.columns


def replayed(data: Dataset, wanted: Iterable[Step]) -> Replayed:
    """Make the steps in order, leaving out what does not fit the data."""
    lost = []
    for step in wanted:
        title = describe_step(step).title
        if isinstance(step, _BY_COLUMN):
            names = set(data.names)
            absent = tuple(name for name in step.columns if name not in names)
            if absent and len(absent) < len(step.columns):
                message = tr("“{step}” no longer applies to {names}.")
                text = message.format(step=title, names=listing(absent))
                lost.append(Notice("step_lost", text, absent))
                step = structs.replace(step, columns=tuple(n for n in step.columns if n in names))
        try:
            data = applied(data, step)
        except DataError as error:
            lost.append(_lost(step, error.message))
    return Replayed(data, tuple(lost))


def _lost(step: Step, cause: str) -> Notice:
    message = tr("“{step}” no longer applies. {cause}")
    return Notice("step_lost", message.format(step=describe_step(step).title, cause=cause))


def without_step(data: Dataset, position: int) -> Replayed:
    """Take out a step, and with it those that needed its columns."""
    kept = list(data.steps)
    del kept[position]
    return replayed(data.as_read, kept)


def carried_over(old: Dataset, new: Dataset) -> Replayed:
    """Make the old data's steps on the new data, matching columns by name.

    Exclusions and scores go by position, so they are kept only if those cases are unchanged.
    """
    kept, lost = [], []
    for step in old.steps:
        if isinstance(step, steps.Exclude) and not _same_cases(old, new, step.cases):
            lost.append(_lost(step, tr("Those cases have moved or changed.")))
        elif isinstance(step, steps.AddScores) and not _same_cases(old, new, None):
            lost.append(_lost(step, tr("The scores belong to other cases.")))
        else:
            kept.append(step)
    data, more = replayed(new, kept)
    return Replayed(data, (*lost, *more))


def prepared_like(model: Dataset, other: Dataset) -> Dataset:
    """Give another sample the same codes and computed columns. It keeps all its own cases."""
    on_cases = steps.Filter | steps.Exclude | steps.AddScores
    return replayed(other, [step for step in model.steps if not isinstance(step, on_cases)]).data


def _same_cases(old: Dataset, new: Dataset, cases: Sequence[int] | None) -> bool:
    a, b = old.as_read.table, new.table
    if not isinstance(a, pd.DataFrame) or not isinstance(b, pd.DataFrame):
        return False
    shared = [name for name in a.columns if name in b.columns]
    if cases is not None:
        a, b = a[a.index.isin(cases)], b[b.index.isin(cases)]
    return bool(shared) and all(a[name].equals(b[name]) for name in shared)
