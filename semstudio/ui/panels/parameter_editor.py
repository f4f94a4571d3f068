"""Frees, fixes or labels one parameter, or several at once, and shows its estimate."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QWidget

from semstudio.diagram.edits import parameters
from semstudio.diagram.edits.parameters import Place
from semstudio.errors.language import tr
from semstudio.model.table import MEAN, SCALE, THRESHOLD
from semstudio.report import numbers
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit
from semstudio.ui.widgets.basics import Field, Segmented, column, form, holding, label, row


def typed_number(text: str) -> float | None:
    """Read a number as people type it: with a decimal comma, or in full-width digits."""
    plain = unicodedata.normalize("NFKC", text).replace("−", "-")
    whole, comma, fraction = plain.partition(",")
    if comma and len(fraction) == 3 and whole.strip("-0"):
        return None  # 1,000 may be a thousand or one.
    try:
        value = float(plain.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) and abs(value) < 1e100 else None


class ParameterEditor(QWidget):
    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__()
        self._document, self._live = document, live
        self._places: Sequence[Place] = ()
        self.heading = label(role="heading")
        self.state = Segmented(tr("Free"), tr("Fixed"))
        self.value = Field(tr("Fixed value"))
        self.label = Field(tr("Label"), tr("same label, same value"))
        self._shared = label(role="detail", wrap=True)
        self._form: QFormLayout = form((tr("Value"), self.value), (tr("Label"), self.label))
        self._form.addRow(self._shared)
        self.bounds = {
            "lower": Field(tr("Lower limit"), tr("min")),
            "upper": Field(tr("Upper limit"), tr("max")),
        }
        self._limits = holding(row(*self.bounds.values(), spacing=6))
        self._form.addRow(label(tr("Limits"), "muted"), self._limits)
        for end, field in self.bounds.items():
            field.entered.connect(partial(self._enter_bound, end))
        self._results = [label() for _ in range(4)]
        names = tr("Estimate"), "p", tr("95% CI"), tr("Standardized")
        for name, result in zip(names, self._results, strict=True):
            result.setAlignment(Qt.AlignmentFlag.AlignRight)
            self._form.addRow(label(name, "muted"), result)
        self.setLayout(column(self.heading, self.state, self._form, spacing=10))
        self.state.chosen.connect(self._choose)
        self.value.entered.connect(self._enter_value)
        self.label.entered.connect(self._enter_label)

    def show_places(self, places: Sequence[Place], heading: str = "") -> None:
        if places != self._places:  # What was typed for other parameters must not land on these.
            for field in (self.value, self.label, *self.bounds.values()):
                field.setModified(False)
        self._places = places
        self.setVisible(bool(places))
        if not places:
            return
        found = [place.read(self._document.diagram) for place in places]
        values, labels = {p.value for p in found}, {p.label for p in found}
        states = {int(value is not None) for value in values}
        self.heading.setText(heading)
        self.heading.setVisible(bool(heading))
        self.state.show_choice(min(states) if len(states) == 1 else None)
        self._form.setRowVisible(self.value, states == {1})
        self.value.show_text(f"{found[0].value:.12g}" if len(values) == 1 and states == {1} else "")
        self.label.show_text(found[0].label if len(labels) == 1 else "")
        self._form.setRowVisible(self._limits, states == {0})
        for end, field in self.bounds.items():
            limits = {getattr(parameter, end) for parameter in found}
            field.show_text("" if len(limits) > 1 or None in limits else f"{min(limits):.12g}")
        self._show_results(found[0].label if len(labels) == 1 else "")

    def _show_results(self, name: str) -> None:
        diagram, result = self._document.diagram, self._live.result
        uses = (
            sum(place.read(diagram).label == name for place in parameters.places(diagram))
            if name
            else 0
        )
        self._shared.setText(
            tr("{count} parameters have this label, and are equal.").format(count=uses)
        )
        self._form.setRowVisible(self._shared, uses > 1)
        texts = [""] * len(self._results)
        if result and result.converged and len(self._places) == 1:
            (id_, field), found = self._places[0], result.estimates
            for at, stated in enumerate(result.table.pattern):
                if (
                    stated.origin == id_
                    and (stated.op == MEAN) == (field == "mean")
                    and stated.op not in (THRESHOLD, SCALE)
                ):
                    error = numbers.estimate(found.se[at])
                    texts = [
                        numbers.estimate(found.est[at], error=found.se[at])
                        + (f" ({error})" if error else ""),
                        numbers.p_value(found.pvalue[at]),
                        numbers.interval(found.ci_lower[at], found.ci_upper[at]),
                        numbers.bounded(found.std_all[at]),
                    ]
        for widget, text in zip(self._results, texts, strict=True):
            widget.setText(text)
            widget.setEnabled(not self._live.stale)
            self._form.setRowVisible(widget, bool(text))

    def _choose(self, fixed: int) -> None:
        diagram = self._document.diagram
        if not fixed:
            self._fix(self._places, None)
        elif free := [place for place in self._places if place.read(diagram).value is None]:
            self._fix(free, parameters.usual_value(diagram, free[0]))
            self.value.setFocus()
            self.value.selectAll()

    def _fix(self, places: Sequence[Place], value: float | None) -> None:
        text = tr("Free") if value is None else tr("Fix")
        self._document.edit(text, partial(parameters.fix, places=places, value=value))

    def _enter_number(self, text: str, take: Callable[[float | None], object]) -> None:
        if (value := typed_number(text)) is not None or not text:
            take(value)
        else:
            message = tr("“{text}” is not a plain number, such as 1 or 0.5.")
            self._document.say(message.format(text=text))
        self.show_places(self._places, self.heading.text())

    def _enter_value(self, text: str) -> None:
        self._enter_number(text, partial(self._fix, self._places))

    def _enter_bound(self, end: str, text: str) -> None:
        def take(value: float | None) -> None:
            self._document.edit(
                tr("Limit"), lambda d: parameters.limit(d, self._places, **{end: value})
            )

        self._enter_number(text, take)

    def _enter_label(self, text: str) -> None:
        # In Amos a number typed where the label goes fixes the parameter.
        if (value := typed_number(text)) is not None:
            self._fix(self._places, value)
        else:
            self._document.edit(
                tr("Label"), partial(parameters.label, places=self._places, text=text)
            )
        self.show_places(self._places, self.heading.text())
