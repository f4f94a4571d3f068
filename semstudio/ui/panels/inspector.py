"""Shows and edits what is selected, or the model as a whole."""

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from semstudio.diagram.convert import key_of
from semstudio.diagram.drawing import Caption, Covariance, Item, Link, Path, Variable
from semstudio.diagram.edits.arrange import adjust
from semstudio.diagram.edits.arrows import set_kind
from semstudio.diagram.edits.parameters import Place
from semstudio.diagram.edits.variables import set_name, set_title
from semstudio.errors.language import tr
from semstudio.model.table import describe
from semstudio.report import captions, numbers
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.parameter_editor import ParameterEditor
from semstudio.ui.widgets.basics import Field, Segmented, column, form, holding, label


class Inspector(QWidget):
    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__()
        self._document, self._live = document, live
        self._variable: Variable | None = None
        self._caption: Caption | None = None
        self.title, self.subtitle = label(role="title", wrap=True), label(role="detail", wrap=True)
        self.name, self.shown_as = Field(tr("Name")), Field(tr("Shown as"), tr("the name"))
        self._naming = holding(form((tr("Name"), self.name), (tr("Shown as"), self.shown_as)))
        self.kind = Segmented(tr("Loading"), tr("Regression"))
        self.parameter, self.mean = ParameterEditor(document, live), ParameterEditor(document, live)
        self.about = label(role="detail", wrap=True)
        self.caption = QPlainTextEdit(tabChangesFocus=True)
        self.caption.setAccessibleName(tr("Caption"))
        self.caption.setFixedHeight(110)
        self.caption.textChanged.connect(self._enter_caption)
        heading = column(self.title, self.subtitle, spacing=4)
        parts = (
            heading,
            self.caption,
            self._naming,
            self.parameter,
            self.mean,
            self.kind,
            self.about,
        )
        self.setLayout(column(*parts, spacing=12, margins=(16, 12, 16, 14)))
        self.name.entered.connect(self._enter_name)
        self.shown_as.entered.connect(self._enter_title)
        self.kind.chosen.connect(self._choose_kind)
        for signal in (document.changed, document.selection_changed, live.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        diagram = self._document.diagram
        items = [diagram.items[id_] for id_ in sorted(self._document.selection)]
        variables = [item for item in items if isinstance(item, Variable)]
        links = [item for item in items if isinstance(item, Link)]
        title, subtitle = self._headings(items)
        self.title.setText(title)
        self.subtitle.setText(subtitle)

        self._caption = items[0] if len(items) == 1 and isinstance(items[0], Caption) else None
        self.caption.setVisible(self._caption is not None)
        if self._caption and self._caption.text != self.caption.toPlainText():
            self.caption.setPlainText(self._caption.text)

        self._variable = variables[0] if variables and len(items) == 1 else None
        self._naming.setVisible(self._variable is not None)
        if self._variable:
            self.name.show_text(self._variable.name)
            self.shown_as.show_text(self._variable.title)
        errors = all(variable.id in diagram.endogenous for variable in variables)
        if variables:  # A rubber band takes arrows along, but it is the variables that are meant.
            heading = tr("Error variance") if errors else tr("Variance")
            self.parameter.show_places([Place(v.id, "variance") for v in variables], heading)
        else:
            self.parameter.show_places([Place(link.id) for link in links])
        means = [Place(variable.id, "mean") for variable in variables if diagram.means]
        self.mean.show_places(means, tr("Intercept") if errors else tr("Mean"))

        from_factors = [p for p in links if isinstance(p, Path) and p.source in diagram.loadings]
        self.kind.setVisible(bool(items) and len(from_factors) == len(items))
        kinds = {int(path.kind == "regression") for path in from_factors}
        self.kind.show_choice(min(kinds) if len(kinds) == 1 else None)
        self.about.setText("" if items else self._document.project.credit)
        self.about.setVisible(bool(self.about.text()))

    def _headings(self, items: list[Item]) -> tuple[str, str]:
        diagram, result = self._document.diagram, self._live.result
        if not items:
            hint = tr("Select an arrow to free, fix or label it.")
            return self._document.project.model.name, hint
        if len(items) > 1:
            count = sum(isinstance(item, Variable) for item in items)
            text = (
                tr("{count} variables")
                if count > 1
                else tr("1 variable")
                if count
                else tr("{count} arrows")
            )
            return text.format(count=count or len(items)), tr("One label for all holds them equal.")
        item = items[0]
        if isinstance(item, Caption):
            words = " ".join(f"\\{word}" for word in captions.WORDS)
            return tr("Caption"), tr("These words show live values: {words}").format(words=words)
        if isinstance(item, Variable):
            kind = tr("Latent variable") if item.latent else tr("Observed variable")
            if result and item.name in result.table.ordinal:
                kind = tr("Ordinal, {count} categories").format(
                    count=result.table.ordinal[item.name] + 1
                )
            data = self._document.project.data
            share = result.explained.get((item.name, 0)) if result and result.converged else None
            explained = "" if share is None or self._live.stale else f"R² {numbers.bounded(share)}"
            parts = kind, data.info(item.name).label if data else "", explained
            return item.text, " · ".join(filter(None, parts))
        if isinstance(item, Covariance):
            kind = tr("Error covariance") if item.ends & diagram.endogenous else tr("Covariance")
        else:
            kind = tr("Loading") if item.kind == "loading" else tr("Regression path")
            if result and diagram.variable[item.target].name in result.table.ordinal:
                kind += " · " + tr("probit")
        kind += (" · " + tr("added on a suggestion")) * item.suggested
        return describe(key_of(diagram, item)), kind

    def edit_caption(self) -> None:
        self.caption.setFocus()
        self.caption.selectAll()

    def _enter_caption(self) -> None:
        if self._caption and self._caption.text != (text := self.caption.toPlainText()):
            edit = partial(adjust, ids=[self._caption.id], text=text)
            self._document.edit(tr("Edit caption"), edit, run=("caption", self._caption.id))

    def _enter_name(self, name: str) -> None:
        if self._variable:
            edit = partial(
                set_name, id_=self._variable.id, name=name, columns=self._document.columns
            )
            self._document.edit(tr("Rename"), edit)
            self._refresh()

    def _enter_title(self, title: str) -> None:
        if self._variable:
            self._document.edit(
                tr("Rename"), partial(set_title, id_=self._variable.id, title=title)
            )

    def _choose_kind(self, at: int) -> None:
        edit = partial(
            set_kind, ids=self._document.selection, kind="regression" if at else "loading"
        )
        self._document.edit(tr("Change kind of path"), edit)
