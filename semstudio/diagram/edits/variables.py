"""Adding and naming variables."""

from collections.abc import Collection, Iterable, Sequence
from itertools import count

from msgspec.structs import replace

from semstudio.diagram.drawing import FREE, ZERO, Diagram, Id, Point, Variable
from semstudio.diagram.edits.change import Change
from semstudio.diagram.layout.indicators import own_indicators
from semstudio.diagram.layout.room import make_room
from semstudio.errors import ModelError, listing
from semstudio.errors.language import tr

ROW_PITCH = 72.0


def unused_name(diagram: Diagram, stem: str, columns: Collection[str] = (), first: int = 1) -> str:
    names = (f"{stem}{n}" for n in count(first))
    return next(name for name in names if name not in diagram.named and name not in columns)


def add_variable(diagram: Diagram, name: str, at: Point, latent: bool = False) -> Change:
    _require_unused(diagram, name)
    variable = Variable(diagram.next_id, name, latent, *at, mean=ZERO if latent else FREE)
    return Change(diagram.with_items([variable]), selected=frozenset({variable.id}))


def add_boxes(diagram: Diagram, columns: Sequence[str], at: Point) -> Change:
    """Add a box for each column that has none yet, in a column around `at`."""
    present = [name for name in columns if name in diagram.named]
    new = [name for name in columns if name not in diagram.named]
    for row, name in enumerate(new):
        y = at[1] + (row - (len(new) - 1) / 2) * ROW_PITCH
        diagram = add_variable(diagram, name, (at[0], y)).diagram
    diagram = make_room(diagram, {diagram.named[name].id for name in new})
    note = tr("Already in the diagram: {names}.").format(names=listing(present)) if present else ""
    return Change(diagram, note, frozenset(diagram.named[name].id for name in columns))


def bind(diagram: Diagram, box: Id, column: str) -> Change:
    """Let a box stand for this column. It keeps its arrows."""
    variable = diagram.variable[box]
    if column != variable.name:
        _require_unused(diagram, column)
        diagram = diagram.with_items([replace(variable, name=column)])
    return Change(diagram, selected=frozenset({box}))


def rename(diagram: Diagram, id_: Id, text: str, columns: Collection[str] = ()) -> Change:
    """Give a variable the text typed on it.

    A box keeps its column unless the text names another. The text is then its display label.
    """
    variable, text = diagram.variable[id_], text.strip()
    if text == variable.text:
        return Change(diagram)
    if not variable.latent and text not in columns:  # SPSS takes X9 and x9 for the same column.
        others = (name for name in columns if name != variable.name)
        text = next((name for name in others if name.casefold() == text.casefold()), text)
    if text and not variable.latent and variable.name in columns and text not in columns:
        note = tr("The box shows “{text}”, and still stands for the column {name}.")
        note = note.format(text=text, name=variable.name)
        return Change(diagram.with_items([replace(variable, title=text)]), note)
    return set_name(diagram, id_, text or variable.name, columns).then(
        lambda named: set_title(named, id_, "")
    )


def set_name(diagram: Diagram, id_: Id, name: str, columns: Collection[str] = ()) -> Change:
    if not name:
        raise ModelError(tr("A variable needs a name."), "bad_name")
    if diagram.variable[id_].latent and name in columns:
        message = tr("{name} is a column of the data, so a latent variable cannot have that name.")
        raise ModelError(message.format(name=name), "name_clash", [name])
    return Change(bind(diagram, id_, name).diagram)


def set_title(diagram: Diagram, id_: Id, title: str) -> Change:
    return Change(diagram.with_items([replace(diagram.variable[id_], title=title)]))


def _require_unused(diagram: Diagram, name: str) -> None:
    if name in diagram.named:
        message = tr("{name} is already in the diagram.").format(name=name)
        raise ModelError(message, "name_clash", [name])


def with_indicators(diagram: Diagram, ids: Iterable[Id]) -> frozenset[Id]:
    """Return these items, and the indicators that travel with the factors among them."""
    chosen = frozenset(ids)
    factors = chosen.intersection(diagram.loadings)
    return chosen.union(box.id for factor in factors for box in own_indicators(diagram, factor))
