"""The sample projects. Each is a project's JSON with its data beside it as CSV."""

from dataclasses import replace
from importlib import resources
from pathlib import Path

from semstudio.analysis.options import require_choice
from semstudio.project import format
from semstudio.project.project import Project

SAMPLES = ("holzinger_swineford", "political_democracy")


def _path(name: str, suffix: str) -> Path:
    require_choice("sample", name, SAMPLES)
    return Path(str(resources.files("semstudio_resources"))) / "samples" / f"{name}{suffix}"


def sample_contents(name: str) -> format.Contents:
    """Return a sample without reading its data, which is quick."""
    return format.decode(_path(name, ".json").read_bytes(), name)


def open_sample(name: str) -> Project:
    """Return "holzinger_swineford" or "political_democracy", with its data."""
    from semstudio.data.read import read_dataset  # pandas loads after the start page shows

    contents = sample_contents(name)
    labels = {column.name: column.info for column in contents.data.columns} if contents.data else {}
    data = replace(read_dataset(_path(name, ".csv")), columns=labels, source=None)
    return contents.project(data)
