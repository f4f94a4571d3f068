"""The View menu."""

from semstudio.diagram.view import Numbers
from semstudio.errors.language import tr
from semstudio.ui.commands.action import Action, Menu


def _numbers(numbers: Numbers, text: str, key: str) -> Action:
    return Action(
        numbers,
        text,
        lambda w: w.document.show_numbers(numbers),
        (key,),
        checked=lambda w: w.document.project.view.numbers == numbers,
    )


def view_menu() -> Menu:
    return Menu(
        tr("&View"),
        [
            _numbers("labels", tr("Labels"), "1"),
            _numbers("estimates", tr("Estimates"), "2"),
            _numbers("standardized", tr("Standardized"), "3"),
            None,
            Action(
                "zoom_in", tr("Zoom in"), lambda w: w.canvas.zoom(1.25), ("Ctrl++", "Ctrl+=", "F7")
            ),
            Action("zoom_out", tr("Zoom out"), lambda w: w.canvas.zoom(0.8), ("Ctrl+-", "F8")),
            Action(
                "zoom_fit", tr("Fit in window"), lambda w: w.canvas.fit_in_view(), ("Ctrl+0", "F9")
            ),
            Action(
                "zoom_actual",
                tr("Actual size"),
                lambda w: w.canvas.zoom(1 / w.canvas.viewport.zoom),
                ("Ctrl+1",),
            ),
        ],
    )
