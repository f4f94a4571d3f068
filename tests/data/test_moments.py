import numpy as np
import pandas as pd
import pytest

from semstudio.data.moments import Moments
from semstudio.errors import DataError


def matrix(values, index="ab", columns="ab"):
    return pd.DataFrame(values, index=list(index), columns=list(columns))


def test_a_triangle_in_any_order_is_completed_and_copied():
    cov, means = matrix([[0.5, 3], [2, np.nan]], index="ba"), pd.Series({"b": 2.0, "a": 1.0})
    moments = Moments(cov, np.int64(30), means)
    cov.iloc[:] = means.iloc[:] = 0
    assert moments.cov.to_numpy().tolist() == [[2, 0.5], [0.5, 3]]
    assert moments.means.tolist() == [1, 2]
    assert (list(moments.columns), len(moments), moments.is_correlation) == (["a", "b"], 30, False)


def test_rounding_in_the_last_digit_is_no_slip():
    moments = Moments(matrix([[1, 0.298], [0.297, 1]]), 30)
    assert moments.is_correlation
    assert moments.cov.loc["a", "b"] == moments.cov.loc["b", "a"] == 0.297


def test_positive_definiteness_is_left_to_the_fit():
    values = [[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]]
    assert np.linalg.eigvalsh(Moments(matrix(values, "abc", "abc"), 30).cov)[0] < 0


@pytest.mark.parametrize(
    ("cov", "words"),
    [
        (np.eye(2), "DataFrame"),
        (matrix([[1, 0]], index="a"), "square"),
        (matrix(np.eye(2), index="ac"), "b and c"),
        (matrix(np.eye(2), "aa", "aa"), "a more than once"),
        (matrix([[1, "x"], [0.2, 1]]), "no number for a with b"),
        (matrix([[1, np.inf], [np.inf, 1]]), "no number for a with b"),
        (matrix([[1, 0.5], [0.4, 1]]), "not symmetric: a with b"),
        (matrix([[1, 0.295], [0.297, 1]]), "not symmetric"),
        (matrix([[1, 0], [0, 0]]), "variance of b"),
        (matrix([[4, 2.5], [2.5, 1]]), "a with b is 1.25"),
    ],
)
def test_a_faulty_matrix_is_refused(cov, words):
    with pytest.raises(DataError, match=words):
        Moments(cov, 30)


@pytest.mark.parametrize("n", [1, 30.5, "30", None, True, np.nan, np.inf])
def test_a_faulty_n_is_refused(n):
    with pytest.raises(DataError, match="sample size"):
        Moments(matrix(np.eye(2)), n)


def test_means_must_be_complete():
    with pytest.raises(DataError, match="no mean for b"):
        Moments(matrix(np.eye(2)), 30, pd.Series({"a": 1.0}))
