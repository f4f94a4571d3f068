"""Opens the model and the data that a command names."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from semstudio.analysis.fit import fit_with
from semstudio.analysis.options import Options
from semstudio.analysis.result import Result
from semstudio.data.dataset import ReadOptions
from semstudio.data.history import carried_over
from semstudio.data.read import read_dataset
from semstudio.errors import DataError
from semstudio.errors.language import tr
from semstudio.project.file import SUFFIX, open_project
from semstudio.project.project import Project
from semstudio.project.scripts import drawn_model, open_script


class Inputs:
    def __init__(
        self,
        model: Path,
        data: Path | None,
        n: int | None,
        sheet: str | None,
        encoding: str | None,
        missing_code: list[str] | None,
        delimiter: str | None,
        header: int | None,
        **options: Any,
    ) -> None:
        self._name, self._options = model.stem, options
        self._model: Project | str
        if model.suffix.lower() == SUFFIX:
            self._model = open_project(model)
        else:
            self._model, ignored = open_script(model)
            if ignored:
                click.echo(ignored, err=True)
        reading = ReadOptions(n, sheet, encoding, tuple(missing_code or ()), delimiter, header)
        if data is None and reading != ReadOptions():
            raise click.UsageError(
                tr("The options for reading a file, such as --sheet, need --data.")
            )
        self._data = read_dataset(data, reading) if data else None
        notes = self._data.notes if self._data else ()
        if self._data and isinstance(self._model, Project) and self._model.data:
            self._data, lost = carried_over(self._model.data, self._data)
            notes += lost
        for note in notes:
            click.echo(note.message, err=True)

    def project(self) -> Project:
        if isinstance(self._model, str):
            options = Options().updated(self._options)
            model = drawn_model(self._name, self._model, self._data, options)
            return Project((model,), data=self._data)
        project = replace(self._model, data=self._data or self._model.data)
        return project.with_model(options=project.model.options.updated(self._options))

    def fit(self) -> Result:
        if self._data is None and (isinstance(self._model, str) or self._model.data is None):
            raise DataError(tr("Name a data file with --data."), "no_data")
        if self._data and isinstance(self._model, str):  # with no need for a layout
            return fit_with(self._model, self._data, Options().updated(self._options))
        return self.project().fit()
