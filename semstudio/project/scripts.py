"""Reads a file of lavaan syntax, or an R script with a model in it, and draws it."""

from pathlib import Path

from semstudio.analysis.fit import parameter_table
from semstudio.analysis.options import Options
from semstudio.analysis.source import Source
from semstudio.data.dataset import Dataset
from semstudio.diagram.convert import from_table
from semstudio.diagram.layout.tidy import tidy
from semstudio.errors import FileError
from semstudio.errors.language import tr
from semstudio.model.script import Script, read_script
from semstudio.project.project import Model

MAX_BYTES = 5 << 20


def open_script(path: Path) -> Script:
    try:
        if path.stat().st_size <= MAX_BYTES:
            return read_script(path.read_text(encoding="utf-8-sig"))
        reason = tr("it is too large for a model")
    except OSError as error:
        reason = error.strerror or str(error)
    except UnicodeError:
        reason = tr("it is not UTF-8 text. Save it again with the encoding UTF-8")
    message = tr("{name} could not be opened: {reason}.").format(name=path.name, reason=reason)
    raise FileError(message, "open_failed")


def drawn_model(name: str, syntax: str, data: Dataset | None, options: Options) -> Model:
    """Return the syntax as a tidy diagram. What the options add to the model is drawn in it."""
    table = parameter_table(syntax, Source(data, options.group) if data else None, options)
    drawn = options.updated({"std_lv": False, "group_equal": (), "group_partial": ()})
    return Model(name, tidy(from_table(table)), drawn, syntax)
