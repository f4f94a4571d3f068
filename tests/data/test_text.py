"""Tables of cases in text files."""

import numpy as np
import pandas as pd
import pytest

from semstudio.data import limits
from semstudio.data.dataset import ReadOptions
from semstudio.data.read import read_data, read_dataset
from semstudio.errors import DataError

NAMES = "a,b,c,d\n"
CASES = "1,2.5,3,4\n2,3.25,,1\n5,1.5,2,2\n4,0.375,1,3\n3,2,2,5\n"
PLAIN = NAMES + CASES
VALUES = [[1, 2.5, 3, 4], [2, 3.25, np.nan, 1], [5, 1.5, 2, 2], [4, 0.375, 1, 3], [3, 2, 2, 5]]
DOTTED = PLAIN.replace(",,", ",.,")
EUROPEAN = PLAIN.replace(",", ";").replace(".", ",")
QUALTRICS = 'A?,B?,C?,"D, then?"\n' + ",".join(['"{""ImportId"":""QID""}"'] * 4) + "\n"

FORMS = {
    "plain": PLAIN,
    "byte order mark": "\ufeff" + PLAIN,
    "windows": PLAIN.replace("\n", "\r\n"),
    "old mac": PLAIN.replace("\n", "\r"),
    "no last line end": PLAIN.strip(),
    "tabs": PLAIN.replace(",", "\t"),
    "decimal comma": EUROPEAN,
    "decimal comma and tabs": EUROPEAN.replace(";", "\t"),
    "decimal comma and a dot for missing": EUROPEAN.replace(";;", ";.;"),
    "decimal comma and a title": "Survey, wave 1\n" + EUROPEAN,
    "quoted decimal comma": PLAIN.replace("2.5", '"2,5"').replace("0.375", '"0,375"'),
    "lined up": "".join(f"  {line.replace(',', '   ')} \n" for line in DOTTED.splitlines()),
    "lined up with a title": "Our four fine tests\n" + DOTTED.replace(",", "  "),
    "blanks after commas": PLAIN.replace(",", ", "),
    "title": "Survey, spring\n" + PLAIN,
    "padded title": "Survey,,,\n,,,\n" + PLAIN,
    "facts above": "Wave,2\nYear,2024\n\n" + PLAIN,
    "wide fact above": "Waves,1,2,3\n\n" + PLAIN,
    "headings above": "Self,Self,Other,Other\n" + PLAIN,
    "units below": NAMES + "kg,cm,-,s\n" + CASES,
    "qualtrics": NAMES + QUALTRICS + CASES,
    "title and qualtrics": "Export,,,\n" + NAMES + QUALTRICS + CASES,
    "empty rows": PLAIN.replace("\n5", "\n,,,\n\n  \n5") + ",,,\n\n",
    "empty columns": "".join(f",{line},,\n" for line in PLAIN.splitlines()),
    "cases end in a comma": NAMES + CASES.replace("\n", ",\n"),
    "names end in a comma": "a,b,c,d,\n" + CASES,
    "total": PLAIN + "Total,9.625,8,15\n",
    "note": PLAIN + "\nSource: our survey\n",
    "full-width digits": PLAIN.replace("3.25", "３．２５"),
    **{f"missing as {w}": PLAIN.replace(",,", f",{w},") for w in ("NA", " ", "#NULL!", "-", ".a")},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(text_file, form):
    expected = pd.DataFrame(VALUES, columns=list("abcd"), dtype=float)
    pd.testing.assert_frame_equal(read_data(text_file(FORMS[form])), expected)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-16", ["만족", "满意度", "Größe", "d"]),
        ("cp949", ["직무만족", "조직몰입", "이직의도", "스트레스"]),
        ("cp1252", ["Größe", "Ängstlichkeit", "Prüfung", "qualité"]),
    ],
)
def test_encodings(text_file, encoding, names):
    path = text_file(",".join(names) + "\n" + CASES * 12, "설문 (1).csv", encoding)
    assert list(read_data(path).columns) == names


def test_a_named_encoding_is_obeyed(text_file):
    path = text_file("я,b,c,d\n" + CASES, encoding="cp1251")
    assert read_data(path, encoding="cp1251").columns[0] == "я"
    with pytest.raises(DataError, match="not written in utf-8"):
        read_data(path, encoding="utf-8")


def test_skipped_rows_are_noted_and_questions_become_labels(text_file):
    dataset = read_dataset(text_file(FORMS["title and qualtrics"]))
    assert dataset.info("d").label == "D, then?"
    assert [(note.code, note.message[-11:]) for note in dataset.notes] == [
        ("skipped_rows", "1, 3 and 4.")
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (CASES, ["V1", "V2", "V3", "V4"]),
        ("My data\n" + CASES, ["V1", "V2", "V3", "V4"]),
        ("q,q,,q_2\n" + CASES, ["q", "q_3", "V3", "q_2"]),
        (' x y ,NA,"a,b",1st\n' + CASES, ["x y", "NA", "a,b", "1st"]),
        ("id,2019,2020,2022\n" + CASES, ["id", "2019", "2020", "2022"]),
        ("id,2019,x,2019\n" + CASES, ["id", "2019", "x", "2019_2"]),
        ("1,2,3\n" + "2,2,1\n" * 4, ["V1", "V2", "V3"]),
        ("0,1,2,3\n" + CASES, ["0", "1", "2", "3"]),
        ("b,c,d\n" + CASES, ["V1", "b", "c", "d"]),
        ("x\n1\n2\n3\n2\n1\n", ["x"]),
        ("Title\nx\n1\n2\n3\n2\n1\n", ["x"]),
        ("NA,PA\n" + "1,2\n" * 5, ["NA", "PA"]),
        (",x\n0,5\n1,3\n2,1\n3,3\n4,4\n", ["V1", "x"]),
        ("a,b\n" + "yes,no\n" * 5, ["a", "b"]),
        ("p1,2,3\np2,3,1\np3,1,1\np4,2,5\np5,4,4\n", ["V1", "V2", "V3"]),
    ],
)
def test_names(text_file, text, names):
    table = read_data(text_file(text))
    assert (list(table.columns), len(table)) == (names, 5)


@pytest.mark.parametrize("first", ["NA,NA,NA,NA", "7,,,", "1,x,2,3"])
def test_an_odd_first_or_last_case_is_still_a_case(text_file, first):
    assert len(read_data(text_file(f"{NAMES}{first}\n{CASES}"))) == 6
    assert len(read_data(text_file(f"{PLAIN}{first}\n"))) == 6


@pytest.mark.parametrize("cell", ["2..5", "inf", '"1,250"'])
def test_a_doubtful_cell_keeps_its_column_as_text(text_file, cell):
    dataset = read_dataset(text_file(PLAIN.replace("1.5", cell)))
    assert dataset.table["b"].tolist()[:3] == ["2.5", "3.25", cell.strip('"')]
    (note,) = dataset.notes
    assert (note.code, note.variables) == ("text_in_numbers", ("b",))
    assert "row 4" in note.message


def test_two_spellings_of_a_group_are_kept_and_pointed_out(text_file):
    dataset = read_dataset(text_file("sex,x\nMale,1\nFemale,2\nmale,3\n"))
    assert dataset.table["sex"].nunique() == 3
    assert [(note.code, note.variables) for note in dataset.notes] == [("spellings", ("sex",))]


def test_long_identifiers_keep_their_digits(text_file):
    table = read_data(text_file("id,x\n9007199254740993,1\n9007199254740995,2\n"))
    assert table["id"].tolist() == ["9007199254740993", "9007199254740995"]


def test_an_undeclared_code_is_kept_and_pointed_out_until_declared(text_file):
    path = text_file(PLAIN + "99,refused,1,-3\n")
    dataset = read_dataset(path)
    assert dataset.table["a"].max() == 99
    assert {n.variables for n in dataset.notes if n.code == "undeclared_missing"} == {
        ("a",),
        ("d",),
    }
    declared = read_dataset(path, ReadOptions(missing=(99, "-3", "refused")))
    assert declared.table.iloc[-1].isna().tolist() == [True, True, False, True]
    assert not declared.notes


@pytest.mark.parametrize("before", [0, 2, 40])
@pytest.mark.parametrize("row", ["1,2,3,4,5", "1,2,3", "1,2,3,4,"])
def test_a_row_of_another_length_is_refused_by_line(text_file, before, row):
    with pytest.raises(DataError, match=rf"data\.csv: Line {2 + 5 * before} has"):
        read_data(text_file(NAMES + CASES * before + row + "\n" + CASES))


def test_lines_are_counted_through_quoted_line_breaks(text_file):
    with pytest.raises(DataError, match="Line 5 has"):
        read_data(text_file('a,b,c\n1,2,"x\ny"\n2,3,z\n1,2,3,4\n4,4,w\n3,3,w\n'))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("empty.csv", ""),
        ("blank.csv", " \n\n"),
        ("names.csv", NAMES),
        ("cut.csv", PLAIN + "1,2"),
        ("quote.csv", PLAIN + '1,2,3,"x'),
        ("letter.txt", "Dear all,\nhere are the data.\nYours\n"),
        ("page.xls", "<html><table><tr><td>1</td></tr></table></html>"),
        ("records.csv", '[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]'),
        ("binary.dat", "".join(map(chr, range(256))) * 9),
        *((f"text.{suffix}", PLAIN) for suffix in ("xlsx", "sav", "dta", "sas7bdat")),
    ],
    ids=lambda value: value if len(value) < 15 and "." in value else "",
)
def test_what_cannot_be_read_is_refused_by_name(text_file, name, text):
    with pytest.raises(DataError, match=name):
        read_data(text_file(text, name))


def test_an_absent_file_and_a_folder(tmp_path):
    with pytest.raises(DataError, match=r"gone\.csv: There is no such file"):
        read_data(str(tmp_path / "gone.csv"))
    with pytest.raises(DataError, match="folder"):
        read_data(tmp_path)


@pytest.mark.parametrize(
    "keywords",
    [
        *({"n": n} for n in (1, 2.5, "5", True, 300)),
        *({"sheet": sheet} for sheet in (0, "Data")),
        *({"encoding": encoding} for encoding in ("klingon", "hex", 8)),
        *({"missing": missing} for missing in ({"a": 9}, [None])),
    ],
    ids=str,
)
def test_a_wrong_keyword_is_refused(text_file, keywords):
    with pytest.raises(DataError) as caught:
        read_data(text_file(PLAIN), **keywords)
    assert caught.value.code in {"bad_option", "bad_n"}


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_limits(text_file, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(DataError) as caught:
        read_data(text_file(PLAIN))
    assert caught.value.code == "too_large"
