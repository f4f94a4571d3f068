"""The one place to choose the estimator, the treatment of gaps, and the survey design."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QGridLayout,
    QRadioButton,
    QWidget,
)

from semstudio.analysis.method import Situation, against_estimator, against_missing, settled
from semstudio.analysis.options import CHOICES, Options
from semstudio.errors.language import tr
from semstudio.project.project import Project
from semstudio.report.method import estimators, treatments
from semstudio.ui.dialogs.basics import Dialog
from semstudio.ui.dialogs.step import Choices
from semstudio.ui.widgets.basics import Segmented, form, label, row


class Explained(QWidget):
    """Radio buttons, each with a line that says what it does, or why it cannot be had."""

    changed = Signal()

    def __init__(self, entries: Mapping[str, tuple[str, str]], chosen: str) -> None:
        super().__init__()
        self._entries, self._group, grid = entries, QButtonGroup(self), QGridLayout(self)
        self.buttons = {name: QRadioButton(title) for name, (title, _) in entries.items()}
        self.lines = {name: label(role="muted") for name in entries}
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        grid.setColumnMinimumWidth(0, 104)
        grid.setColumnStretch(1, 1)
        for at, name in enumerate(entries):
            self._group.addButton(self.buttons[name])
            grid.addWidget(self.buttons[name], at, 0)
            grid.addWidget(self.lines[name], at, 1)
        self.buttons[chosen].setChecked(True)
        self._group.buttonClicked.connect(self.changed)

    @property
    def choice(self) -> str:
        return next(name for name, button in self.buttons.items() if button.isChecked())

    def explain(self, reasons: Mapping[str, str], automatic: str) -> None:
        for name, (_, about) in self._entries.items():
            reason = reasons.get(name, "")
            self.lines[name].setText(reason or about.format(name=automatic))
            for widget in (self.buttons[name], self.lines[name]):
                widget.setEnabled(not reason)


class EstimationDialog(Dialog):
    def __init__(self, parent: QWidget, project: Project, situation: Situation) -> None:
        super().__init__(parent, tr("Estimation"))
        self._options = options = project.model.options
        self._situation, data = situation, project.data
        columns = (
            []
            if data is None or data.is_matrix
            else [n for n in data.names if n not in project.diagram.named]
        )
        numeric = [name for name in columns if data and not data.is_text(name)]
        automatic = {"auto": (tr("Automatic"), tr("Follows the data: now {name}."))}
        self.estimator = Explained(
            automatic | {n: (n, about) for n, about in estimators().items()}, options.estimator
        )
        titles = {
            n: (title[0].upper() + title[1:], about) for n, (title, about) in treatments().items()
        }
        self.missing = Explained(automatic | titles, options.missing)
        self.cluster, self.weights = (
            _menu(columns, options.cluster),
            _menu(numeric, options.weights),
        )
        self.parameterization = Segmented(tr("Delta"), tr("Theta"))
        self.parameterization.show_choice(
            CHOICES["parameterization"].index(options.parameterization)
        )
        self.parameterization.setToolTip(
            tr("Whether an ordinal item's total variance or its error variance is 1")
        )
        self.auxiliary = Choices(tr("Auxiliary"))
        self.auxiliary.setFixedHeight(108)
        self.auxiliary.setToolTip(tr("Columns outside the model that predict the missing values"))
        self._candidates = list(dict.fromkeys([*options.auxiliary, *numeric]))
        self.auxiliary.addItems(self._candidates)
        for at in range(len(options.auxiliary)):
            self.auxiliary.item(at).setSelected(True)
        self.everywhere = QCheckBox(
            tr("For all the project's models, so that they can be compared")
        )
        self.everywhere.setChecked(True)
        self._trouble = label(role="detail", wrap=True)
        design = form(
            (tr("Clusters"), self.cluster),
            (tr("Weights"), self.weights),
            (tr("Ordinal items"), self.parameterization),
        )
        design.setRowVisible(self.parameterization, situation.ordinal)
        gaps = (
            tr("Missing values") if situation.gaps else tr("Missing values (this model has none)")
        )
        self.lay_out(
            *(
                label(tr("Estimator"), "heading"),
                self.estimator,
                label(gaps, "heading"),
                self.missing,
            ),
            row(design, form((tr("Auxiliary"), self.auxiliary)), spacing=24),
            self._trouble,
            self.everywhere,
        )
        self.everywhere.setVisible(len(project.models) > 1)
        self.setMinimumWidth(660)
        for signal in (
            self.estimator.changed,
            self.missing.changed,
            self.auxiliary.itemSelectionChanged,
            self.cluster.activated,
            self.weights.activated,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def choices(self) -> dict[str, object]:
        return {
            "estimator": self.estimator.choice,
            "missing": self.missing.choice,
            "parameterization": CHOICES["parameterization"][self.parameterization.choice],
            "cluster": self.cluster.currentData(),
            "weights": self.weights.currentData(),
            "auxiliary": tuple(self._candidates[at] for at in self.auxiliary.places()),
        }

    def _refresh(self) -> None:
        situation, options = self._situation, replace(self._options, **self.choices())

        def with_(**changes: str) -> Options:
            return settled(replace(options, **changes), situation)

        reasons = {
            name: against_estimator(with_(estimator=name), situation) for name in estimators()
        }
        self.estimator.explain(reasons, with_(estimator="auto").estimator)
        reasons = {name: against_missing(with_(missing=name), situation) for name in treatments()}
        self.missing.explain(reasons, treatments()[with_(missing="auto").missing][0])
        trouble = against_estimator(with_(), situation) or against_missing(with_(), situation)
        chosen, unavailable = with_(), []
        for widget, in_use, possible, reason in (
            (
                self.cluster,
                options.cluster,
                chosen.estimator in ("ML", "MLR"),
                tr("Clusters need MLR."),
            ),
            (
                self.weights,
                options.weights,
                chosen.estimator in ("ML", "MLR"),
                tr("Weights need MLR."),
            ),
            (
                self.auxiliary,
                options.auxiliary,
                chosen.missing == "fiml",
                tr("Auxiliary variables need FIML."),
            ),
        ):
            widget.setEnabled(possible or bool(in_use))  # What is on can always be turned off.
            unavailable += [] if widget.isEnabled() else [reason]
        self._trouble.setText(trouble or " ".join(unavailable))
        self._trouble.setVisible(bool(trouble or unavailable))
        self.ok.setEnabled(not trouble)


def _menu(names: Sequence[str], chosen: str | None) -> QComboBox:
    menu = QComboBox()
    menu.setMinimumContentsLength(14)
    menu.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    menu.addItem(tr("None"), None)
    for name in dict.fromkeys([*names, *filter(None, [chosen])]):
        menu.addItem(name, name)
    menu.setCurrentIndex(menu.findData(chosen) if chosen else 0)
    return menu
