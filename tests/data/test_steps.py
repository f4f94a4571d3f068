import numpy as np
import pandas as pd
import pyreadstat
import pytest

import semstudio
from semstudio import DataError, read_dataset, with_step, with_steps
from semstudio.data import steps as s
from semstudio.data.codes import parse_codes, written
from semstudio.data.dataset import ColumnInfo, Dataset, ReadOptions
from semstudio.data.history import carried_over, without_step
from semstudio.data.scores import allot, scores_step
from semstudio.project.project import Project
from semstudio.project.recovery import STATE, Keeper, recover

NA = np.nan


@pytest.fixture
def data():
    table = pd.DataFrame(
        {
            "a": [1, 2, 5, NA],
            "b": [3, 99, 4, 2.0],
            "c": [2, 4, NA, NA],
            "g": ["x", "y z", None, "w"],
        }
    )
    return Dataset(table, {"a": ColumnInfo("Mood", ((1.0, "low"), (5.0, "high")))})


def same(column, expected):
    np.testing.assert_allclose(column, expected)


@pytest.mark.parametrize(
    ("step", "name", "expected"),
    [
        (s.Reverse(("a",), 1, 5), "a_r", [5, 4, 1, NA]),
        (s.Reverse(("a",), 1, 7, ""), "a", [7, 6, 3, NA]),
        (s.Centre(("c",)), "c_c", [-1, 1, NA, NA]),
        (s.Centre(("c",), True, "_z"), "c_z", [-(0.5**0.5), 0.5**0.5, NA, NA]),
        (s.Square(("c",)), "c_sq", [1, 1, NA, NA]),
        (s.Square(("c",), centred=False), "c_sq", [4, 16, NA, NA]),
        (s.Merge(("a",), (1,), 2), "a", [2, 2, 5, NA]),
        (s.Dummies("g", "w"), "g_y_z", [0, 1, NA, 0]),
        (s.Dummies("a", "low"), "a_high", [0, 0, 1, NA]),
        (s.ScaleMean(("a", "b", "c"), "m", 2), "m", [2, 35, 4.5, NA]),
        (s.Parcels((("a", "c"), ("b",)), "p", 2), "p1", [1.5, 3, NA, NA]),
        (s.DeclareMissing(("b",), ((4, 100),)), "b", [3, NA, NA, 2]),
    ],
)
def test_a_step_computes_its_column_and_leaves_the_source(data, step, name, expected):
    before = data.table.copy()
    made = with_step(data, step)
    same(made.table[name], expected)
    assert made.as_read is data
    pd.testing.assert_frame_equal(data.table, before)


def test_labels_and_kinds_follow_their_values(data):
    made = with_steps(data, [s.SetKind(("a",), "ordinal"), s.Reverse(("a",), 1, 5)])
    assert made.ordinal == ("a", "a_r")
    assert made.info("a_r").value_labels == ((1, "high"), (5, "low"))


@pytest.mark.parametrize(
    ("conditions", "either", "kept"),
    [
        ([("a", "!=", (2,))], False, [0, 2]),
        ([("a", "=", ("High", 2))], False, [1, 2]),
        ([("a", ">=", (2,)), ("g", "present")], False, [1]),
        ([("a", "missing"), ("g", "=", ("x",))], True, [0, 3]),
    ],
)
def test_filtered_cases_keep_their_numbers(data, conditions, either, kept):
    made = with_step(data, s.Filter(tuple(s.Condition(*c) for c in conditions), either))
    assert (made.table.index.tolist(), made.n_read) == (kept, 4)


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (s.Reverse(("b",), 1, 5), "Case 2 has 99 in b"),
        (s.Reverse(("g",), 1, 5), "text in g"),
        (s.SetKind(("g",), "ordinal"), "text in g"),
        (s.Centre(("nope",)), "no column nope"),
        (s.ScaleMean(("a", "b"), "c", 1), "column c already"),
        (s.ScaleMean(("a", "b"), "m", 3), "from 1 to 2"),
        (s.Filter((s.Condition("a", ">", (9,)),)), "No case would be left"),
        (s.Filter((s.Condition("g", "!=", ("X",)),)), "No case has “X” in g"),
        (s.Filter((s.Condition("a", "=", ("a + 1",)),)), "none of its labels"),
        (s.Exclude((4,)), "in the data"),
    ],
)
def test_refusals(data, step, words):
    with pytest.raises(DataError, match=words):
        with_step(data, step)


def test_a_code_declared_late_reaches_what_was_computed_from_it(data):
    made = with_steps(data, [s.ScaleMean(("a", "b"), "m", 1), s.DeclareMissing(("b", "m"), (99,))])
    same(made.table.m, [2, 2, 4.5, 2])


def test_a_code_declared_after_a_reversal_in_place_means_the_files_values(data):
    made = with_steps(data, [s.Reverse(("a",), 1, 5, ""), s.DeclareMissing(("a",), (5,))])
    same(made.table.a, [5, 4, NA, NA])


def test_a_word_declared_missing_frees_its_numbers(text_file):
    data = read_dataset(text_file("x,y\n1,1\n2..5,2\n3.5,3\n4,4\n"))
    made = with_step(data, s.DeclareMissing(("x",), ("2..5",)))
    same(made.table.x, [1, NA, 3.5, 4])
    back = with_step(made, s.DeclareMissing(("x",), (), only=True))
    assert back.table.x.tolist() == ["1", "2..5", "3.5", "4"]


def test_spsss_codes_can_be_taken_back_even_after_saving(tmp_path):
    frame = pd.DataFrame({"x": [1, 99, -2, NA], "word": ["a", "none", "b", "a"]})
    ranges = {"x": [{"lo": -np.inf, "hi": -1}, 99], "word": ["none"]}
    pyreadstat.write_sav(frame, tmp_path / "x.sav", missing_ranges=ranges)
    semstudio.save_project(Project(data=read_dataset(tmp_path / "x.sav")), tmp_path / "p")
    data = semstudio.open_project(tmp_path / "p").data
    assert data.info("x").declared_missing == "lowest to -1, 99"
    assert data.table.count().tolist() == [1, 3]
    same(with_step(data, s.DeclareMissing(("x",), (99,), only=True)).table.x, [1, NA, -2, NA])
    same(with_step(data, s.DeclareMissing(("x",), (1,))).table.x, [NA] * 4)


def test_an_import_code_can_be_taken_back_for_one_column(text_file):
    data = read_dataset(text_file("age,x,y\n99,1,1\n20,99,2\n31,2,3\n"), ReadOptions(missing=(99,)))
    assert [data.info(name).declared_missing for name in data.names] == ["99", "99", ""]
    same(with_step(data, s.DeclareMissing(("age",), (), only=True)).table.age, [99, 20, 31])


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("98, 99,-1", (98, 99, -1)),
        ("98 99", (98, 99)),
        ("−9 to −1, no answer", ((-9, -1), "no answer")),
        ("97-99", ((97, 99),)),
        ("9,5; a, b", (9.5, "a, b")),
    ],
)
def test_codes_as_typed(text, codes):
    assert parse_codes(text) == parse_codes(written(codes)) == codes


def test_balanced_parcels_pair_the_strongest_item_with_the_weakest():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(5000, 4)) * [2, 0.3, 4, 1]
    data = Dataset(pd.DataFrame(rng.normal(size=(5000, 1)) + noise, columns=list("abcd")))
    assert allot(data, "abcd", 2, balanced=False) == (("a", "c"), ("b", "d"))
    assert allot(data, "abcd", 2, balanced=True) == (("b", "c"), ("a", "d"))


def test_a_removed_step_takes_its_dependants_along(data):
    made = with_steps(data, [s.Centre(("a",)), s.Square(("a_c",)), s.Exclude((0,))])
    left, lost = without_step(made, 0)
    assert left.steps == (s.Exclude((0,)),)
    assert "no column a_c" in lost[0].message


def test_steps_go_over_to_new_data_by_name_but_exclusions_only_to_the_same_cases(data):
    made = with_steps(data, [s.Centre(("a", "c")), s.Exclude((1,))])
    more = pd.concat([data.table, data.table], ignore_index=True)[["g", "b", "a"]]
    carried, lost = carried_over(made, Dataset(more))
    assert (carried.n, carried.names[-1]) == (7, "a_c")
    assert [note.variables for note in lost] == [("c",)]
    carried, lost = carried_over(made, Dataset(data.table[::-1].reset_index(drop=True)))
    assert carried.n == 4
    assert "moved or changed" in lost[0].message


def test_steps_are_saved_and_autosaved_without_the_cases_again(data, tmp_path):
    keeper, first = Keeper(tmp_path), with_step(data, s.Exclude((1,)))
    first = with_step(first, scores_step(first, {"a": pd.Series([7.0, 8.0], [0, 3])}, "Score"))
    same(first.table.a_2, [7, NA, 8])
    keeper.keep(Project(data=first), "", None)

    def large_files():
        return {f.name: f.stat().st_mtime_ns for f in tmp_path.iterdir() if f.name != STATE}

    before = large_files()
    made = with_steps(first, [s.DeclareMissing(("b",), (2.0, (8.0, 9.0))), s.Dummies("g", "x")])
    keeper.keep(Project(data=made), "", None)
    assert large_files() == before
    recovered = recover(tmp_path).project
    semstudio.save_project(recovered, tmp_path / "p")
    for again in (recovered.data, semstudio.open_project(tmp_path / "p").data):
        assert again.steps == made.steps
        assert all(again.info(name) == made.info(name) for name in made.names)
        pd.testing.assert_frame_equal(again.table, made.table)
