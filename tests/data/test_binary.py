"""Workbooks and the files of statistical packages."""

import datetime as dt

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from semstudio.data import limits
from semstudio.data.dataset import ColumnInfo
from semstudio.data.read import read_data, read_dataset
from semstudio.errors import DataError

ROWS = [["a", "b", "c"], *([i, i % 5 + 0.5, i % 3] for i in range(12))]


def test_a_table_is_found_among_notes_and_titles(workbook):
    rows = [
        ["", "Our survey"],
        [],
        ["", "day", "x", "y", "group"],
        ["", dt.date(2024, 3, 4), 1.125, " 2,5", "a "],
        [],
        ["", dt.date(2024, 3, 5), "#NULL!", 3, 7],
        *[["", "", 2, 4, "b"]] * 10,
    ]
    dataset = read_dataset(workbook(Notes=[["About"], ["Entered", 2024]], Data=rows, Empty=[]))
    assert (dataset.names, dataset.n) == (("day", "x", "y", "group"), 12)
    assert dataset.table.iloc[0].tolist() == ["2024-03-04", 1.125, 2.5, "a"]
    assert dataset.table.isna().sum().tolist() == [10, 1, 0, 0]
    assert dataset.table.loc[1, "group"] == "7"
    assert [note.code for note in dataset.notes] == ["sheet", "skipped_rows", "skipped_rows"]


def test_two_sheets_of_data_are_a_question(workbook):
    path = workbook(Pre=ROWS, Post=ROWS[:-1])
    for sheet in (None, "Other"):
        with pytest.raises(DataError) as caught:
            read_data(path, sheet=sheet)
        assert (caught.value.code, caught.value.choices) == ("needs_sheet", ("Pre", "Post"))
    assert len(read_data(path, sheet="Post")) == 11


def test_a_codebook_is_not_the_data(workbook):
    codebook = [["name", "question"], *([f"q{i}", "How often?"] for i in range(80))]
    assert list(read_data(workbook(Codebook=codebook, Data=ROWS)).columns) == ["a", "b", "c"]


def test_a_workbook_is_known_by_its_content(workbook, tmp_path):
    assert read_data(workbook(Data=ROWS).rename(tmp_path / "book.csv")).shape == (12, 3)


def test_the_size_limit_holds_after_unzipping(workbook, monkeypatch):
    path = workbook(Data=ROWS)
    monkeypatch.setattr(limits, "MAX_BYTES", path.stat().st_size + 1)
    with pytest.raises(DataError, match="more than"):
        read_data(path)


def test_one_far_cell_does_not_fill_the_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD20000", 1)
    with pytest.raises(DataError, match="cells"):
        read_data(tmp_path / "far.xlsx")


def test_spss_declarations(tmp_path):
    frame = pd.DataFrame(
        {"sat": [1, 99, -2, 5], "age": [99, 20, 30, 40], "day": [dt.date(2024, 3, 4)] * 3 + [None]}
    )
    pyreadstat.write_sav(
        frame,
        tmp_path / "설문.sav",
        column_labels={"sat": "Satisfaction"},
        variable_value_labels={"sat": {1: "low", 5: "high"}},
        missing_ranges={"sat": [{"lo": -3, "hi": -1}, 99]},
        variable_measure={"sat": "ordinal"},
    )
    dataset = read_dataset(tmp_path / "설문.sav")
    np.testing.assert_array_equal(dataset.table["sat"], [1, np.nan, np.nan, 5])
    assert dataset.table["age"].tolist() == [99, 20, 30, 40]
    assert dataset.table["day"].dropna().tolist() == ["2024-03-04"] * 3
    assert dataset.info("sat") == ColumnInfo(
        "Satisfaction", ((1.0, "low"), (5.0, "high")), "-3 to -1, 99", "ordinal"
    )


def test_statas_extended_missing_values_stay_as_cases(tmp_path):
    frame = pd.DataFrame({"x": [1, "a", 3, np.nan]})
    pyreadstat.write_dta(frame, tmp_path / "x.dta", missing_user_values={"x": ["a"]})
    np.testing.assert_array_equal(read_data(tmp_path / "x.dta")["x"], [1, np.nan, 3, np.nan])


def test_a_matrix_in_an_spss_file(tmp_path):
    rows = [["N", "", 80, 80], ["COV", "a", 2, None], ["COV", "b", 0.5, 3]]
    frame = pd.DataFrame(rows, columns=["ROWTYPE_", "VARNAME_", "a", "b"])
    pyreadstat.write_sav(frame, tmp_path / "m.sav")
    moments = read_data(tmp_path / "m.sav")
    assert (moments.n, moments.cov.to_numpy().tolist()) == (80, [[2, 0.5], [0.5, 3]])


@pytest.mark.parametrize("suffix", ["sav", "dta", "xlsx"])
@pytest.mark.parametrize("share", [0.01, 0.5, 0.9995])
def test_a_file_cut_short_is_refused_by_name(tmp_path, workbook, suffix, share):
    frame = pd.DataFrame(np.arange(3000.0).reshape(-1, 3), columns=list("abc"))
    pyreadstat.write_sav(frame, tmp_path / "book.sav")
    pyreadstat.write_dta(frame, tmp_path / "book.dta")
    whole = workbook(Data=ROWS).with_suffix(f".{suffix}").read_bytes()
    (tmp_path / f"cut.{suffix}").write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(DataError, match=f"cut.{suffix}: .*cut short"):
        read_data(tmp_path / f"cut.{suffix}")
