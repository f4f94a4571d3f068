"""A project: data, models and the way they are shown. It is immutable, so undo keeps old ones."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import count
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
    """`syntax` is the text as last typed, comments and all. It is shown while it matches."""

    name: str
    diagram: Diagram = Diagram()
    options: Options = Options()
    syntax: str = ""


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

    def adding(self, name: str, diagram: Diagram, syntax: str = "") -> Project:
        """Return the project with a new active model, which takes the place of an empty one."""
        kept = [m for at, m in enumerate(self.models) if at != self.active or m.diagram.items]
        names = (name if n == 1 else f"{name} {n}" for n in count(1))
        name = next(n for n in names if all(model.name != n for model in kept))
        added = Model(name, diagram, self.model.options, syntax)
        return replace(self, models=(*kept, added), active=len(kept))

    def without_model(self) -> Project:
        """Return the project without the active model. There is always one left."""
        kept = self.models[: self.active] + self.models[self.active + 1 :]
        return replace(self, models=kept or Project().models, active=max(self.active - 1, 0))

    def with_view(self, **fields: Any) -> Project:
        return replace(self, view=msgspec.structs.replace(self.view, **fields))

    def fit(self, **options: Any) -> Result:
        """Fit the active model with its saved options, or with these in their place."""
        from semstudio.analysis.fit import fit_with  # NumPy loads after the window shows

        if self.data is None:
            raise DataError(tr("There are no data to fit the model to."), "no_data")
        return fit_with(self.diagram, self.data, self.model.options.updated(options))
