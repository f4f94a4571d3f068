"""The JSON of a project file, and the checks that a file must pass. See `docs/file-format.md`."""

import msgspec
from msgspec import Struct

from semstudio import __version__
from semstudio.data.dataset import ColumnInfo, Dataset, ReadOptions
from semstudio.data.steps import Step
from semstudio.diagram.soundness import check_diagram
from semstudio.diagram.view import View
from semstudio.errors import FileError, Notice, SemError
from semstudio.errors.language import tr
from semstudio.project.project import Model, Project

VERSION = 1
SCORES = ".scores.f64"


class Column(Struct):
    name: str
    is_text: bool = False
    info: ColumnInfo = ColumnInfo()
    hides_codes: bool = False


class Matrix(Struct):
    cov: list[list[float]]
    means: list[float] | None = None


class Data(Struct):
    """The data as read, and the steps. Cases are stored beside the JSON, and a matrix in it."""

    n: int
    columns: list[Column]
    matrix: Matrix | None = None
    source: str = ""
    options: ReadOptions = ReadOptions()
    notes: tuple[Notice, ...] = ()
    steps: tuple[Step, ...] = ()


class Header(Struct):
    format: int
    written_by: str = ""


class Contents(Header):
    models: tuple[Model, ...] = ()
    active: int = 0
    view: View = View()
    credit: str = ""
    data: Data | None = None
    second_sample: Data | None = None

    def project(self, data: Dataset | None = None, second: Dataset | None = None) -> Project:
        return Project(self.models, self.active, data, self.view, self.credit, second)


def encode(project: Project, data: Data | None = None, second: Data | None = None) -> bytes:
    written_by = f"SEM Studio {__version__}"
    contents = Contents(
        VERSION,
        written_by,
        project.models,
        project.active,
        project.view,
        project.credit,
        data,
        second,
    )
    return msgspec.json.format(msgspec.json.encode(contents), indent=1)


def decode(text: bytes, name: str) -> Contents:
    try:
        header = msgspec.json.decode(text, type=Header)
        if header.format > VERSION:
            message = tr("{name} was saved by a newer version ({version}). Update SEM Studio.")
            raise FileError(message.format(name=name, version=header.written_by), "newer_format")
        contents = msgspec.json.decode(text, type=Contents)
        if not 0 <= contents.active < len(contents.models):
            raise ValueError(tr("its list of models is incomplete"))
        for model in contents.models:
            check_diagram(model.diagram)
            model.options.updated({})
    except FileError:
        raise
    except (ValueError, RecursionError, SemError) as error:
        raise damaged(name, error) from None
    return contents


def damaged(name: str, reason: object) -> FileError:
    message = tr("{name} is not a SEM Studio project, or it is damaged ({reason}).")
    return FileError(message.format(name=name, reason=reason), "damaged_project")
