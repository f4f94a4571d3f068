"""Covariance and correlation matrices in files."""

import numpy as np
import pandas as pd
import pytest

from semstudio.data.moments import Moments
from semstudio.data.read import read_data, read_dataset
from semstudio.errors import DataError

R = np.array([[1, 0.3, -0.2, 0.1], [0.3, 1, 0.45, 0.25], [-0.2, 0.45, 1, 0.5], [0.1, 0.25, 0.5, 1]])
SD, MEANS = np.array([2, 1, 0.5, 3]), [4, 5, 6, 7]
COV = R * np.outer(SD, SD)

# Cells are parted by |, which each test replaces with a delimiter.
WITH_STATISTICS = {
    "row types": """ROWTYPE_|VARNAME_|a|b|c|d
        n||50|50|50|50
        mean||4|5|6|7
        stddev||2|1|.5|3
        corr|a|1
        corr|b|.3|1
        corr|c|-.2|.45|1
        corr|d|.1|.25|.5|1""",
    "APA": """Table 1
        Variable|M|SD|1|2|3|4
        1. a|4.0|2.0|—|||
        2. b|5.0|1.0|.30**|—||
        3. c|6.0|0.5|−.20*|.45***|—|
        4. d|7.0|3.0|.10|.25†|.50**|—
        Note. N = 50. * p < .05.""",
    "no diagonal": """Variable|M|SD|α|1|2|3
        1. a|4.0|2.0|.81|||
        2. b|5.0|1.0|—|.30||
        3. c|6.0|0.5|.7|-.20|.45|
        4. d|7.0|3.0|.9|.10|.25|.50
        N = 50""",
    "statistics on the right": """Correlations (N = 50)
        |1|2|3|4|Mean|SD
        1. a|(.81)||||4|2
        2. b|.30|(.7)|||5|1
        3. c|-.20|.45|(.9)||6|.5
        4. d|.10|.25|.50|(.8)|7|3""",
    "upper triangle": """Variable|n|M|SD|1|2|3|4
        1. a|50|4|2|—|.30|-.20|.10
        2. b|50|5|1||—|.45|.25
        3. c|50|6|.5|||—|.50
        4. d|50|7|3||||—""",
    "statistics below": """표 3. 상관관계 (N=50)
        변인|1|2|3|4
        1. a|1|||
        2. b|.30|1||
        3. c|-.20|.45|1|
        4. d|.10|.25|.50|1
        평균|4|5|6|7
        표준편차|2|1|.5|3
        왜도|.1|.2|.1|.3""",
    "numbers in their own column": """||M|SD|(1)|(2)|(3)|(4)
        1|a|4|2|.85|||
        2|b|5|1|.30|.79||
        3|c|6|.5|-.20|.45|.9|
        4|d|7|3|.10|.25|.50|.8
        N = 50""",
    "names on both axes": """|a|b|c|d
        a|1|||
        b|.30|1||
        c|-.20|.45|1|
        d|.10|.25|.50|1
        M|4|5|6|7
        SD|2|1|.5|3
        Something else|1|2|3|4
        N|50|||""",
    "short names above": """Construct|Mean|S.D.|AA|BB|CC|DD
        a|4|2|1|||
        b|5|1|.30|1||
        c|6|.5|-.20|.45|1|
        d|7|3|.10|.25|.50|1
        N = 50""",
}


def delimited(table: str, delimiter: str) -> str:
    lines = [line.strip() for line in table.splitlines()]
    return "\n".join(lines).replace("|", delimiter) + "\n"


def assert_is_the_sample(moments):
    assert isinstance(moments, Moments)
    assert (list(moments.columns), moments.n) == (list("abcd"), 50)
    np.testing.assert_allclose(moments.cov, COV)
    assert moments.means.tolist() == MEANS


@pytest.mark.parametrize("delimiter", [",", "\t", ";", "   "])
@pytest.mark.parametrize("form", WITH_STATISTICS)
def test_printed_tables(text_file, form, delimiter):
    text = delimited(WITH_STATISTICS[form], delimiter)
    if delimiter == ";":
        text = text.replace(". ", "@").replace(".", ",").replace("@", ". ").replace("S,D,", "SD")
    assert_is_the_sample(read_data(text_file(text)))


@pytest.mark.parametrize("form", WITH_STATISTICS)
def test_printed_tables_in_a_workbook(workbook, form):
    rows = [["", *line.strip().split("|")] for line in WITH_STATISTICS[form].splitlines()]
    assert_is_the_sample(read_data(workbook(Table=[["Our study"], [], *rows])))


@pytest.mark.parametrize("delimiter", [",", " "])
@pytest.mark.parametrize("part", ["full", "lower", "upper"])
@pytest.mark.parametrize(
    ("p", "index", "header"),
    [(3, True, True), (3, True, False), (3, False, True), (3, False, False), (105, True, True)],
)
def test_a_plain_matrix_asks_for_n(text_file, p, index, header, part, delimiter):
    cov = np.cov(np.random.default_rng(1).normal(size=(p, 200))).round(4)
    names = [f"V{i + 1}" for i in range(p)]
    keep = {"full": np.ones((p, p)), "lower": np.tri(p), "upper": np.tri(p).T}[part] > 0
    frame = pd.DataFrame(cov, index=names, columns=names).where(keep)
    path = text_file(frame.to_csv(sep=delimiter, header=header, index=index, float_format="%.4f"))
    if p == 3:
        with pytest.raises(DataError, match="sample size") as caught:
            read_data(path)
        assert (caught.value.code, list(caught.value.variables)) == ("needs_n", names)
    moments = read_data(path, n=200)
    assert list(moments.columns) == names
    np.testing.assert_allclose(moments.cov, cov)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("X,M,Y\n1,.3,.2\n.3,1,.4\n.2,.4,1", ["X", "M", "Y"]),
        (",X,M,Y\nX,1\nM,.3,1\nY,.2,.4,1", ["X", "M", "Y"]),
        (",PA,NA,N\nPA,1,,\nNA,.3,1,\nN,.2,.4,1", ["PA", "NA", "N"]),
        ('"a" "b" "c"\n"a" 1 .3 .2\n"b" .3 1 .4\n"c" .2 .4 1', ["a", "b", "c"]),
        ("a\tb\tc\na\t1\t.3\t.2\nb\t.3\t1\t.4\nc\t.2\t.4\t1", ["a", "b", "c"]),
        (",a,b,c\nc,.2,.4,1\na,1,.3,.2\nb,.3,1,.4", ["a", "b", "c"]),
        (",0,1,2\n0,1,.3,.2\n1,.3,1,.4\n2,.2,.4,1", ["V1", "V2", "V3"]),
        ("1 0 0\n.3 1 0\n.2 .4 1", ["V1", "V2", "V3"]),
        ("N = 40\n1\n.3 1\n.2 .4 1", ["V1", "V2", "V3"]),
        (",1,2,3\nJob fit,1,,\nPay,.3,1,\nAge,.2,.4,1", ["Job fit", "Pay", "Age"]),
        (",1,2\n1. a,,\n2. b,.3,\n,[.1; .5],\n3. c,.2,.4", ["a", "b", "c"]),
        ("_TYPE_,_NAME_,a,b,c\nCORR,a,1,.3,.2\nCORR,b,.3,1,.4\nCORR,c,.2,.4,1", ["a", "b", "c"]),
    ],
)
def test_correlations_alone(text_file, text, names):
    moments = read_data(text_file(text), n=40)
    assert moments.is_correlation
    assert sorted(moments.columns) == sorted(names)
    expected = [[1, 0.3, 0.2], [0.3, 1, 0.4], [0.2, 0.4, 1]]
    np.testing.assert_allclose(moments.cov.loc[names, names], expected)


def test_the_output_table_of_spss(workbook):
    rows = [["Correlations"], ["", "", *"abcd"]]
    for name, r in zip("abcd", R.tolist(), strict=True):
        rows += [[name, "Pearson Correlation", *r], ["", "Sig. (2-tailed)", *[0.01] * 4]]
        rows += [["", "N", *[50] * 4]]
    moments = read_data(workbook(Output=rows))
    assert moments.n == 50
    np.testing.assert_allclose(moments.cov, R)


@pytest.mark.parametrize("form", ["APA", "row types", "names on both axes"])
def test_a_matrix_that_lacks_a_row_is_refused(text_file, form):
    lines = delimited(WITH_STATISTICS[form], ",").splitlines()
    text = "\n".join(line for line in lines if "d,7" not in line and "d,.1" not in line)
    with pytest.raises(DataError, match="has 3 rows"):
        read_data(text_file(text), n=50)


@pytest.mark.parametrize("heading", ["M (SD)", "M ± SD"])
def test_mean_and_deviation_in_one_cell(text_file, heading):
    moments = read_data(text_file(f",{heading},1,2\n1. a,4 (2),1,\n2. b,5 ± 3,.5,1\n"), n=9)
    assert moments.cov.to_numpy().tolist() == [[4, 3], [3, 9]]
    assert moments.means.tolist() == [4, 5]


def test_variances_below_one_stay_variances(text_file):
    moments = read_data(text_file("N = 1,204\n,a,b\na,.8,\nb,.3,.6\n"))
    assert (moments.n, moments.cov.to_numpy().tolist()) == (1204, [[0.8, 0.3], [0.3, 0.6]])


@pytest.mark.parametrize("note", ["N = 290–301", "Men: N = 120. Women: N = 181.", "p < .05"])
def test_n_is_never_guessed(text_file, note):
    table = WITH_STATISTICS["no diagonal"].replace("N = 50", note)
    with pytest.raises(DataError) as caught:
        read_dataset(text_file(delimited(table, "\t")))
    assert caught.value.code == "needs_n"


@pytest.mark.parametrize("form", ["APA", "row types", "names on both axes", "short names above"])
@pytest.mark.parametrize("slip", ["4.5", "..45", ""])
def test_a_slip_names_its_two_variables(text_file, form, slip):
    table = WITH_STATISTICS[form].replace(".45***", ".45").replace(".45", slip)
    with pytest.raises(DataError) as caught:
        read_data(text_file(delimited(table, ",")))
    assert (caught.value.code, set(caught.value.variables)) == ("bad_matrix", {"b", "c"})


@pytest.mark.parametrize(
    "text",
    [
        "a,b,c\n1,2,3\n4,5,1\n2,2,4\n",
        "id,M,SD,x\np1,1.5,2,3\np2,4,5.5,1\np3,2,2,4\n",
        "id,t1,t2,t3\np1,1.5,2,3\np2,4,5.5,\np3,2,1,\n",
        "id,1,2,3\n" + "".join(f"p{i},{i % 5},2,{i % 3}\n" for i in range(12)),
    ],
)
def test_a_few_cases_are_no_matrix(text_file, text):
    assert len(read_data(text_file(text))) == text.count("\n") - 1
