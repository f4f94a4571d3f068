"""The line of fit statistics under the canvas."""

from collections.abc import Callable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from semstudio.errors.language import tr
from semstudio.report.estimates import headline
from semstudio.report.method import method_line
from semstudio.ui.live import LiveFit
from semstudio.ui.widgets.basics import STRETCH, button, holding, label, row

BY_IMPORTANCE = (0, 1, 2, 4, 5, 3)


class FitStrip(QFrame):
    def __init__(self, live: LiveFit, choose_method: Callable[[], object]) -> None:
        super().__init__()
        self._live, self._entries = live, 0
        self._pairs = [(label(role="muted"), label(role="heading")) for _ in BY_IMPORTANCE]
        self._slots = [holding(row(*pair, spacing=5)) for pair in self._pairs]
        self._status, self._method = label(role="muted"), button("", choose_method, "link")
        self._method.setToolTip(tr("Choose the estimator, and what to do with missing values"))
        parts = (*self._slots, self._status, STRETCH, self._method)
        self.setLayout(row(*parts, spacing=18, margins=(16, 0, 16, 0)))
        self.setFixedHeight(37)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        live.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        live, result = self._live, self._live.result
        self.setEnabled(not live.stale)
        entries = headline(result, longest=16) if result else []
        self._entries = len(entries)
        for (name, value), texts in zip(self._pairs, entries, strict=False):
            name.setText(texts[0])
            value.setText(texts[1])
        troubles = [finding.title for finding in live.findings if finding.level == "trouble"]
        if troubles and not entries:
            status = tr("Not fitted: {reason}").format(reason=troubles[0])
        elif result and result.inadmissible:
            status = tr("Inadmissible")
        elif result:
            status = "" if result.fit_measures["df"] else tr("Saturated: fit is untestable")
        else:
            status = tr("The fit appears here once there are data and a model.")
        self._status.setText(status)
        self._status.setVisible(bool(status))
        self._method.setText(method_line(result, brief=True) if result else "")
        self._method.setVisible(bool(result))
        self._make_room()

    def _make_room(self) -> None:
        """Where the strip is narrow, whole entries go. A number is never cut."""
        room = self.width() - 32 - self._method.sizeHint().width()
        room -= self._status.sizeHint().width() + 18 if self._status.text() else 0
        for at in BY_IMPORTANCE:
            room -= sum(part.sizeHint().width() for part in self._pairs[at]) + 23
            self._slots[at].setVisible(at < self._entries and room >= 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()
