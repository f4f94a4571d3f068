"""The line of fit statistics under the canvas."""

from PySide6.QtWidgets import QFrame, QSizePolicy

from semstudio.errors.language import tr
from semstudio.report.estimates import headline, method_line
from semstudio.ui.live import LiveFit
from semstudio.ui.widgets.basics import STRETCH, holding, label, row

SLOTS = 6


class FitStrip(QFrame):
    def __init__(self, live: LiveFit) -> None:
        super().__init__()
        self._live = live
        self._pairs = [(label(role="muted"), label(role="heading")) for _ in range(SLOTS)]
        self._slots = [holding(row(*pair, spacing=5)) for pair in self._pairs]
        self._status, self._method = label(role="muted"), label(role="detail")
        parts = (*self._slots, self._status, STRETCH, self._method)
        self.setLayout(row(*parts, spacing=18, margins=(16, 0, 16, 0)))
        self.setFixedHeight(37)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        live.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        live, result = self._live, self._live.result
        self.setEnabled(not live.stale)
        entries = headline(result) if result else []
        for at, slot in enumerate(self._slots):
            slot.setVisible(at < len(entries))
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
        self._method.setText(method_line(result) if result else "")
