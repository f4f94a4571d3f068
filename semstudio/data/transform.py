"""What each step does to the data."""

import operator
import re
from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, assert_never, get_args

import numpy as np
import pandas as pd
from msgspec import structs

from semstudio.data import steps
from semstudio.data.cells import as_number, as_text
from semstudio.data.codes import written
from semstudio.data.dataset import ColumnInfo, Dataset, Kind
from semstudio.data.draft import Draft, cases_of
from semstudio.data.missing import hide, reveal, typed_codes
from semstudio.errors import DataError, listing
from semstudio.errors.language import tr

MOST_CATEGORIES = 100
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SIGNS = str.maketrans({"<": "lt", ">": "gt", "=": "eq", "≤": "le", "≥": "ge", "+": "plus"})


def applied(data: Dataset, step: steps.Step) -> Dataset:
    """Return the data with this step made last, or raise a DataError."""
    draft = Draft(data)
    match step:
        case steps.SetKind():
            _set_kind(draft, step)
        case steps.SetLabel():
            draft.require(step.columns)
            for name in step.columns:
                draft.describe(name, label=step.label)
        case steps.DeclareMissing():
            _declare_missing(draft, step)
        case steps.Reverse():
            _reverse(draft, step)
        case steps.Centre():
            _centre(draft, step)
        case steps.Square():
            _square(draft, step)
        case steps.Merge():
            _merge(draft, step)
        case steps.Dummies():
            step = _dummies(draft, step)
        case steps.ScaleMean():
            _mean(draft, step.columns, step.name, step.minimum)
        case steps.Parcels():
            draft.require([name for parcel in step.parcels for name in parcel])
            for number, parcel in enumerate(step.parcels, 1):
                _mean(draft, parcel, f"{step.stem}{number}", min(step.minimum, len(parcel)))
        case steps.Filter():
            draft.require([condition.column for condition in step.conditions])
            met = [_meets(draft, condition) for condition in step.conditions]
            _keep(draft, (np.any if step.either else np.all)(met, axis=0))
        case steps.Exclude():
            _exclude(draft, step)
        case steps.AddScores():
            _add_scores(draft, step)
        case _:
            assert_never(step)
    return draft.finished(step)


def check_words(data: Dataset, step: steps.Step) -> None:
    """Refuse a new step whose words match nothing, since it would do so in silence.

    A step that is made again is not asked, because other data may well lack a word.
    """
    if isinstance(step, steps.Filter):
        for condition in step.conditions:
            name = condition.column
            if condition.test in ("=", "!=") and data.is_text(name):
                for word in map(as_text, condition.values):
                    if not (cases_of(data)[name] == word).any():
                        message = tr("No case has “{value}” in {name}.")
                        raise DataError(message.format(value=word, name=name), "bad_step", [name])
    elif isinstance(step, steps.DeclareMissing) and not data.is_matrix:
        Draft(data).require(step.columns)
        words = [c for c in step.codes if isinstance(c, str) and as_number(c.strip()) is None]
        if not words or any(data.is_text(n) or data.as_read.is_text(n) for n in step.columns):
            return
        known = {
            c for n in step.columns for c in typed_codes(data, [n], data.info(n).declared_missing)
        }
        if unknown := [word for word in words if word not in known]:
            message = tr(
                "“{value}” is no number or range, and there is no text in {names}. "
                "Write codes such as 98, 99, -9 to -1, >90."
            )
            text = message.format(value=unknown[0], names=listing(step.columns))
            raise DataError(text, "bad_step", step.columns)


def categories(data: Dataset, name: str) -> dict[steps.Value, str]:
    """Return a column's values in order, each with its label or its own text."""
    found = cases_of(data)[name].dropna().unique()
    if len(found) > MOST_CATEGORIES:
        message = tr("{name} has {count:,} different values, too many for categories.")
        raise DataError(message.format(name=name, count=len(found)), "bad_step", [name])
    labels = dict(data.info(name).value_labels)
    return {value: labels.get(value) or as_text(value) for value in sorted(found.tolist())}


def _set_kind(draft: Draft, step: steps.SetKind) -> None:
    if step.kind not in get_args(Kind):
        message = tr("A column is continuous, ordinal or grouping, not {kind!r}.")
        raise DataError(message.format(kind=step.kind), "bad_step")
    if step.kind != "continuous":
        cases_of(draft.data)
    (draft.require_numbers if step.kind == "ordinal" else draft.require)(step.columns)
    for name in step.columns:
        draft.describe(name, kind=step.kind)


def _declare_missing(draft: Draft, step: steps.DeclareMissing) -> None:
    draft.require(step.columns)
    if not (step.codes or step.only):
        raise DataError(tr("Name the codes that stand for no answer."), "bad_step")
    for name in step.columns:
        declared = draft.data.info(name).declared_missing
        before = () if step.only else typed_codes(draft.data, [name], declared)
        codes = (*before, *step.codes)
        column, hidden = hide(reveal(draft.cases[name], draft.hidden.pop(name, None)), codes)
        draft.put(name, column)
        draft.describe(name, declared_missing=written(codes))
        if len(hidden):
            draft.hidden[name] = hidden


def _reverse(draft: Draft, step: steps.Reverse) -> None:
    draft.require_numbers(step.columns)
    low, high = step.low, step.high
    if not -np.inf < low < high < np.inf:
        raise DataError(tr("Give the scale's lowest answer, and a highest above it."), "bad_step")
    for name in step.columns:
        column, info = draft.cases[name], draft.data.info(name)
        # Reversed, an undeclared 99 would turn into a value that nobody recognises.
        if len(outside := column[(column < low) | (column > high)]):
            message = tr(
                "Case {case} has {value:g} in {name}, outside {low:g} to {high:g}. "
                "If that stands for no answer, declare it missing first."
            ).format(
                case=outside.index[0] + 1, value=outside.iloc[0], name=name, low=low, high=high
            )
            raise DataError(message, "bad_step", [name])
        labels = tuple(
            (low + high - value, label)
            for value, label in reversed(info.value_labels)
            if not isinstance(value, str) and low <= value <= high
        )
        values = float(low + high) - column
        draft.derive(name, step.suffix, values, tr("reversed"), value_labels=labels, kind=info.kind)


def _centre(draft: Draft, step: steps.Centre) -> None:
    draft.require_numbers(step.columns)
    for name in step.columns:
        column = draft.cases[name]
        if step.standardize and not column.max() > column.min():
            message = tr("{name} does not vary, so it cannot be standardized.")
            raise DataError(message.format(name=name), "bad_step", [name])
        values = (column - column.mean()) / (column.std() if step.standardize else 1)
        how = tr("standardized") if step.standardize else tr("centred")
        draft.derive(name, step.suffix, values, how)


def _square(draft: Draft, step: steps.Square) -> None:
    draft.require_numbers(step.columns)
    for name in step.columns:
        column = draft.cases[name]
        values = (column - (column.mean() if step.centred else 0.0)) ** 2
        how = tr("centred and squared") if step.centred else tr("squared")
        draft.derive(name, step.suffix, values, how)


def _merge(draft: Draft, step: steps.Merge) -> None:
    draft.require(step.columns)
    if len({*step.values, step.into}) < 2:
        raise DataError(tr("Choose two or more categories to merge."), "bad_step")
    for name in step.columns:
        column, info = draft.cases[name], draft.data.info(name)
        *values, into = draft.values_for(name, (*step.values, step.into))
        merged = {*values, into}
        labels = {value: label for value, label in info.value_labels if value not in merged}
        if joined := " / ".join(label for value, label in info.value_labels if value in merged):
            labels[into] = joined
        draft.derive(
            name,
            step.suffix,
            column.mask(column.isin(values), into),
            tr("merged"),
            value_labels=tuple(sorted(labels.items())),
            kind=info.kind,
        )


def _dummies(draft: Draft, step: steps.Dummies) -> steps.Dummies:
    name = step.column
    draft.require([name])
    found, column = categories(draft.data, name), draft.cases[name]
    (reference,) = draft.values_for(name, [step.reference])
    if reference not in found or len(found) < 2:
        message = tr("{name} must hold the reference category {value} and at least one other.")
        raise DataError(message.format(name=name, value=as_text(reference)), "bad_step", [name])
    names = _dummy_names(step, found)
    for value, text in found.items():
        if value != reference:
            label = tr("{name}: {category} against {reference}").format(
                name=name, category=text, reference=found[reference]
            )
            values = (column == value).astype(float).mask(column.isna())
            draft.add(names[as_text(value)], values, ColumnInfo(label), [name])
    return structs.replace(step, names=tuple(names.items()))


def _dummy_names(step: steps.Dummies, found: dict[steps.Value, str]) -> dict[str, str]:
    """Name each new category's column after the category, and never after its position."""

    def named(text: str) -> str:
        return f"{step.column}_" + re.sub(r"[^\w.-]+", "_", text).strip("_")[:24]

    names = dict(step.names)
    texts = {as_text(value): text for value, text in found.items() if as_text(value) not in names}
    wanted = {value: named(text.translate(_SIGNS)) for value, text in texts.items()}
    uses = Counter([named(""), *names.values(), *wanted.values()])
    for value, name in wanted.items():
        digest = blake2b(value.encode(), digest_size=3).hexdigest()
        names[value] = name if uses[name] == 1 else f"{name.rstrip('_')}_{digest}"
    return names


def _mean(draft: Draft, names: Sequence[str], name: str, minimum: int) -> None:
    draft.require_numbers(names)
    if not 1 <= minimum <= len(names):
        message = tr("The least number of answers must be from 1 to {count}.")
        raise DataError(message.format(count=len(names)), "bad_step")
    total, answered = np.zeros(len(draft.cases)), np.zeros(len(draft.cases))
    for item in names:
        values = draft.cases[item].to_numpy(np.float64)
        total += np.nan_to_num(values)
        answered += ~np.isnan(values)
    means = total / np.where(answered >= minimum, answered, np.nan)
    label = tr("Mean of {names}, with at least {minimum} answered")
    info = ColumnInfo(label.format(names=listing(names), minimum=minimum))
    draft.add(name, pd.Series(means, draft.cases.index), info, names)


def _meets(draft: Draft, condition: steps.Condition) -> pd.Series:
    name, test = condition.column, condition.test
    column = draft.cases[name]
    if test in ("missing", "present"):
        return column.isna() == (test == "missing")
    values = draft.values_for(name, condition.values)
    if test not in get_args(steps.Test) or not values or (test in _ORDER and len(values) > 1):
        message = tr("Give one value to compare {name} with.").format(name=name)
        raise DataError(message, "bad_step", [name])
    if test in _ORDER:
        draft.require_numbers([name])
        met: pd.Series = _ORDER[test](column, values[0])
        return met
    return column.notna() & (column.isin(values) == (test == "="))


def _exclude(draft: Draft, step: steps.Exclude) -> None:
    read = cases_of(draft.data.as_read).index
    if not step.cases or not pd.Index(step.cases).isin(read).all():
        raise DataError(tr("Choose cases that are in the data."), "bad_step")
    _keep(draft, ~draft.cases.index.isin(step.cases))


def _keep(draft: Draft, kept: Any) -> None:
    if not kept.any():
        raise DataError(tr("No case would be left."), "no_cases")
    draft.table = draft.cases[kept]


def _add_scores(draft: Draft, step: steps.AddScores) -> None:
    read = cases_of(draft.data.as_read).index
    if len(step.values) != 8 * len(step.names) * len(read):
        raise DataError(tr("The scores belong to other cases."), "bad_step")
    columns = np.frombuffer(step.values, "<f8").reshape(len(step.names), len(read))
    for name, values in zip(step.names, columns, strict=True):
        draft.add(name, pd.Series(values, read).reindex(draft.cases.index), ColumnInfo(step.label))
