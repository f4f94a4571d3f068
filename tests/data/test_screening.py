"""Expected figures are those that Amos prints for its Example 8, or come from definitions."""

import numpy as np
import pandas as pd
import pytest

from semstudio import DataError
from semstudio.data.dataset import Dataset
from semstudio.data.screening import correlations, missing_patterns, normality, shape_of

# skew, its c.r., kurtosis, its c.r., from amosdevelopment.com/webhelp/discussionofexample1.html
AMOS = {
    "visperc": (-0.406, -1.418, -0.281, -0.490),
    "cubes": (-0.131, -0.457, 1.439, 2.510),
    "lozenges": (0.833, 2.906, 0.127, 0.221),
    "paragrap": (0.374, 1.305, -0.239, -0.416),
    "sentence": (-0.836, -2.915, 0.537, 0.936),
    "wordmean": (0.575, 2.004, -0.212, -0.370),
}
# case, D², p1, p2, from amosdevelopment.com/support/faq/mahalanobis-p2.html
FARTHEST = [
    (42, 18.7468824, 0.0046132, 0.2864768),
    (20, 17.2011378, 0.0085718, 0.1299040),
    (3, 13.2641516, 0.0390278, 0.5461262),
    (35, 12.9541160, 0.0437704, 0.3973690),
    (28, 12.7304279, 0.0475222, 0.2662369),
]


def test_amoss_normality_and_outliers_for_the_grant_white_girls(hs):
    girls = hs[(hs.school == "Grant-White") & (hs.sex == 2)].loc[:, "x1":"x6"]
    scores = (girls * [6, 4, 8, 3, 4, 7]).round().set_axis(list(AMOS), axis=1)
    found = normality(Dataset(scores.reset_index(drop=True)), list(AMOS))
    for name, s in found.shapes.items():
        assert (s.skew, s.skew_z, s.kurtosis, s.kurtosis_z) == pytest.approx(AMOS[name], abs=5e-4)
    assert (found.kurtosis, found.kurtosis_z) == pytest.approx((3.102, 1.353), abs=5e-4)
    rows = [(case + 1, *rest) for case, *rest in found.distances[:5].itertuples()]
    np.testing.assert_allclose(rows, FARTHEST, rtol=0, atol=1e-7)


@pytest.mark.parametrize("n", [30, 301])  # fewer and more cases than p², which take other routes
def test_mardias_skewness_is_the_mean_cubed_product_in_any_units(hs, n):
    table = hs.filter(regex="^x")[:n]
    x = (table - table.mean()).to_numpy()
    expected = np.mean((x @ np.linalg.inv(x.T @ x / n) @ x.T) ** 3)
    found = normality(Dataset(table.assign(x1=table.x1 * 1e9)), list(table))
    assert (found.skewness, found.skewness_df) == (pytest.approx(expected), 165)


def test_a_total_beside_its_items_is_named(hs):
    data = Dataset(hs.assign(total=hs.x1 + hs.x2))
    with pytest.raises(DataError, match="x1, x2 and total determine"):
        normality(data, ["x1", "x2", "x3", "total"])


def test_correlations_and_patterns_with_gaps(hs):
    hs.loc[:9, "x1"] = hs.loc[5:11, "x2"] = np.nan
    hs["x3"], hs["x4"] = hs.x3 + 1e6, 0.1
    names = ["x1", "x2", "x3", "x4"]
    r, n = correlations(Dataset(hs), names)
    np.testing.assert_allclose(r[:3, :3], hs[names[:3]].corr(), atol=1e-9)
    assert np.isnan(r[3]).all()
    assert n[0].tolist() == [291, 289, 291, 291]
    assert set(missing_patterns(Dataset(hs), names)) == {
        (289, ()),
        (5, ("x1",)),
        (5, ("x1", "x2")),
        (2, ("x2",)),
    }


@pytest.mark.parametrize("values", [[], [np.nan], [3], [3, 3], [1e300, -1e300, 0]])
def test_odd_columns_have_a_shape(values):
    assert shape_of(np.array(values, float)).n == pd.Series(values).count()
