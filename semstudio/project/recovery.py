"""Keeps unsaved work in a folder, from which it can be recovered after a crash.

The data are written once. After that, only a small JSON file is swapped in.
"""

import uuid
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct

from semstudio.project import format
from semstudio.project.file import SUFFIX, open_project, save_project
from semstudio.project.project import Project
from semstudio.project.swap import replacing

STATE = "work.json"


class State(Struct):
    """`path` is the project's own file, if it has one. `data` names a file in the folder."""

    title: str
    path: str
    data: str
    contents: Raw


class Recovered(NamedTuple):
    project: Project
    title: str
    path: Path | None


class Keeper:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._data: object = None
        self._data_file = ""

    def keep(self, project: Project, title: str, path: Path | None) -> None:
        """At every moment the folder holds a whole state: the last one, or this one."""
        data = project.data, project.second_sample
        if data != self._data:
            name = f"{uuid.uuid4().hex}{SUFFIX}" if any(data) else ""
            if name:
                save_project(Project(data=data[0], second_sample=data[1]), self.folder / name)
            self._data, self._data_file = data, name
        contents = Raw(format.encode(project))
        with replacing(self.folder / STATE) as file:
            file.write(
                msgspec.json.encode(State(title, str(path or ""), self._data_file, contents))
            )
        self._remove_data(but=self._data_file)

    def forget(self) -> None:
        (self.folder / STATE).unlink(missing_ok=True)
        self._data, self._data_file = None, ""
        self._remove_data()

    def _remove_data(self, but: str = "") -> None:
        for file in self.folder.glob(f"*{SUFFIX}*"):
            if file.name != but:
                file.unlink()


def read_state(folder: Path) -> State:
    try:
        return msgspec.json.decode((folder / STATE).read_bytes(), type=State)
    except (OSError, ValueError) as error:
        raise format.damaged(str(folder / STATE), error) from None


def recover(folder: Path) -> Recovered:
    state = read_state(folder)
    contents = format.decode(bytes(state.contents), STATE)
    kept = open_project(folder / state.data) if state.data else Project()
    return Recovered(
        contents.project(kept.data, kept.second_sample),
        state.title,
        Path(state.path) if state.path else None,
    )
