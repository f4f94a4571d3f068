"""Warnings about the cases behind a fit: what is left out, and what rests on too little."""

from collections.abc import Iterator, Sequence

import numpy as np

from semstudio.analysis.options import Options
from semstudio.data.describe import undeclared_codes
from semstudio.errors import Notice, listing
from semstudio.errors.language import tr
from semstudio.estimation.cases import Cases
from semstudio.estimation.sample import Sample
from semstudio.model.ram import Bools
from semstudio.model.table import Table

LEAST_COVERAGE = 0.1
NEARLY_ONE = 0.99
FEW_CLUSTERS = 30


def case_notices(
    table: Table, sample: Sample, options: Options, ordinal: Sequence[str]
) -> Iterator[Notice]:
    if (cases := sample.cases) is None:
        return
    yield from _left_out(table, sample, cases, options)
    yield from _sparse_pairs(table, sample)
    if numbers := tuple(name for name in ordinal if name in table.predictors):
        message = tr(
            "{names}: an ordinal predictor is used as a number, so its paths are per step of "
            "its codes. If the steps are unequal, make dummy variables of it."
        )
        yield Notice("ordinal_predictor", message.format(names=listing(numbers)), numbers)
    if cases.clusters is not None:
        count = len(np.unique(cases.clusters[np.concatenate(cases.used)]))
        if count < FEW_CLUSTERS:
            message = tr("With only {count} clusters, the standard errors tend to be too small.")
            yield Notice("few_clusters", message.format(count=count), (str(options.cluster),))
    yield from undeclared_codes(dict(zip(table.observed, cases.values.T, strict=True)))


def _left_out(table: Table, sample: Sample, cases: Cases, options: Options) -> Iterator[Notice]:
    group = options.group
    if cases.ungrouped:
        message = tr("Cases with no value in {name} are left out: {count}.")
        message = message.format(name=group, count=cases.ungrouped)
        yield Notice("cases_without_group", message, (str(group),))
    if cases.has_gaps and options.missing == "pairwise":
        message = tr(
            "Each statistic uses the cases that have its variables (pairwise deletion). This "
            "assumes that values are missing completely at random."
        )
        yield Notice("pairwise", message)
    if sample.total < sum(cases.read) and (
        options.missing != "listwise" or np.isfinite(cases.values).all()
    ):
        message = tr(
            "{used} of {read} cases are used. The others have no value in the model's variables."
        )
        if options.weights:
            message = tr(
                "{used} of {read} cases are used. The others are empty or have a weight of 0."
            )
        yield Notice("empty_cases", message.format(used=sample.total, read=len(cases.values)))
    elif sample.total < sum(cases.read):
        gaps = gap_counts(table, cases)
        message = tr(
            "{used} of {read} cases are used. The others have gaps in {names}, and are left out "
            "(listwise deletion). This assumes that values are missing completely at random."
        ).format(
            used=sample.total,
            read=len(cases.values),
            names=listing(f"{name} ({count})" for name, count in gaps.items()),
        )
        if len(table.groups) > 1:
            counts = zip(table.groups, cases.used, cases.read, strict=True)
            message += " " + "; ".join(f"{g}: {len(used)}/{read}" for g, used, read in counts) + "."
        yield Notice("cases_dropped", message, tuple(gaps))


def gap_counts(table: Table, cases: Cases) -> dict[str, int]:
    """Return the variables that have gaps, those with most first."""
    gaps = np.isnan(cases.values).sum(axis=0)
    return {
        table.observed[at]: int(gaps[at]) for at in np.argsort(-gaps, kind="stable") if gaps[at]
    }


def _sparse_pairs(table: Table, sample: Sample) -> Iterator[Notice]:
    if sample.cases is None or not (sample.cases.has_gaps or table.ordinal):
        return
    joint = sample.cases.coverage
    message = tr("Under a tenth of the cases have both of {pairs}. The fit may hang on these few.")
    yield from _notice(
        "low_coverage", message, table, joint < LEAST_COVERAGE * sample.n[:, None, None]
    )
    ordinal = np.array([name in table.ordinal for name in table.observed])
    message = tr(
        "The correlation of {pairs} is nearly 1 in size. They may be copies, or their cross-table "
        "may be nearly empty. Leave one out, or merge categories."
    )
    extreme = (np.abs(sample.correlations) > NEARLY_ONE) & (ordinal | ordinal[:, None])
    yield from _notice("extreme_polychoric", message, table, extreme)


def _notice(code: str, message: str, table: Table, flagged: Bools) -> Iterator[Notice]:
    pairs = [
        (table.observed[a], table.observed[b])
        for a, b in np.argwhere(np.triu(flagged.any(axis=0), 1))
    ]
    if pairs:
        names = tuple(dict.fromkeys(name for pair in pairs for name in pair))
        yield Notice(
            code, message.format(pairs=listing((f"{a} ↔ {b}" for a, b in pairs), most=5)), names
        )
