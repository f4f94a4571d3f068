"""The list of steps: adding one, taking one out, and carrying them over to other data."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd
from msgspec import structs

from semstudio.data import steps
from semstudio.data.dataset import Dataset
from semstudio.data.missing import retyped
from semstudio.data.steps import Step
from semstudio.data.transform import applied, check_words
from semstudio.data.wording import describe_step
from semstudio.errors import DataError, Notice, listing
from semstudio.errors.language import tr

_REWRITING = steps.Reverse | steps.Centre | steps.Square | steps.Merge
_BY_COLUMN = _REWRITING | steps.SetKind | steps.SetLabel | steps.DeclareMissing


class Replayed(NamedTuple):
    """`lost` has a notice for each step, or part of one, that no longer applies as it did."""

    data: Dataset
    lost: tuple[Notice, ...]


def extended(data: Dataset, step: Step) -> Dataset:
    """Add a step. Missing codes go before the steps that used the column, which are made anew."""
    check_words(data, step)
    last = applied(data, step)
    if not isinstance(step, steps.DeclareMissing) or not any(map(_computes, data.steps)):
        return last
    done, waiting = data.as_read, list(step.columns)
    for at in range(len(data.steps) + 1):
        later = data.steps[at:]
        if not later or _computes(later[0]):
            declared = {n for s in later if isinstance(s, steps.DeclareMissing) for n in s.columns}
            due = [n for n in waiting if n in done.table.columns and n not in declared]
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


def _reads(step: Step) -> Sequence[str]:
    """Return the columns whose values decide what the step does."""
    match step:
        case steps.Dummies():
            return [step.column]
        case steps.Parcels():
            return [name for parcel in step.parcels for name in parcel]
        case steps.Filter():
            return [condition.column for condition in step.conditions]
    return step.columns if isinstance(step, _REWRITING | steps.ScaleMean) else ()


def _writes(step: Step) -> Sequence[str]:
    match step:
        case steps.Dummies():
            return [name for _, name in step.names]
        case steps.Parcels():
            return [f"{step.stem}{number + 1}" for number in range(len(step.parcels))]
        case steps.ScaleMean():
            return [step.name]
        case steps.AddScores():
            return step.names
    return [name + step.suffix for name in step.columns] if isinstance(step, _REWRITING) else ()


def replayed(data: Dataset, wanted: Iterable[Step]) -> Replayed:
    """Make the steps in order, leaving out what does not fit the data and what builds on that."""
    lost: list[Notice] = []
    spoilt: set[str] = set()
    for step in wanted:
        while True:
            try:
                made = _made_again(data, step, spoilt)
            except DataError as error:
                if isinstance(step, _BY_COLUMN):  # The other columns keep the step.
                    suffix = getattr(step, "suffix", "") if error.code == "name_clash" else ""
                    faulty = tuple(n for n in step.columns if n + suffix in error.variables)
                    if faulty and (rest := tuple(n for n in step.columns if n not in faulty)):
                        message = tr("“{step}” no longer applies to {names}. {cause}").format(
                            step=describe_step(step).title,
                            names=listing(faulty),
                            cause=error.message,
                        )
                        lost.append(Notice("step_lost", message, faulty))
                        spoilt.update(_writes(structs.replace(step, columns=faulty)))
                        step = structs.replace(step, columns=rest)
                        continue
                lost.append(_lost(step, error.message))
                spoilt.update(_writes(step))
            else:
                data = made
                lost += _new_categories(step, made.steps[-1])
            break
    return Replayed(data, tuple(lost))


def _made_again(data: Dataset, step: Step, spoilt: set[str]) -> Dataset:
    """`spoilt` has the columns that a lost step would have written."""
    if names := [name for name in _reads(step) if name in spoilt and name in data.table.columns]:
        message = tr("It needs a step on {names} that was dropped.")
        raise DataError(message.format(names=listing(names)), "bad_step", names)
    return applied(data, step)


def _new_categories(old: Step, new: Step) -> list[Notice]:
    if not (isinstance(old, steps.Dummies) and isinstance(new, steps.Dummies) and old.names):
        return []
    if not (added := dict(new.names[len(old.names) :])):
        return []
    message = tr(
        "{name} has new categories: {categories}. Add {names} to the models that use its dummies, "
        "or those cases count with the reference."
    ).format(name=new.column, categories=listing(added), names=listing(added.values()))
    return [Notice("new_categories", message, tuple(added.values()))]


def _lost(step: Step, cause: str) -> Notice:
    message = tr("“{step}” no longer applies. {cause}")
    text = message.format(step=describe_step(step).title, cause=cause)
    return Notice("step_lost", text, tuple(_writes(step)))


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


def prepared_like(model: Dataset, other: Dataset) -> Replayed:
    """Give another sample the same codes and computed columns. It keeps all its own cases."""
    on_cases = steps.Filter | steps.Exclude | steps.AddScores
    return replayed(other, [step for step in model.steps if not isinstance(step, on_cases)])


def _same_cases(old: Dataset, new: Dataset, cases: Sequence[int] | None) -> bool:
    a, b = old.as_read.table, new.table
    if not isinstance(a, pd.DataFrame) or not isinstance(b, pd.DataFrame):
        return False
    shared = [name for name in a.columns if name in b.columns]
    if cases is not None:
        a, b = a[a.index.isin(cases)], b[b.index.isin(cases)]
    return bool(shared) and all(_same_cells(a[name], b[name]) for name in shared)


def _same_cells(a: pd.Series, b: pd.Series) -> bool:
    """A cell in another row may have turned the column into text, or back into numbers."""
    return a.equals(b) or (a.dtype != b.dtype and retyped(a).equals(retyped(b)))
