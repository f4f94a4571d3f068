"""The choices of the import preview, progress and Cancel."""

from contextvars import copy_context
from threading import Event

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import semstudio
from semstudio import DataError, read_data
from semstudio.data.dataset import ReadOptions
from semstudio.data.preview import preview
from semstudio.errors.cancel import PROGRESS, STOP, Cancelled


def test_the_delimiter_and_the_row_of_names_can_be_given(text_file):
    path = text_file("first|second\nx|y\n1|2\n3|4\n5|7\n")
    assert read_data(path, delimiter="|", header=2).to_dict("list") == {
        "x": [1, 3, 5],
        "y": [2, 4, 7],
    }
    assert list(read_data(path, delimiter="|", header=0)) == ["V1", "V2"]
    assert list(read_data(path, delimiter="|", header=3)) == ["1", "2"]


def test_a_row_of_names_rules_out_a_matrix(text_file):
    path = text_file("a,b,c\n1,.5,.3\n.5,1,.2\n.3,.2,1\n")
    assert preview(path, ReadOptions()).problem.code == "needs_n"
    assert read_data(path, header=1).shape == (3, 3)
    assert list(read_data(path, n=50, names=["p", "q", "r"]).columns) == ["p", "q", "r"]


@pytest.mark.parametrize(
    "options", [{"header": 9}, {"header": -1}, {"delimiter": "ab"}, {"names": ["p", "q"]}]
)
def test_options_that_do_not_fit_are_refused(text_file, options):
    with pytest.raises(DataError) as refusal:
        read_data(text_file("a,b\n1,2\n3,4\n5,7\n"), **options)
    assert refusal.value.code == "bad_option"


@pytest.mark.parametrize("gap", ["\t", " ", "\u00a0 "])
def test_a_pasted_table(gap):
    lines = [
        ["Variable", "M", "SD", "1", "2", "3"],
        ["1. Job stress", "3.10", "2.00", "—"],
        ["2. Sleep", "6.50", "1.50", "−.40**", "—"],
        ["3. Mood", "4.00", "1.00", "−.25*", ".30**", "—"],
    ]
    text = "\r\n".join(gap.join(line) for line in lines)
    matrix = preview(text + "\nNote. N = 210.", ReadOptions()).data.table
    assert (matrix.n, matrix.means.tolist()) == (210, [3.1, 6.5, 4])
    assert matrix.cov["Job stress"].tolist() == pytest.approx([4, -1.2, -0.5])


@pytest.mark.parametrize("odd", ["7,1,2", "x7,1,", '"a\n1,2,3\nb",1,2', "7,true,2", "", "7,1,2,3"])
def test_pieces_read_as_the_whole_does(text_file, monkeypatch, odd):
    def outcome(path):
        try:
            return read_data(path).to_csv()
        except DataError as error:
            return error.message

    for place in range(20, 26):
        rows = [f"00{n},{n % 5},{n / 4}" for n in range(30)]
        path = text_file("\n".join(["id,x,y", *rows[:place], odd, *rows[place:]]))
        whole = outcome(path)
        with monkeypatch.context() as patch:
            patch.setattr("semstudio.data.pieces.PIECE", 25)
            assert outcome(path) == whole


@pytest.mark.parametrize("suffix", [".csv", ".sav"])
def test_progress_rises_and_cancel_stops_the_parser(tmp_path, suffix):
    path = tmp_path / f"large{suffix}"
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40_000, 6)), columns=list("abcdef"))
    frame.to_csv(path, index=False) if suffix == ".csv" else pyreadstat.write_sav(frame, path)
    seen, stop = [], Event()

    def read():
        STOP.set(stop)
        PROGRESS.set(lambda done: (seen.append(done), done > 0.4 and stop.set()))
        read_data(path)

    with pytest.raises(Cancelled):
        copy_context().run(read)
    assert len(set(seen)) > 3
    assert 0.4 < max(seen) < 0.6


def test_a_range_among_the_missing_codes_hides_its_numbers(tmp_path):
    (tmp_path / "a.csv").write_text("a,b\n-9,1\n2,-1\n3,4\n")
    data = semstudio.read_data(tmp_path / "a.csv", missing=["-9~-1"])
    assert data.isna().sum().tolist() == [1, 1]
