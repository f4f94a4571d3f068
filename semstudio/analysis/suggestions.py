"""Modification indices as arrows that could be drawn, each with what it would claim."""

import math
from collections.abc import Set
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from msgspec.structs import replace

from semstudio.diagram.drawing import Covariance, Diagram, Id, Path
from semstudio.diagram.edits.change import Change
from semstudio.diagram.layout.bends import steer
from semstudio.diagram.view import Suggesting
from semstudio.errors.language import tr
from semstudio.model.table import COVARIANCE, LOADING, MEAN, Key, describe

if TYPE_CHECKING:
    from semstudio.analysis.result import Result

Kind = Literal["covariances", "loadings", "paths"]


class Suggestion(NamedTuple):
    """Those with the same `equivalent` above 0 would give the same fit."""

    key: Key
    group: str
    mi: float
    epc: float
    sepc_all: float
    equivalent: int
    mi_amos: float = math.nan
    epc_amos: float = math.nan

    @property
    def kind(self) -> Kind:
        op = self.key[1]
        return "covariances" if op == COVARIANCE else "loadings" if op == LOADING else "paths"

    def link(self, diagram: Diagram, id_: Id) -> Path | Covariance:
        lhs, rhs = diagram.named[self.key[0]].id, diagram.named[self.key[2]].id
        if self.kind == "covariances":
            return Covariance(id_, lhs, rhs)
        return (
            Path(id_, lhs, rhs, kind="loading") if self.kind == "loadings" else Path(id_, rhs, lhs)
        )


def suggestions(result: "Result") -> list[Suggestion]:
    """Return the arrows that the model lacks, largest index first."""
    table = result.modification_indices()
    if "mi_scaled" in table:
        table = table.assign(mi=table.mi_scaled).dropna(subset="mi")
    drawn = {row.key for row in result.table.pattern}
    drawn |= {(rhs, op, lhs) for lhs, op, rhs in drawn if op == COVARIANCE}
    keys = zip(table.lhs.tolist(), table.op.tolist(), table.rhs.tolist(), strict=True)
    columns = (table[name].tolist() for name in Suggestion._fields[1:] if name in table)
    found = (Suggestion(*fields) for fields in zip(keys, *columns, strict=True))
    lacking = [s for s in found if s.key not in drawn and s.key[1] != MEAN]
    return _plainest_first(lacking, set(result.table.latent))


def _plainest_first(found: list[Suggestion], latent: Set[str]) -> list[Suggestion]:
    """Only rounding tells equivalent indices apart, so order those by how little they claim."""
    first: dict[int, int] = {}

    def rank(at: int) -> tuple[int, int, bool]:
        s = found[at]
        place = first.setdefault(s.equivalent, at) if s.equivalent else at
        # Such as an item that causes its factor, or whose error covaries with it.
        is_mixed = (s.key[0] in latent) != (s.key[2] in latent)
        return place, get_args(Kind).index(s.kind), is_mixed

    return [found[at] for at in sorted(range(len(found)), key=rank)]


def wanted(found: list[Suggestion], settings: Suggesting) -> list[Suggestion]:
    return [s for s in found if s.mi >= settings.threshold and getattr(settings, s.kind)]


def accept(diagram: Diagram, suggestion: Suggestion) -> Change:
    """Add just this arrow, since just that was tested, and remember where it came from."""
    link = replace(suggestion.link(diagram, diagram.next_id), suggested=True)
    note = ""
    if isinstance(link, Path) and link.target not in diagram.endogenous:
        note = tr("{name} now has an error term, on which its covariances end.")
        note = note.format(name=diagram.variable[link.target].name)
    return Change(steer(diagram.with_items([link]), link.id), note, frozenset({link.id}))


def claim(diagram: Diagram, suggestion: Suggestion, rivals: list[Suggestion]) -> list[str]:
    """Say in words what drawing it would assert, and what it would do to the fit."""
    link = suggestion.link(diagram, 0)
    if isinstance(link, Path) and link.kind == "loading":
        text = tr("Claims that {b} also measures {a}.")
    elif isinstance(link, Path) and link.source in diagram.descendants(link.target):
        text = tr("Claims that {a} affects {b}, which makes a feedback loop.")
    elif isinstance(link, Path):
        text = tr("Claims that {a} affects {b} directly.")
    elif link.ends <= diagram.endogenous:
        text = tr("Claims that {a} and {b} share a cause that the model lacks, such as wording.")
    elif link.ends & diagram.endogenous:
        text = tr("Claims that {a} and {b} are related in a way that no path accounts for.")
    else:
        text = tr("Claims that {a} and {b} are correlated.")
    gain = tr("χ² would fall by about {mi:.2f}. Expected value {epc:.3g}, standardized {std:.2f}.")
    lines = [
        text.format(a=diagram.variable[link.source].text, b=diagram.variable[link.target].text),
        gain.format(mi=suggestion.mi, epc=suggestion.epc, std=suggestion.sepc_all),
    ]
    same = [
        describe(s.key)
        for s in rivals
        if s != suggestion and s.equivalent == suggestion.equivalent > 0
    ]
    if same:
        text = tr("Equivalent to {others}: the data cannot choose between them.")
        lines.append(text.format(others=", ".join(same[:4])))
    return lines
