"""The Data menu, and the one way in which the window adds and removes steps."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from semstudio.data.dataset import Dataset, Kind
from semstudio.data.steps import SetKind, Step, with_steps
from semstudio.errors import SemError, listing
from semstudio.errors.cancel import Cancelled
from semstudio.errors.language import tr
from semstudio.ui.commands.action import Action, Menu
from semstudio.ui.jobs import wait_for

if TYPE_CHECKING:
    from semstudio.ui.window import Window

TRANSFORMS = "reverse_score merge dummies | centre square | scale_mean parcels"
ON_DATA = f"mark_ordinal mark_continuous | missing_codes | {TRANSFORMS}"


def cases_text(data: Dataset) -> str:
    text = tr("{count:,} cases") if data.n == data.n_read else tr("{count:,} of {read:,} cases")
    return text.format(count=data.n, read=data.n_read)


def add_steps(window: Window, *steps: Step) -> None:
    """Make the steps one edit, and say what came of it. A step that is refused says why."""
    from semstudio.data.wording import describe_step  # pandas loads after the window shows.

    if (data := window.document.project.data) is None:
        return
    try:
        made = wait_for(window, tr("Computing…"), partial(with_steps, data, steps))
    except SemError as error:
        window.document.say(error.message)
    except Cancelled:
        pass
    else:
        wordings = [describe_step(step) for step in steps]
        told = "; ".join(f"{title} ({detail})" for title, detail in wordings[:4])
        commit_data(window, wordings[0].title, made, outcome(data, made) or told + ".")


def commit_data(window: Window, title: str, data: Dataset, message: str) -> None:
    document = window.document
    document.commit(title, replace(document.project, data=data))
    document.said.emit(message or title + ".", True)


def outcome(before: Dataset, after: Dataset) -> str:
    if after.n != before.n:
        return tr("{cases} are left.").format(cases=cases_text(after))
    known = set(before.names)
    new = [name for name in after.names if name not in known]
    return tr("New: {names}.").format(names=listing(new)) if new else ""


def remove_step(window: Window, position: int) -> None:
    from semstudio.data.history import without_step
    from semstudio.data.wording import describe_step

    if (data := window.document.project.data) is None:
        return
    try:
        made, lost = wait_for(window, tr("Computing…"), partial(without_step, data, position))
    except Cancelled:
        return
    title = describe_step(data.steps[position]).title
    told = [tr("“{step}” was removed.").format(step=title), *(note.message for note in lost[:3])]
    commit_data(window, tr("Remove step"), made, " ".join(told))


def _drawn_columns(window: Window) -> list[str]:
    """Return the selected boxes. A selected factor stands for its indicators, and theirs."""
    diagram, seen = window.document.diagram, set(window.document.selection)
    waiting = list(seen)
    while waiting:
        below = {path.target for path in diagram.loadings.get(waiting.pop(), ())} - seen
        seen |= below
        waiting += below
    return [v.name for v in diagram.variables if v.id in seen and not v.latent]


def chosen_columns(window: Window) -> list[str]:
    """Return the selected boxes or columns, whichever were selected last, in the data's order."""
    if window.at_data:
        return list(window.data_page.state.chosen)
    listed, drawn = window.variables.list.chosen(), _drawn_columns(window)
    wanted = set(listed if listed and window.variables.chosen_last else drawn or listed)
    return [name for name in window.document.columns if name in wanted]


def _has_cases(window: Window) -> bool:
    data = window.document.project.data
    return data is not None and not data.is_matrix


def _has_source(window: Window) -> bool:
    data = window.document.project.data
    return data is not None and data.source is not None


def _unmarked(window: Window, kind: Kind) -> tuple[str, ...]:
    data = window.document.project.data
    if data is None or data.is_matrix:
        return ()
    return tuple(n for n in chosen_columns(window) if data.info(n).kind != kind)


def _mark(window: Window, kind: Kind) -> None:
    if not chosen_columns(window):
        raise SemError(tr("Select boxes, a factor or columns first."))
    if names := _unmarked(window, kind):
        add_steps(window, SetKind(names, kind))


def _declare_likely(window: Window) -> None:
    from semstudio.data.missing import likely_declarations

    if (data := window.document.project.data) is not None:
        job = partial(likely_declarations, data, chosen_columns(window) or data.names)
        if not (steps := wait_for(window, tr("Computing…"), job)):
            raise SemError(tr("No value in these columns looks like a code for missing."))
        add_steps(window, *steps)


def _ask(window: Window, name: str) -> None:
    from semstudio.ui.dialogs.steps import DIALOGS

    if (data := window.document.project.data) is not None:
        dialog = DIALOGS[name](window, data, chosen_columns(window))
        if dialog.ask() and dialog.made:
            commit_data(window, dialog.windowTitle(), dialog.made, outcome(data, dialog.made))


def _step(name: str, text: str, key: str, icon: str = "") -> Action:
    return Action(name, text, partial(_ask, name=name), (key,), icon, _has_cases)


def _toggle_page(window: Window) -> None:
    if window.document.project.data is None:
        window.files.choose_data()
    else:
        window.show_data(not window.at_data)


def data_menu() -> Menu:
    return Menu(
        tr("Da&ta"),
        [
            Action(
                "data_view",
                tr("Data view"),
                _toggle_page,
                ("D, V",),
                "data",
                checked=lambda w: w.at_data,
                about=tr("Look at the data, screen them and prepare them."),
            ),
            None,
            Action(
                "paste_matrix",
                tr("Paste a matrix from a paper…"),
                lambda w: w.files.paste_matrix(),
                ("D, X",),
            ),
            Action(
                "reload",
                tr("Reload the file"),
                lambda w: w.files.reload(),
                ("D, L",),
                "reload",
                _has_source,
                about=tr("Read the file again. The models and the steps are kept."),
            ),
            Action(
                "import_settings",
                tr("Change how the file is read…"),
                lambda w: w.files.reload(ask=True),
                ("D, I",),
                enabled=_has_source,
            ),
            None,
            Action(
                "mark_ordinal",
                tr("Treat as ordinal"),
                partial(_mark, kind="ordinal"),
                ("D, O",),
                enabled=_has_cases,
                about=tr("For answers in a few ordered categories, such as yes or no, or 1 to 5."),
            ),
            Action(
                "mark_continuous",
                tr("Treat as continuous"),
                partial(_mark, kind="continuous"),
                ("D, C",),
                enabled=_has_cases,
            ),
            None,
            _step("missing_codes", tr("Missing codes…"), "D, M", "gap"),
            Action(
                "declare_missing",
                tr("Declare codes such as 99 missing"),
                _declare_likely,
                ("D, 9",),
                enabled=_has_cases,
            ),
            _step("filter_cases", tr("Filter cases…"), "D, F", "filter"),
            None,
            _step("reverse_score", tr("Reverse-score…"), "D, R"),
            _step("merge", tr("Merge categories…"), "D, G"),
            _step("dummies", tr("Dummy-code…"), "D, D"),
            _step("centre", tr("Centre or standardize…"), "D, Z"),
            _step("square", tr("Square…"), "D, Q"),
            _step("scale_mean", tr("Scale mean…"), "D, S"),
            _step("parcels", tr("Parcels…"), "D, P"),
        ],
    )


def applies(window: Window, name: str) -> bool:
    """A context menu offers a type only if it would change something."""
    kinds: dict[str, Kind] = {"mark_ordinal": "ordinal", "mark_continuous": "continuous"}
    return name not in kinds or bool(_unmarked(window, kinds[name]))
