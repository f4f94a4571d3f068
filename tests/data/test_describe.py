import numpy as np
import pandas as pd
import pytest

from semstudio.data.dataset import ColumnInfo, Dataset
from semstudio.data.describe import ColumnSummary, summarize, suspect_codes
from semstudio.data.moments import Moments


def test_summaries_of_cases():
    table = pd.DataFrame({"x": [5, 1, 5, np.nan], "g": ["a", None, "b", "a"], "none": np.nan})
    assert summarize(Dataset(table, {"x": ColumnInfo(label="Mood")})) == (
        ColumnSummary("x", "Mood", True, 1, (0.5, 1.0)),
        ColumnSummary("g", "", False, 1, ()),
        ColumnSummary("none", "", True, 4, ()),
    )


def test_many_values_fall_into_eight_bars():
    values = np.concatenate([np.zeros(2000), np.random.default_rng(1).normal(size=5000)])
    counts, _ = np.histogram(values, 8)
    (summary,) = summarize(Dataset(pd.DataFrame({"x": values})))
    assert summary.histogram == pytest.approx(counts / counts.max())


def test_a_matrix_has_no_histograms():
    moments = Moments(pd.DataFrame([[2.0]], index=["a"], columns=["a"]), 10)
    assert summarize(Dataset(moments)) == (ColumnSummary("a", "", True, 0, ()),)


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([1, 3, 5, 98, 99], (98, 99)),
        ([1, 5, -3, np.nan], (-3,)),
        ([18, 45, 80, 99], ()),
        ([-3, -2, -1, 0, 1, 2, 3], ()),
        ([1, 2, 7, 9], ()),
    ],
)
def test_suspect_codes(values, codes):
    assert suspect_codes(pd.Series(values, dtype=float).to_numpy()) == codes
