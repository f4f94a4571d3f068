"""Dashed arrows laid over a figure, for what the model does not have. They move nothing in it."""

import math
from collections.abc import Sequence
from dataclasses import replace as changed
from typing import NamedTuple

from msgspec.structs import replace

from semstudio.diagram.drawing import Covariance, Path
from semstudio.diagram.geometry.labels import LabelKey, label_box, place_labels
from semstudio.diagram.geometry.measure import measure
from semstudio.diagram.geometry.text import text_size
from semstudio.diagram.layout.bends import steer
from semstudio.render.figure import NAME_SIZE, Figure
from semstudio.render.marks import ArrowMark, Font, Mark, TextMark

MOST_STEERED = 10
CLEARANCE = 10.0
"""The room wanted left and right of a label, without which it seems to name two arrows."""


class Ghost(NamedTuple):
    """The link's id is negative, so that it is never taken for an item of the diagram."""

    link: Path | Covariance
    text: str


def ghost_marks(figure: Figure, ghosts: Sequence[Ghost], colour: str) -> list[Mark]:
    diagram, geometry = figure.diagram, figure.geometry
    ghosts = [ghost for ghost in ghosts if ghost.link.ends <= diagram.variable.keys()]
    if not ghosts:
        return []
    # Error terms are pinned, or new arrows would push them aside.
    pinned = diagram.with_items(
        replace(v, error_offset=(circle.x - v.x, circle.y - v.y))
        for v in diagram.variables
        if (circle := geometry.errors.get(v.id))
    )
    routes, spans = dict(geometry.routes), dict(geometry.spans)
    for kind in (Covariance, Path):  # apart, since a path may give its target an error term
        links = [ghost.link for ghost in ghosts if isinstance(ghost.link, kind)]
        drawn = pinned.with_items(links)
        for link in links[:MOST_STEERED]:
            drawn = steer(drawn, link.id)
        found = measure(drawn, NAME_SIZE, figure.view.error_circles) if links else geometry
        routes |= {link.id: found.routes[link.id] for link in links}
        spans |= {link.id: found.spans[link.id] for link in links}

    both, font = (
        changed(geometry, routes=routes, spans=spans),
        Font(12, False, figure.view.font_family),
    )
    sizes: dict[LabelKey, tuple[float, float]] = {
        key: box[2:4] for key, box in figure.boxes.items()
    }
    for link, text in ghosts:
        width, height = text_size(text, font.size)
        sizes[link.id, "link"] = width + 4, height - 1
    whole = pinned.with_items(ghost.link for ghost in ghosts)
    places = place_labels(whole, both, sizes, figure.placements)
    roomy: dict[LabelKey, tuple[float, float]] = {}
    for link, _ in ghosts:
        key: LabelKey = link.id, "link"
        size = sizes[key][0] + 2 * CLEARANCE, sizes[key][1]
        box = label_box(both, key, places[key], size)
        others = (routes[other.id] for other, _ in ghosts if other is not link)
        if any(box.contains(route.at(n / 64)) for route in others for n in range(65)):
            roomy[key] = size
    kept = {key: place for key, place in places.items() if key not in roomy}
    places = place_labels(whole, both, sizes | roomy, kept)
    for key in roomy:  # The room is not wanted towards its own arrow.
        share, left = places[key]
        closer = CLEARANCE * abs(routes[key[0]].left(share)[0])
        places[key] = share, left and left - math.copysign(closer, left)
    marks: list[Mark] = [
        ArrowMark(
            link.id, "body", routes[link.id], colour, 1.3, 1 + isinstance(link, Covariance), True
        )
        for link, _ in ghosts
    ]
    for link, text in ghosts:
        box = label_box(both, (link.id, "link"), places[link.id, "link"], sizes[link.id, "link"])
        marks.append(TextMark(link.id, "label", box, text, font, colour, figure.style.paper))
    return marks
