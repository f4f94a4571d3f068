"""The JSON of a project file, and the checks that a file must pass. See `docs/file-format.md`."""

import msgspec
from msgspec import Struct

from semstudio import __version__
from semstudio.data.dataset import ColumnInfo, ReadOptions
from semstudio.diagram.drawing import Diagram
from semstudio.diagram.view import View
from semstudio.errors import FileError, Notice, SemError
from semstudio.errors.language import tr
from semstudio.project.project import Model

VERSION = 1


class Column(Struct):
    name: str
    is_text: bool = False
    info: ColumnInfo = ColumnInfo()


class Matrix(Struct):
    cov: list[list[float]]
    means: list[float] | None = None


class Data(Struct):
    """Cases are stored beside the JSON. A matrix is stored in it."""

    n: int
    columns: list[Column]
    matrix: Matrix | None = None
    source: str = ""
    options: ReadOptions = ReadOptions()
    notes: tuple[Notice, ...] = ()


class Header(Struct):
    format: int
    written_by: str = ""


class Contents(Header):
    models: tuple[Model, ...] = ()
    active: int = 0
    view: View = View()
    credit: str = ""
    data: Data | None = None


def encode(**fields: object) -> bytes:
    contents = Contents(VERSION, f"SEM Studio {__version__}", **fields)  # type: ignore[arg-type]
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


def check_diagram(diagram: Diagram) -> None:
    """Raise ValueError unless the diagram is one that edits could have made."""
    variables = diagram.variable
    pairs = {(p.source, p.target) for p in diagram.paths}
    sound = (
        len(diagram.items) == len(diagram.variables) + len(diagram.paths) + len(diagram.covariances)
        and len(diagram.named) == len(variables)
        and all(v.name and max(abs(v.x), abs(v.y)) < 1e7 for v in diagram.variables)
        and all(len(link.ends) == 2 and link.ends <= variables.keys() for link in diagram.links)
        and all(variables[p.source].latent for p in diagram.paths if p.kind == "loading")
        and len(pairs) == len(diagram.paths)
        and len({link.ends for link in diagram.covariances}) == len(diagram.covariances)
    )
    if not sound:
        raise ValueError(tr("its arrows and variables do not match"))
