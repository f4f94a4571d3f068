"""What the user drew, as frozen values. An edit returns a new diagram, so undo keeps the old one.

Coordinates are in pixels at 100 % zoom, with y downwards. An error term is no object of its own:
a variable has one exactly when an arrow points at it. Its `variance` is then the error's, and its
covariances are the error's too.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

Id = int
"""Names one variable, arrow or caption. Ids are distinct across all of them."""

Point = tuple[float, float]


class Look(Struct, frozen=True):
    """How one item departs from the figure's style. A colour is "#rrggbb", or empty."""

    font_family: str = ""
    font_size: float | None = None
    bold: bool | None = None
    colour: str = ""
    fill: str = ""


class Setting(Struct, frozen=True):
    """A parameter in one group. `value` is None where it is free."""

    value: float | None = None
    label: str = ""
    start: float | None = None
    lower: float | None = None
    upper: float | None = None


class Parameter(Setting, frozen=True):
    """A setting for all groups, and the groups that depart from it, by name."""

    by_group: tuple[tuple[str, Setting], ...] = ()

    def in_group(self, group: str) -> Setting:
        return next((setting for name, setting in self.by_group if name == group), self)


FREE = Parameter()
ZERO = Parameter(0.0)
ONE = Parameter(1.0)


class Variable(Struct, frozen=True, cache_hash=True):
    """A box or an oval. A box stands for the data column of the same name.

    Attributes:
        x, y: the centre.
        title: the text shown, if it is not the name.
        size: width and height, or None to fit the text.
        error_offset: from the centre to the error term's centre, or None for the freest side.
        thresholds, scale: what departs from the defaults, while the column is ordinal.
    """

    id: Id
    name: str
    latent: bool = False
    x: float = 0.0
    y: float = 0.0
    title: str = ""
    size: Point | None = None
    error_offset: Point | None = None
    variance: Parameter = FREE
    mean: Parameter = FREE
    look: Look = Look()
    thresholds: tuple[tuple[str, Parameter], ...] = ()
    scale: Parameter | None = None

    @property
    def text(self) -> str:
        return self.title or self.name

    @property
    def centre(self) -> Point:
        return self.x, self.y


class Link(Struct, frozen=True, cache_hash=True):
    """An arrow between two variables.

    Attributes:
        bend: how far its middle lies from the straight line, to the left as seen on the screen
            going from source to target. None lets the geometry choose.
        label_at: where its number stands, as a share of the way and a distance to the left.
            None lets the geometry choose.
        suggested: it was added on a modification index, which a report has to disclose.
    """

    id: Id
    source: Id
    target: Id
    parameter: Parameter = FREE
    bend: float | None = None
    label_at: Point | None = None
    look: Look = Look()
    suggested: bool = False

    @property
    def ends(self) -> frozenset[Id]:
        return frozenset((self.source, self.target))


class Path(Link, frozen=True):
    """A one-headed arrow."""

    kind: Literal["loading", "regression"] = "regression"


class Covariance(Link, frozen=True):
    """A two-headed arrow. At an endogenous variable it ends on the error term."""


class Caption(Struct, frozen=True):
    r"""Free text centred on (x, y), in which words such as \cfi stand for live values."""

    id: Id
    text: str
    x: float = 0.0
    y: float = 0.0
    look: Look = Look()


Item = Variable | Path | Covariance | Caption
ItemT = TypeVar("ItemT", Variable, Path, Covariance, Caption)


class Diagram(Struct, frozen=True, dict=True):
    """A drawn model.

    Attributes:
        means: whether the variables' `mean` parameters are part of the model.
        uncorrelated: pairs whose covariance was left out on purpose, so that no check asks for it.
        constraints: relations among labels, such as ("indirect", ":=", "a*b").
    """

    variables: tuple[Variable, ...] = ()
    paths: tuple[Path, ...] = ()
    covariances: tuple[Covariance, ...] = ()
    means: bool = False
    uncorrelated: tuple[tuple[Id, Id], ...] = ()
    captions: tuple[Caption, ...] = ()
    constraints: tuple[tuple[str, str, str], ...] = ()

    @cached_property
    def items(self) -> dict[Id, Item]:
        captions = {caption.id: caption for caption in self.captions}
        return {**self.variable, **{link.id: link for link in self.links}, **captions}

    @cached_property
    def variable(self) -> dict[Id, Variable]:
        return {variable.id: variable for variable in self.variables}

    @cached_property
    def named(self) -> dict[str, Variable]:
        return {variable.name: variable for variable in self.variables}

    @cached_property
    def endogenous(self) -> frozenset[Id]:
        """The variables that have an error term."""
        return frozenset(path.target for path in self.paths)

    @cached_property
    def loadings(self) -> dict[Id, tuple[Path, ...]]:
        """Each latent variable's loadings, in order."""
        found: dict[Id, list[Path]] = {v.id: [] for v in self.variables if v.latent}
        for path in self.paths:
            if path.kind == "loading":
                found[path.source].append(path)
        return {factor: tuple(paths) for factor, paths in found.items()}

    @cached_property
    def structural(self) -> tuple[Variable, ...]:
        """All variables but the boxes that only measure factors."""
        boxes = {
            path.target for path in self.paths if path.kind == "loading"
        } - self.loadings.keys()
        boxes -= {id_ for path in self.paths if path.kind == "regression" for id_ in path.ends}
        return tuple(variable for variable in self.variables if variable.id not in boxes)

    @cached_property
    def statement(self) -> object:
        """Equal for diagrams that differ only in looks, between which there is nothing to refit."""
        return (
            tuple((v.id, v.name, v.latent, v.variance, v.mean) for v in self.variables),
            tuple((p.id, p.source, p.target, p.parameter, p.kind) for p in self.paths),
            tuple((c.id, c.source, c.target, c.parameter) for c in self.covariances),
            self.means,
            self.uncorrelated,
            self.constraints,
        )

    @property
    def links(self) -> Iterator[Path | Covariance]:
        yield from self.paths
        yield from self.covariances

    @property
    def next_id(self) -> Id:
        return max(self.items, default=0) + 1

    def indicators(self, factor: Id) -> list[Variable]:
        return [self.variable[path.target] for path in self.loadings.get(factor, ())]

    def descendants(self, id_: Id) -> set[Id]:
        """Return the variables that paths lead to from this one: itself too, in a loop."""
        found: set[Id] = set()
        reached = {id_}
        while reached := {path.target for path in self.paths if path.source in reached} - found:
            found |= reached
        return found

    def path_between(self, source: Id, target: Id) -> Path | None:
        return next((p for p in self.paths if p.source == source and p.target == target), None)

    def covariance_between(self, one: Id, other: Id) -> Covariance | None:
        ends = {one, other}
        return next((c for c in self.covariances if c.source in ends and c.target in ends), None)

    def with_items(self, items: Iterable[Item]) -> "Diagram":
        """Return the diagram with these items added, or in the place of those of the same id."""
        new = {item.id: item for item in items}

        def merged(old: tuple[ItemT, ...], kind: type[ItemT]) -> tuple[ItemT, ...]:
            changed = {id_: item for id_, item in new.items() if isinstance(item, kind)}
            return tuple(({item.id: item for item in old} | changed).values()) if changed else old

        return replace(
            self,
            variables=merged(self.variables, Variable),
            paths=merged(self.paths, Path),
            covariances=merged(self.covariances, Covariance),
            captions=merged(self.captions, Caption),
        )

    def without(self, ids: Iterable[Id]) -> "Diagram":
        """Return the diagram without these items and the arrows that touch them."""
        gone = frozenset(ids)
        return replace(
            self,
            variables=tuple(v for v in self.variables if v.id not in gone),
            paths=tuple(p for p in self.paths if gone.isdisjoint((p.id, p.source, p.target))),
            covariances=tuple(
                c for c in self.covariances if gone.isdisjoint((c.id, c.source, c.target))
            ),
            uncorrelated=tuple(pair for pair in self.uncorrelated if gone.isdisjoint(pair)),
            captions=tuple(caption for caption in self.captions if caption.id not in gone),
        )
