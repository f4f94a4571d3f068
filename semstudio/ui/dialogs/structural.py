"""Asks which factors predict, mediate and result."""

from PySide6.QtWidgets import QCheckBox, QScrollArea, QWidget

from semstudio.diagram.drawing import Diagram, Id
from semstudio.diagram.edits.structure import building_blocks, present_stages
from semstudio.errors.language import tr
from semstudio.ui.dialogs.basics import Dialog
from semstudio.ui.widgets.basics import Segmented, form, holding, label


class StructuralDialog(Dialog):
    def __init__(self, parent: QWidget, diagram: Diagram) -> None:
        super().__init__(parent, tr("Make structural model"))
        words = tr("Predictor"), tr("Mediator"), tr("Later mediator"), tr("Outcome")
        self.roles = {id_: Segmented(*words) for id_ in building_blocks(diagram)}
        for id_, stage in present_stages(diagram).items():
            self.roles[id_].show_choice(stage)
        rows = holding(form(*((diagram.variable[i].text, role) for i, role in self.roles.items())))
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(rows)
        scroller.setMinimumSize(
            rows.sizeHint().width() + 14, min(rows.sizeHint().height() + 2, 420)
        )
        self.direct = QCheckBox(tr("Also draw the direct paths that pass mediators by"))
        self.direct.setChecked(True)
        about = tr(
            "Each role gets paths to the next, and covariances within it. The present model is "
            "kept, and you can add or delete paths afterwards."
        )
        self.lay_out(label(about, "muted", wrap=True), scroller, self.direct)

    def stages(self) -> list[list[Id]]:
        return [[i for i, role in self.roles.items() if role.choice == at] for at in range(4)]
