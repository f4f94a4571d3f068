"""A project: data, models and the way they are shown. It is immutable, so undo keeps old ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence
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
    """Attributes:
    syntax: the text as last typed, comments and all. It is shown while it matches.
    syntax_draft, constraints_draft: typed text that cannot be read yet, and is not in force.
    baseline: the name of another model, which then stands in for the options' baseline.
    hypothesized: it is the model that was specified before looking at the data.
    """

    name: str
    diagram: Diagram = Diagram()
    options: Options = Options()
    syntax: str = ""
    syntax_draft: str = ""
    constraints_draft: str = ""
    baseline: str = ""
    hypothesized: bool = False


@dataclass(frozen=True)
class Project:
    """`credit` names the source of the data, where the project is a sample."""

    models: tuple[Model, ...] = field(default_factory=lambda: (Model(tr("Model 1")),))
    active: int = 0
    data: Dataset | None = None
    view: View = field(default_factory=View)
    credit: str = ""
    second_sample: Dataset | None = None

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
        kept = [
            m
            for at, m in enumerate(self.models)
            if at != self.active or m.diagram.items or m.syntax_draft
        ]
        options = self.model.options.updated({"baseline": "independence"})
        added = Model(_unused(name, kept), diagram, options, syntax)
        return replace(self, models=(*kept, added), active=len(kept))

    def keeping_original(self) -> Project:
        """Before the first change made on a suggestion, keep a copy as the hypothesized model."""
        model, others = self.model, [m for m in self.models if m is not self.model]
        changed = any(link.suggested for link in model.diagram.links)
        if changed or any(other.diagram.statement == model.diagram.statement for other in others):
            return self
        name = _unused(tr("{name}, as hypothesized").format(name=model.name), self.models)
        if taken := any(other.hypothesized for other in others):
            name = _unused(tr("{name}, before suggestions").format(name=model.name), self.models)
        copy = msgspec.structs.replace(model, name=name, hypothesized=not taken)
        return replace(self, models=(*self.with_model(hypothesized=False).models, copy))

    def with_each_model(self, change: Callable[[Model], dict[str, Any]]) -> Project:
        return replace(
            self, models=tuple(msgspec.structs.replace(m, **change(m)) for m in self.models)
        )

    def with_convention(self, name: str) -> Project:
        return self.with_each_model(lambda m: {"options": m.options.updated({"convention": name})})

    def with_hypothesized(self, marked: bool) -> Project:
        """Mark the active model as the hypothesized one, or mark none."""
        return self.with_each_model(lambda m: {"hypothesized": marked and m is self.model})

    def renamed(self, name: str) -> Project:
        old = self.model.name
        following = self.with_each_model(lambda m: {"baseline": name} if m.baseline == old else {})
        return following.with_model(name=name)

    def baseline_of(self, model: Model) -> tuple[str, Diagram] | None:
        return next(((m.name, m.diagram) for m in self.models if m.name == model.baseline), None)

    def without_model(self) -> Project:
        """Return the project without the active model. There is always one left."""
        kept = self.models[: self.active] + self.models[self.active + 1 :]
        left = replace(self, models=kept or Project().models, active=max(self.active - 1, 0))
        return left.with_each_model(
            lambda m: {"baseline": ""} if m.baseline == self.model.name else {}
        )

    def with_view(self, **fields: Any) -> Project:
        return replace(self, view=msgspec.structs.replace(self.view, **fields))

    def fit(self, **options: Any) -> Result:
        """Fit the active model with its saved options, or with these in their place."""
        from semstudio.analysis.fit import fit_with, on_baseline  # NumPy loads late.

        if self.data is None:
            raise DataError(tr("There are no data to fit the model to."), "no_data")
        settings, baseline = self.model.options.updated(options), self.baseline_of(self.model)
        result = fit_with(self.diagram, self.data, settings)
        return on_baseline(result, self.data, settings, baseline) if baseline else result


def _unused(name: str, models: Sequence[Model]) -> str:
    names = (name if n == 1 else f"{name} {n}" for n in count(1))
    return next(name for name in names if all(model.name != name for model in models))
