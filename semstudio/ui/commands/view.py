"""The View menu."""

from __future__ import annotations

from typing import TYPE_CHECKING

from semstudio.diagram.view import Numbers
from semstudio.errors.language import tr
from semstudio.ui import settings, theme
from semstudio.ui.commands.action import Action, Menu
from semstudio.ui.dialogs.appearance import FigureFontDialog

if TYPE_CHECKING:
    from semstudio.ui.window import Window


def _numbers(numbers: Numbers, text: str, key: str) -> Action:
    return Action(
        numbers,
        text,
        lambda w: w.document.look(numbers=numbers),
        (key,),
        checked=lambda w: w.document.project.view.numbers == numbers,
    )


def _set(window: Window, **fields: object) -> None:
    window.document.commit(tr("Change figure"), window.document.project.with_view(**fields))


def _choice(field: str, value: object, text: str, key: str, otherwise: object = None) -> Action:
    """One value of a field of the view. With `otherwise`, choosing it again turns it off."""

    def is_on(window: Window) -> bool:
        return bool(getattr(window.document.project.view, field) == value)

    def run(window: Window) -> None:
        _set(window, **{field: otherwise if is_on(window) and otherwise is not None else value})

    return Action(f"{field}_{value}".lower(), text, run, (key,), checked=is_on)


def _switch(field: str, text: str, key: str) -> Action:
    return _choice(field, True, text, key, otherwise=False)


def _figure_font(window: Window) -> None:
    if (dialog := FigureFontDialog(window, window.document.project.view)).ask():
        _set(window, **dialog.changes())


def _theme(name: str, text: str, key: str) -> Action:
    def run(window: Window) -> None:
        settings.store().setValue("theme", name)
        window.apply_theme()

    return Action(f"theme_{name}", text, run, (key,), checked=lambda _: theme.choice() == name)


def view_menu() -> Menu:
    return Menu(
        tr("&View"),
        [
            _numbers("labels", tr("Labels"), "1"),
            _numbers("estimates", tr("Estimates"), "2"),
            _numbers("standardized", tr("Standardized"), "3"),
            None,
            Menu(
                tr("Show"),
                [
                    _switch("structural_only", tr("Structural part only"), "W, S"),
                    _switch("error_circles", tr("Error terms as circles"), "W, E"),
                    _switch("variances", tr("Variances"), "W, V"),
                    _switch("r_squared", "R²", "W, R"),
                    _switch("stars", tr("Significance stars"), "W, P"),
                    _choice("detail", "se", tr("Standard errors"), "W, T", otherwise="none"),
                    _choice("detail", "interval", tr("95% intervals"), "W, I", otherwise="none"),
                    _switch("dash_insignificant", tr("Dashed where not significant"), "W, D"),
                    _switch("width_by_strength", tr("Width by strength"), "W, W"),
                ],
            ),
            Menu(
                tr("Decimals"),
                [
                    _choice("decimals", n, text, f"W, {n}")
                    for n, text in enumerate(
                        (
                            tr("One decimal"),
                            tr("Two decimals"),
                            tr("Three decimals"),
                            tr("Four decimals"),
                        ),
                        1,
                    )
                ],
            ),
            Menu(
                tr("Figure style"),
                [
                    _choice("style", "journal", tr("Journal, black and white"), "F, J"),
                    _choice("style", "colour", tr("Colour"), "F, C"),
                    _choice("style", "slides", tr("Slides"), "F, S"),
                    None,
                    Action("figure_font", tr("Figure font…"), _figure_font, ("F, F",)),
                ],
            ),
            None,
            Menu(
                tr("Interface"),
                [
                    _theme("system", tr("As the system"), "G, S"),
                    _theme("light", tr("Light"), "G, L"),
                    _theme("dark", tr("Dark"), "G, D"),
                ],
            ),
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
