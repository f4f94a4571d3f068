"""The model's RAM and LISREL matrices, linked both ways with the selection."""

from semstudio.diagram.convert import to_table
from semstudio.errors import SemError
from semstudio.errors.language import tr
from semstudio.report.matrices import Matrix, matrices
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.tab import Tab
from semstudio.ui.widgets.basics import Segmented, column, label, row
from semstudio.ui.widgets.matrix_view import MatrixView

RAM, LISREL = ("A", "S", "F", "m"), ("Λ", "B", "Γ", "Φ", "Ψ", "Θ", "ν", "α")


class MatricesTab(Tab):
    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__(document, live)
        self._name, self._with_estimates = "A", False
        self._matrices: dict[str, Matrix] = {}
        self.choosers = {names: Segmented(*names) for names in (RAM, LISREL)}
        self.contents, self.view = (
            Segmented(tr("Pattern"), tr("Estimates")),
            MatrixView(tr("Matrix")),
        )
        self._about = label(role="detail", wrap=True)
        bar = row(*self.choosers.values(), self._about, self.contents, margins=(12, 8, 12, 2))
        bar.setStretchFactor(self._about, 1)
        self.setLayout(column(bar, self.view, spacing=2))
        for names, chooser in self.choosers.items():
            chooser.setProperty("role", "tight")
            chooser.chosen.connect(
                lambda at, names=names: self._choose(names[at], self._with_estimates)
            )
        self.contents.chosen.connect(lambda at: self._choose(self._name, bool(at)))
        self.view.picked.connect(document.select)

    def _choose(self, name: str, with_estimates: bool) -> None:
        self._name, self._with_estimates = name, with_estimates
        self.update_if_shown()

    def subject(self) -> object:
        return super().subject(), self.document.diagram.statement, self._name, self._with_estimates

    def fill(self) -> None:
        result = self.live.result if self.live.result and self.live.result.converged else None
        estimates = result if self._with_estimates else None
        try:
            table = estimates.table if estimates else to_table(self.document.diagram)
            found = matrices(table, estimates.estimates.est.tolist() if estimates else None)
        except SemError:  # Checks says why.
            found = []
        self._matrices = {matrix.name: matrix for matrix in found}
        matrix = self._matrices.get(self._name) or next(iter(found), Matrix("", "", (), (), {}))
        for names, chooser in self.choosers.items():
            chooser.show_choice(names.index(matrix.name) if matrix.name in names else None)
            for name, button in zip(names, chooser.buttons, strict=True):
                button.setEnabled(name in self._matrices)
                button.setVisible(name in self._matrices or name not in "mνα")
        self.contents.show_choice(int(estimates is not None))
        self.contents.buttons[1].setEnabled(result is not None)
        self._about.setText(
            matrix.about + ("" if estimates or not found else " · " + tr("* is free"))
        )
        self.view.show_matrix(matrix, stale=bool(estimates) and self.live.stale)

    def follow_selection(self) -> None:
        self.view.mark(self.document.selection)
