"""Warns where a covariance rests on too little: few joint cases, or a degenerate cross-table."""

from collections.abc import Iterator

import numpy as np

from semstudio.errors import Notice, listing
from semstudio.errors.language import tr
from semstudio.estimation.sample import Sample
from semstudio.model.ram import Bools
from semstudio.model.table import Table

LEAST_COVERAGE = 0.1
NEARLY_ONE = 0.99


def sparse_pairs(table: Table, sample: Sample) -> Iterator[Notice]:
    if sample.cases is None or not (sample.cases.has_gaps or table.ordinal):
        return
    if "coverage" not in sample.kept:
        present = (~np.isnan(sample.cases.of_group(g)[0]) for g in range(len(sample.n)))
        sample.kept["coverage"] = np.array(
            [(marks := p.astype(np.float32)).T @ marks for p in present]
        )
    joint = sample.kept["coverage"]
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
