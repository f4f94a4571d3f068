"""Steps among each other: late missing codes, other data, and what is exported."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import semstudio
from semstudio import DataError, read_dataset, with_step, with_steps
from semstudio.data import steps as s
from semstudio.data.codes import parse_codes, written
from semstudio.data.dataset import ColumnInfo, Dataset, ReadOptions
from semstudio.data.export import data_bytes
from semstudio.data.history import carried_over, prepared_like, without_step
from semstudio.data.missing import inherited_codes, likely_declarations, typed_codes
from semstudio.project.project import Project

MEAN = s.ScaleMean(("a", "b", "c"), "m", 2)


@pytest.fixture
def items():
    table = pd.DataFrame(np.random.default_rng(0).integers(1, 7, (60, 4)), columns=list("abcd"))
    return table.astype(float)


def coded(items):
    return Dataset(items.assign(a=items.a.mask(items.index < 3, 99)))


@pytest.mark.parametrize("in_place", [s.Merge(("a",), (1,), 2), s.Centre(("a",), False, "")])
def test_a_late_code_goes_before_steps_in_place(items, in_place):
    declare = s.DeclareMissing(("a",), (99,))
    late = with_steps(coded(items), [MEAN, in_place, declare])
    early = with_steps(coded(items), [declare, MEAN, in_place])
    pd.testing.assert_frame_equal(late.table, early.table)
    assert late.table.m.max() <= 6
    assert (late.info("a").declared_missing, len(late.hidden["a"])) == ("99", 3)
    assert with_step(late, s.DeclareMissing(("a",), (), only=True)).table.m.max() > 30


@pytest.mark.parametrize(
    ("steps", "name"),
    [
        ([MEAN], "m"),
        ([s.Parcels((("a", "b"), ("c",)), "p", 1), s.Centre(("p1",))], "p1_c"),
        ([s.Centre(("a",), True, "")], "a"),
    ],
)
def test_a_fit_points_out_a_code_behind_a_computed_column(items, steps, name):
    data = with_steps(coded(items), steps)
    warnings = semstudio.fit(f"d ~ {name}", data).warnings
    (notice,) = [w for w in warnings if w.code == "undeclared_missing"]
    assert set(notice.variables) == {"a", name}
    mended = with_steps(data, likely_declarations(data, [name]))
    assert mended.steps[0] == s.DeclareMissing(("a",), (99,))
    assert inherited_codes(mended, [name]) == []


def test_a_lost_step_in_place_takes_its_dependants_along(items):
    steps = [s.Reverse(("a", "b"), 1, 6, ""), MEAN, s.Centre(("a", "b"))]
    made = with_steps(Dataset(items), steps)
    declared = with_steps(coded(items), [s.DeclareMissing(("a",), (99,)), *steps])
    for data, lost in (
        carried_over(made, coded(items)),
        prepared_like(made, coded(items)),
        without_step(declared, 0),
    ):
        assert data.steps == (s.Reverse(("b",), 1, 6, ""), s.Centre(("b",)))
        assert "Scale mean m" in lost[1].message


def test_a_bad_cell_costs_only_its_own_columns_steps_and_no_exclusion(items):
    names = ("a", "b", "c")
    steps = [s.SetKind(names, "ordinal"), s.Reverse(names, 1, 6), s.Exclude((3, 7))]
    made = with_steps(Dataset(items), [*steps, s.ScaleMean(("a_r", "b_r"), "m", 2)])
    bad = items.assign(c=items.c.map("{:g}".format).mask(items.index == 20, "2..5"))
    data, lost = carried_over(made, Dataset(bad))
    assert data.ordinal == ("a", "b", "a_r", "b_r")
    assert data.table.m.equals(made.table.m)
    assert [note.variables for note in lost] == [("c",), ("c",)]


def test_dummies_stay_with_their_categories():
    old = ["<200", "200-300", ">200", "a b"]
    made = with_step(Dataset(pd.DataFrame({"g": old})), s.Dummies("g", "<200"))
    assert made.names == ("g", "g_200-300", "g_gt200", "g_a_b")
    data, (note,) = carried_over(made, Dataset(pd.DataFrame({"g": [*old, "100-200", "a  b", "?"]})))
    pd.testing.assert_frame_equal(data.table.loc[:3, list(made.names)], made.table)
    assert len(data.names) == 7
    assert "g_100-200" in note.message


def test_a_filter_outlives_its_word(tmp_path):
    table = pd.DataFrame({"g": ["x", "other", "x"], "age": [30.0, 30, 10]})
    step = s.Filter((s.Condition("g", "!=", ("other",)), s.Condition("age", ">=", (20,))))
    data, lost = carried_over(with_step(Dataset(table), step), Dataset(table.assign(g="x")))
    assert (data.n, lost) == (2, ())
    semstudio.save_project(Project(data=data), tmp_path / "p")
    assert semstudio.open_project(tmp_path / "p").data.n == 2


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("-9~-1", [0, 9, 90, 98, 99]),
        ("-9 ~ -1", [0, 9, 90, 98, 99]),
        ("LO THRU 0", [9, 90, 98, 99]),
        ("9 THRU HI", [-9, -1, 0]),
        (">90", [-9, -1, 0, 9, 90]),
        ("< 0", [0, 9, 90, 98, 99]),
        ("≥90", [-9, -1, 0, 9]),
        ("99 이상", [-9, -1, 0, 9, 90, 98]),
        ("98，99", [-9, -1, 0, 9, 90]),
    ],
)
def test_ranges_as_people_write_them(text, left):
    data, codes = Dataset(pd.DataFrame({"x": [-9.0, -1, 0, 9, 90, 98, 99]})), parse_codes(text)
    assert with_step(data, s.DeclareMissing(("x",), codes)).table.x.dropna().tolist() == left
    assert parse_codes(written(codes)) == codes
    assert len(written(codes)) < 15


def test_a_word_is_refused_among_numbers_and_stays_a_word_among_text():
    data = Dataset(pd.DataFrame({"x": [1.0, 2, 3], "g": [">200", "low", "none"]}))
    with pytest.raises(DataError, match="no number or range"):
        with_step(data, s.DeclareMissing(("x",), parse_codes("90 and up")))
    for text in (">200", "none"):
        data = with_step(data, s.DeclareMissing(("g",), typed_codes(data, ["g"], text)))
    assert data.table.g.dropna().tolist() == ["low"]


def test_an_spss_export_keeps_the_levels_and_passes_over_labels_of_extended_missing(tmp_path):
    table = pd.DataFrame({"x": [1.0, np.nan], "y": 1.0, "z": 2.0, "g": ["a", "b"]})
    info = {"x": ColumnInfo("", ((1.0, "yes"), ("a", "refused")), measure="nominal")}
    data = with_step(Dataset(table, info), s.SetKind(("y",), "ordinal"))
    (tmp_path / "x.sav").write_bytes(data_bytes(data, ".sav"))
    _, meta = pyreadstat.read_sav(tmp_path / "x.sav")
    assert meta.variable_value_labels == {"x": {1: "yes"}}
    assert list(meta.variable_measure.values()) == ["nominal", "ordinal", "scale", "nominal"]


def test_a_csv_export_marks_only_what_could_be_a_formula():
    data = Dataset(pd.DataFrame({"g": ["-", "-3", "-A1", "=1"]}))
    assert data_bytes(data, ".csv").decode("utf-8-sig").split() == ["g", "-", "-3", "'-A1", "'=1"]


def test_a_row_of_means_with_their_deviations(text_file):
    text = "\ta\tb\tc\na\t1\nb\t.3\t1\nc\t.4\t.5\t1\nM(SD)\t3.45(.65)\t2.10(.72)\t3.80(.81)\n"
    moments = read_dataset(text_file(text), ReadOptions(n=100)).table
    np.testing.assert_allclose(moments.means, [3.45, 2.1, 3.8])
    np.testing.assert_allclose(np.diag(moments.cov) ** 0.5, [0.65, 0.72, 0.81])


def test_a_diagonal_that_may_hold_roots_of_ave_gets_a_note(text_file):
    text = "\ta\tb\tc\na\t.81\nb\t.3\t.77\nc\t.4\t.5\t.85\n"
    (note,) = read_dataset(text_file(text), ReadOptions(n=100)).notes
    assert "read as covariances" in note.message
    assert not read_dataset(text_file("Covariances\n" + text), ReadOptions(n=100)).notes
