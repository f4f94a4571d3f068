"""Opening, saving and exporting, with the questions that they raise."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

from semstudio.data.dataset import SUFFIXES, Dataset, ReadOptions
from semstudio.data.steps import with_steps
from semstudio.errors import Notice, SemError, listing
from semstudio.errors.cancel import Cancelled
from semstudio.errors.language import tr
from semstudio.project.file import SUFFIX, open_project, save_project
from semstudio.project.project import Project
from semstudio.project.recovery import STATE, read_state, recover
from semstudio.project.samples import open_sample
from semstudio.project.swap import replacing
from semstudio.render.export import FORMATS, save_figure
from semstudio.render.figure import Figure
from semstudio.render.overlay import overlay
from semstudio.ui import settings
from semstudio.ui.autosave import abandoned, discard
from semstudio.ui.jobs import wait_for
from semstudio.ui.panels.start import samples

if TYPE_CHECKING:
    from semstudio.ui.dialogs.importing import Reading
    from semstudio.ui.window import Window

SCRIPTS = (".lav", ".r")
T = TypeVar("T")
Button = QMessageBox.StandardButton


def _read(source: Path | str, options: ReadOptions, old: Dataset | None) -> Reading:
    from semstudio.ui.dialogs.importing import read  # pandas loads here, off the window's thread

    return read(source, options, old)


def _data_files() -> str:
    return tr("Data files") + " ({})".format(" ".join(f"*{suffix}" for suffix in SUFFIXES))


class Files:
    def __init__(self, window: Window) -> None:
        self._window, self._document = window, window.document

    def start(self, path: Path | None) -> None:
        self._window.live.update()  # loads the numerical libraries while the user looks around
        if path:
            self.open(path)
        self._offer_recovery()

    def _offer_recovery(self) -> None:
        for folder, lock in abandoned():
            with self._explained():
                question = tr("SEM Studio ended with unsaved work in “{name}”. Recover it?")
                box = self._message(question.format(name=read_state(folder).title), Button.Discard)
                wanted = box.addButton(tr("Recover"), QMessageBox.ButtonRole.AcceptRole)
                box.setEscapeButton(box.addButton(tr("Later"), QMessageBox.ButtonRole.RejectRole))
                box.setDefaultButton(wanted)
                if box.exec() == Button.Discard:
                    discard(folder, lock)
                elif box.clickedButton() is wanted:
                    project, title, path = self._wait(folder / STATE, partial(recover, folder))
                    window = self._window if self._window.at_start else self._window.another()
                    window.autosave.adopt(folder, lock)
                    window.document.load(project, path, title, saved=False)

    def new(self) -> None:
        if self.may_discard():
            self._document.load(Project())

    def choose_project(self) -> None:
        self._choose(tr("Open project"), tr("SEM Studio projects") + f" (*{SUFFIX})")

    def choose_script(self) -> None:
        self._choose(tr("Open lavaan syntax"), tr("Syntax and R scripts") + " (*.lav *.R *.r)")

    def choose_data(self) -> None:
        self._choose(tr("Open data"), _data_files())

    def choose_second_sample(self) -> None:
        self._choose(tr("Open a second sample"), _data_files(), self._open_second_sample)

    def _choose(self, title: str, kinds: str, then: Callable[[Path], None] | None = None) -> None:
        kinds += ";;" + tr("All files") + " (*)"
        name, _ = QFileDialog.getOpenFileName(
            self._window, title, str(settings.last_folder()), kinds
        )
        if name:
            (then or self.open)(Path(name))

    def open(self, path: Path) -> None:
        """Open a project, draw a script's model, or put a data file under the present models."""
        with self._explained():
            if path.suffix.lower() in SCRIPTS:
                from semstudio.project.scripts import open_script
                from semstudio.ui.commands.clipboard import draw_script

                draw_script(self._window, open_script(path), path.stem)
            elif path.suffix.lower() != SUFFIX:
                self._open_data(path)
            elif self.may_discard():
                self._document.load(self._wait(path, partial(open_project, path)), path)
            settings.remember(path)

    def open_sample(self, name: str) -> None:
        if self.may_discard():
            with self._explained():
                project = wait_for(
                    self._window, tr("Opening the sample…"), partial(open_sample, name)
                )
                self._document.load(project, title=samples()[name][0])

    def _wait(self, path: Path, job: Callable[[], T]) -> T:
        return wait_for(self._window, tr("Reading {name}…").format(name=path.name), job)

    def _read_data(
        self, path: Path | None, options: ReadOptions, old: Dataset | None, ask: bool = True
    ) -> tuple[Dataset, tuple[Notice, ...]]:
        """Read a file, or with no path what the user pastes. Also return the steps that were lost.

        The preview is shown if `ask`, or if the file cannot be read without it.
        """
        job = partial(_read, path or "", options, old)
        reading = self._wait(path, job) if path else wait_for(self._window, tr("Loading…"), job)
        if reading.preview.problem and reading.preview.hopeless:
            raise reading.preview.problem
        if reading.data and not (ask or reading.preview.found.unsure_of_sheet):
            return reading.data, reading.lost
        from semstudio.ui.dialogs.importing import ImportDialog

        dialog = ImportDialog(self._window, path, reading, old)
        del reading  # A large file is not held twice while the dialog reads it anew.
        if not dialog.ask() or (data := dialog.reading.data) is None:
            raise Cancelled
        lost, likely = dialog.reading.lost, dialog.reading.likely
        if dialog.declare.isChecked():
            data = wait_for(self._window, tr("Computing…"), partial(with_steps, data, likely))
        return data, lost

    def _open_second_sample(self, path: Path) -> None:
        with self._explained():
            data, _ = self._read_data(path, ReadOptions(), None)
            if (first := self._document.project.data) and first.steps:
                from semstudio.data.history import prepared_like

                data, lost = self._wait(path, partial(prepared_like, first, data))
                # A column that missed a step in place is still there, and means something else.
                drawn = {v.name for v in self._document.diagram.variables}
                if unfit := [note.message for note in lost if drawn.intersection(note.variables)]:
                    raise SemError(" ".join(unfit[:3]))
            if (result := self._window.live.current(self._window)) and result.converged:
                result.cross_validation_index(data)  # refuses data that lack the model's columns
            self._document.commit(
                tr("Open second sample"), replace(self._document.project, second_sample=data)
            )
            self._window.results.open_tab("comparison")

    def paste_matrix(self) -> None:
        with self._explained():
            self._open_data(None)

    def reload(self, ask: bool = False) -> None:
        """Read the source again as it was read before, or with `ask` through the preview."""
        if (data := self._document.project.data) and data.source:
            with self._explained():
                self._open_data(data.source, ask)

    def _open_data(self, path: Path | None, ask: bool = True) -> None:
        document, old = self._document, self._document.project.data
        again = old and path and old.source and old.source.resolve() == path.resolve()
        options = old.options if old and again else ReadOptions()
        data, lost = self._read_data(path, options, old, ask)
        project = replace(document.project, data=data, credit="")
        drawn = (v for model in project.models for v in model.diagram.variables)
        needed = dict.fromkeys(v.name for v in drawn if not v.latent)
        if document.path or document.modified or any(m.diagram.items for m in project.models):
            document.commit(tr("Reload data") if again else tr("Open data"), project)
        else:  # What was pasted or declared is in no file yet.
            title = path.stem if path else ""
            document.load(project, title=title, saved=bool(path) and not data.steps)
        told = [note.message for note in lost[:3]]
        if len(lost) > 3:
            told.append(tr("More steps that no longer apply: {count}.").format(count=len(lost) - 3))
        if absent := [name for name in needed if name not in data.table.columns]:
            told.append(tr("The data have no column for {names}.").format(names=listing(absent)))
        if not ask:
            read = tr("Read again: {n:,} cases and {count:,} columns.")
            told.insert(0, read.format(n=data.n_read, count=len(data.as_read.names)))
            told += [note.message for note in data.notes if old and note not in old.notes][:3]
        if told:
            document.said.emit(" ".join(told), bool(document.past))

    def may_discard(self) -> bool:
        """Offer to save unsaved work. Return False if the user would rather stay."""
        self._window.finish_typing()
        if not self._document.modified:
            return True
        question = tr("Save the changes to “{name}”?").format(name=self._window.project_name)
        answer = self._box(question, Button.Save | Button.Discard | Button.Cancel)
        return answer == Button.Discard or (answer == Button.Save and self.save())

    def save(self) -> bool:
        return self._write(self._document.path) if self._document.path else self.save_as()

    def save_as(self) -> bool:
        title = (
            tr("Save project, with its data inside")
            if self._document.project.data
            else tr("Save project")
        )
        path = self._target(title, self._window.project_name, SUFFIX)
        return path is not None and self._write(path)

    def _write(self, path: Path) -> bool:
        document = self._document
        with self._explained():
            wait_for(self._window, tr("Saving…"), partial(save_project, document.project, path))
            first = path != document.path
            document.mark_saved(path)
            settings.remember(path)
            if first and document.project.data:
                message = tr(
                    "Saved {name}, with the data inside. To share the model alone, use "
                    "File › Save a copy without data."
                )
                document.say(message.format(name=path.name))
            return True
        return False

    def save_without_data(self) -> None:
        name = tr("{name} (no data)").format(name=self._window.project_name)
        if path := self._target(tr("Save a copy without data"), name, SUFFIX):
            with self._explained():
                if self._document.path and path.resolve() == self._document.path.resolve():
                    raise SemError(tr("That is the project itself. Give the copy another name."))
                save_project(self._document.project, path, with_data=False)
                self._document.say(tr("Saved {name}, without the data.").format(name=path.name))

    def export_figure(self) -> None:
        suffixes = [f".{kind}" for kind in FORMATS]
        if path := self._target(tr("Export figure"), self._window.project_name, *suffixes):
            with self._explained():
                save_figure(self.current_figure(), path)
                self._document.say(tr("Saved {name}.").format(name=path.name))

    def export_data(self) -> None:
        from semstudio.data.export import data_bytes

        data, name = (
            self._document.project.data,
            tr("{name} (exported)").format(name=self._window.project_name),
        )
        if data and (path := self._target(tr("Export data"), name, ".sav", ".csv")):
            with self._explained():
                if data.source and path.resolve() == data.source.resolve():
                    raise SemError(tr("That is the data's source. Choose another name."))
                content = wait_for(
                    self._window, tr("Saving…"), partial(data_bytes, data, path.suffix.lower())
                )
                with replacing(path) as file:
                    file.write(content)
                self._document.say(tr("Saved {name}.").format(name=path.name))

    def current_figure(self) -> Figure:
        """Return the figure with no selection or marks. It never has an older model's numbers."""
        project, result = self._document.project, self._window.live.current(self._window)
        return Figure.of(
            project.diagram, project.view, overlay(project.diagram, project.view, result)
        )

    def _target(self, title: str, name: str, *suffixes: str) -> Path | None:
        folder = self._document.path.parent if self._document.path else settings.last_folder()
        dialog = QFileDialog(self._window, title, str(folder))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        filters = {f"{suffix[1:].upper()} (*{suffix})": suffix for suffix in suffixes}
        dialog.setNameFilters(list(filters))
        dialog.setDefaultSuffix(suffixes[0])
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
        dialog.selectFile(name)
        accepted = dialog.exec()
        dialog.deleteLater()
        if not accepted:
            return None
        path = Path(dialog.selectedFiles()[0])
        if path.suffix.lower() in suffixes:
            return path
        # "study v1.2" has a suffix of its own, and "survey.sav" must never be written over.
        path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
        question = tr("{name} already exists. Replace it?").format(name=path.name)
        return (
            None
            if path.exists() and self._box(question, Button.Yes | Button.No) != Button.Yes
            else path
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Cancelled:
            pass
        except SemError as error:
            self._box(error.message, Button.Ok)

    def _message(self, text: str, buttons: Button) -> QMessageBox:
        box = QMessageBox(QMessageBox.Icon.NoIcon, "SEM Studio", text, buttons, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        if buttons & Button.No:
            box.setDefaultButton(Button.No)
        return box

    def _box(self, text: str, buttons: Button) -> int:
        answer = (box := self._message(text, buttons)).exec()
        box.deleteLater()
        return answer
