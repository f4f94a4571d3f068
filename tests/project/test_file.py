import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import semstudio
from semstudio import FileError, open_project, open_sample, save_project
from semstudio.data.dataset import ColumnInfo, Dataset


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "연구 1.semproj"
    save_project(open_sample("political_democracy"), path)
    return path


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    contents = json.loads(members["project.json"])
    change(contents)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"project.json": json.dumps(contents)}).items():
            archive.writestr(name, content)


def test_a_project_opens_whole_and_fits_as_in_bollen(saved):
    project, sample = open_project(saved), open_sample("political_democracy")
    assert replace(project, data=None) == replace(sample, data=None)
    assert project.fit().fit_measures["chisq"] == pytest.approx(38.125, abs=1e-3)


def test_cases_keep_every_digit_gap_and_label(tmp_path):
    frame = pd.DataFrame({"글": ["NA", None, '=1\n"'], "x": [0.1 + 0.2, np.nan, -1e-300]})
    info = {"x": ColumnInfo("Label", ((1.0, "one"),), "99", "ordinal")}
    data = Dataset(frame, info, tmp_path / "data" / "survey.sav")
    save_project(replace(open_sample("political_democracy"), data=data), tmp_path / "p.semproj")
    again = open_project(tmp_path / "p.semproj").data
    pd.testing.assert_frame_equal(again.table, frame, check_exact=True)
    assert (again.info("x"), again.source) == (info["x"], data.source)
    assert tmp_path.name.encode() not in zipfile.ZipFile(tmp_path / "p.semproj").read(
        "project.json"
    )


def test_a_matrix_is_kept(tmp_path, hs):
    matrix = semstudio.Moments(hs.filter(like="x").cov(), 301, hs.filter(like="x").mean())
    save_project(replace(open_sample("holzinger_swineford"), data=Dataset(matrix)), tmp_path / "p")
    assert open_project(tmp_path / "p").fit().fit_measures["chisq"] == pytest.approx(
        85.306, abs=1e-3
    )


def test_a_copy_without_data_has_none(tmp_path):
    save_project(open_sample("political_democracy"), tmp_path / "p", with_data=False)
    assert zipfile.ZipFile(tmp_path / "p").namelist() == ["project.json"]
    assert open_project(tmp_path / "p").data is None


def test_a_failed_save_leaves_the_old_file_whole(saved, monkeypatch):
    before = saved.read_bytes()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FileError, match="No space left"):
        save_project(open_sample("holzinger_swineford"), saved)
    assert [path.read_bytes() for path in saved.parent.iterdir()] == [before]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-200]), "damaged"),
        (lambda path: path.write_text("a,b\n1,2"), "not a SEM Studio project"),
        (lambda path: path.unlink(), "could not be opened"),
        (lambda path: rewrite(path, lambda c: c.update(format=99, models=3)), "newer version"),
        (lambda path: rewrite(path, lambda c: c["data"].update(n=74)), "damaged"),
        (
            lambda path: rewrite(path, lambda c: c["models"][0]["diagram"]["variables"].pop()),
            "do not match",
        ),
    ],
)
def test_a_bad_file_is_refused_by_name(saved, spoil, words):
    spoil(saved)
    with pytest.raises(FileError, match=f"{saved.name}.*{words}"):
        open_project(saved)


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        (
            "import semstudio; semstudio.open_sample('political_democracy').fit().parameters",
            "PySide6",
        ),
        ("import semstudio.ui.app", "numpy"),
    ],
)
def test_only_what_is_needed_is_imported(code, absent):
    subprocess.run(
        [sys.executable, "-c", f"{code}; import sys; assert '{absent}' not in sys.modules"],
        check=True,
    )
