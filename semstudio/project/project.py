"""A project: data, models and the way they are shown. It is immutable, so undo keeps old ones."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from semstudio.analysis.options import Options
from semstudio.data.dataset import Dataset
from semstudio.diagram.drawing import Diagram
from semstudio.diagram.view import View
from semstudio.errors import DataError
from semstudio.errors.language import tr

if TYPE_CHECKING:
    from semstudio.analysis.result import Result


class Model(Struct, frozen=True):
    name: str
    diagram: Diagram = Diagram()
    options: Options = Options()


@dataclass(frozen=True)
class Project:
    """`credit` names the source of the data, where the project is a sample."""

    models: tuple[Model, ...] = field(default_factory=lambda: (Model(tr("Model 1")),))
    active: int = 0
    data: Dataset | None = None
    view: View = field(default_factory=View)
    credit: str = ""

    @property
    def model(self) -> Model:
        return self.models[self.active]

    @property
    def diagram(self) -> Diagram:
        return self.model.diagram

    def with_model(self, **fields: Any) -> Project:
        """Return the project with these fields of the active model changed."""
        models = list(self.models)
        models[self.active] = msgspec.structs.replace(self.model, **fields)
        return replace(self, models=tuple(models))

    def with_view(self, **fields: Any) -> Project:
        return replace(self, view=msgspec.structs.replace(self.view, **fields))

    def fit(self, **options: Any) -> Result:
        """Fit the active model with its saved options, or with these in their place."""
        from semstudio.analysis.fit import fit_with  # NumPy loads after the window shows

        if self.data is None:
            raise DataError(tr("There are no data to fit the model to."), "no_data")
        return fit_with(self.diagram, self.data, self.model.options.updated(options))
