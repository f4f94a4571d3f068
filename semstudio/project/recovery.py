"""Keeps unsaved work in a folder, from which it can be recovered after a crash.

The data as read are written once, and so are added scores. After that, only a small JSON file is
swapped in, which has the steps.
"""

import uuid
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct

from semstudio.data.dataset import Dataset
from semstudio.data.steps import Step
from semstudio.errors import DataError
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
    steps: tuple[tuple[Step, ...], tuple[Step, ...]] = ((), ())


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
        samples = project.data, project.second_sample
        data = tuple(sample and sample.as_read for sample in samples)
        if data != self._data:
            name = f"{uuid.uuid4().hex}{SUFFIX}" if any(data) else ""
            if name:
                save_project(Project(data=data[0], second_sample=data[1]), self.folder / name)
            self._data, self._data_file = data, name
        kept = {self._data_file}
        steps = self._keep_steps(samples[0], kept), self._keep_steps(samples[1], kept)
        state = State(title, str(path or ""), self._data_file, Raw(format.encode(project)), steps)
        with replacing(self.folder / STATE) as file:
            file.write(msgspec.json.encode(state))
        self._remove_data(but=kept)

    def _keep_steps(self, data: Dataset | None, kept: set[str]) -> tuple[Step, ...]:
        if data is None:
            return ()
        from semstudio.project import stored_data  # pandas loads only where there are data

        for name, content in stored_data.score_members(data).items():
            kept.add(name)
            if not (self.folder / name).exists():
                with replacing(self.folder / name) as file:
                    file.write(content)
        return stored_data.bare_steps(data)

    def forget(self) -> None:
        (self.folder / STATE).unlink(missing_ok=True)
        self._data, self._data_file = None, ""
        self._remove_data()

    def _remove_data(self, but: Container[str] = ()) -> None:
        for file in (*self.folder.glob(f"*{SUFFIX}*"), *self.folder.glob(f"*{format.SCORES}*")):
            if file.name not in but:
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

    def stepped(data: Dataset | None, steps: tuple[Step, ...]) -> Dataset | None:
        if data is None:
            return None
        from semstudio.project.stored_data import with_stored_steps

        try:
            return with_stored_steps(data, steps, lambda name: (folder / name).read_bytes())
        except (OSError, DataError) as error:
            raise format.damaged(str(folder / STATE), error) from None

    return Recovered(
        contents.project(*map(stepped, (kept.data, kept.second_sample), state.steps)),
        state.title,
        Path(state.path) if state.path else None,
    )
