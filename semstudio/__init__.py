"""SEM Studio: structural equation models, drawn or written, and fitted fast.

The public names load on first use, so that importing the package costs nothing and needs no Qt.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from semstudio.analysis.compare import compare as compare
    from semstudio.analysis.fit import fit as fit
    from semstudio.analysis.result import Result as Result
    from semstudio.data.moments import Moments as Moments
    from semstudio.data.read import read_data as read_data
    from semstudio.data.read import read_dataset as read_dataset
    from semstudio.data.steps import with_step as with_step
    from semstudio.data.steps import with_steps as with_steps
    from semstudio.errors import DataError as DataError
    from semstudio.errors import FileError as FileError
    from semstudio.errors import ModelError as ModelError
    from semstudio.errors import SemError as SemError
    from semstudio.project.file import open_project as open_project
    from semstudio.project.file import save_project as save_project
    from semstudio.project.samples import open_sample as open_sample

__version__ = "0.1.0"

_HOMES = {
    "fit": "analysis.fit",
    "compare": "analysis.compare",
    "Result": "analysis.result",
    "Moments": "data.moments",
    "read_data": "data.read",
    "read_dataset": "data.read",
    "with_step": "data.steps",
    "with_steps": "data.steps",
    "open_project": "project.file",
    "save_project": "project.file",
    "open_sample": "project.samples",
    "SemError": "errors",
    "ModelError": "errors",
    "DataError": "errors",
    "FileError": "errors",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'semstudio' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"semstudio.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted(_HOMES)
