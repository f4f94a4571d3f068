"""Chooses a plan: a layered start, improved one move at a time."""

import math
import random
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from semstudio.diagram.layout.grid import PAGE_WIDTH, Grid, Plan
from semstudio.diagram.layout.indicators import WAYS, Side
from semstudio.diagram.layout.layers import first_columns, first_rows, groups
from semstudio.diagram.layout.score import score
from semstudio.diagram.layout.structure import Structure

_EFFORT = 9_000
"""Blocks and arrows looked at for each 30 variables. A count, unlike a clock, is repeatable."""

_RESTARTS = 8

_GAIN = 0.02
"""What a move must gain, so that plans of equal worth do not take turns."""

_DISLIKE: dict[Side, float] = {"left": 0.0, "right": 0.05, "top": 0.3, "bottom": 0.35}


class _Draft(NamedTuple):
    """A plan in which only some sides are chosen. The others follow from the places."""

    columns: tuple[int, ...]
    rows: tuple[int, ...]
    chosen: Mapping[int, Side]


def best_plan(grid: Grid) -> Plan:
    structure = grid.structure
    columns = first_columns(structure)
    draft = _Draft(tuple(columns), tuple(first_rows(structure, columns)), {})
    if not structure.causes:
        draft = draft._replace(chosen=dict.fromkeys(range(len(columns)), "left"))
        plan = _Search(grid).best(draft) if structure.arrows else _Search(grid).plan(draft)
        return _folded(grid, plan)
    starts = draft, *_stacked(structure), *_flanked(structure, draft)
    plans = [_Search(grid).best(start) for start in starts]
    return min(plans, key=lambda plan: score(grid, plan))


def _stacked(structure: Structure) -> Iterator[_Draft]:
    """Yield a start with a factor above its effect, where the boxes of just these two share a line.

    Side by side, their rows of boxes would push them far apart, and their common causes with them.
    """
    team = groups(len(structure.hubs), structure.ties)
    pairs = [
        (one, other)
        for one, other, *_ in structure.causes
        if team[one] == team[other] and team.count(team[one]) == 2
    ]
    if len(pairs) != 1:  # several such pairs are a panel, whose time runs rightwards
        return
    columns = first_columns(structure, pairs)
    if all(columns[e.one] < columns[e.other] or e[:2] in pairs for e in structure.causes):
        yield _Draft(tuple(columns), tuple(first_rows(structure, columns)), {})


def _flanked(structure: Structure, draft: _Draft) -> Iterator[_Draft]:
    """Yield a start with the covariates of single occasions on both flanks of the other causes.

    Their paths must pass outside the growth factors, which no single move achieves.
    """
    if len(structure.series) != 1:
        return
    time = {id_: n for n, id_ in enumerate(structure.series[0])}
    columns = draft.columns
    occasion = {
        edge.one: time[edge.target]
        for edge in structure.arrows
        if edge.target in time and columns[edge.other] - columns[edge.one] > 1
    }
    if not occasion:
        return
    rows = list(draft.rows)
    for column in set(columns):
        members = sorted(
            (block for block in range(len(rows)) if columns[block] == column),
            key=lambda block: (occasion.get(block, (len(time) - 1) / 2), draft.rows[block]),
        )
        for place, block in enumerate(members):
            rows[block] = 2 * place - len(members)
            if block in occasion:
                rows[block] += 2 if 2 * occasion[block] >= len(time) else -2
    yield draft._replace(rows=tuple(rows))


def _folded(grid: Grid, plan: Plan) -> Plan:
    """Break a column of factors that is too long for a page into two that face each other."""
    structure, ys = grid.structure, [y for _, y in grid.centres(plan)]
    group = groups(len(ys), [*structure.ties, *((e.one, e.other) for e in structure.arrows)])
    lengths = [forms["left"].extent[3] - forms["left"].extent[1] + 36 for forms in grid.forms]
    if sum(lengths) < 1.4 * PAGE_WIDTH * grid.scale:
        return plan
    order = sorted(range(len(ys)), key=ys.__getitem__)
    first: set[int] = set()
    for block in order:
        if 2 * sum(lengths[n] for n in order if group[n] in first) + lengths[block] <= sum(lengths):
            first.add(group[block])
    if not first:
        return plan
    columns = tuple(int(member not in first) for member in group)
    stacks = [[block for block in order if columns[block] == column] for column in (0, 1)]
    rows = tuple(2 * stacks[c].index(block) - len(stacks[c]) for block, c in enumerate(columns))
    return Plan(columns, rows, tuple("right" if column else "left" for column in columns))


class _Search:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.structure = grid, grid.structure
        count = len(self.structure.hubs)
        self.neighbours: list[list[int]] = [[] for _ in range(count)]
        for one, other, *_ in self.structure.arrows:
            self.neighbours[one].append(other)
            self.neighbours[other].append(one)
        group = groups(count, self.structure.ties)
        self.teams = [
            [block for block in range(count) if group[block] == leader]
            for leader in sorted(set(group))
            if self.structure.boxes[leader]
        ]
        links = len(self.structure.arrows) + len(self.structure.covariances)
        size = count + links + count * links / 25
        self.trials = int(_EFFORT * max(1.0, min(len(grid.sizes), 120) / 30) / size)

    def best(self, start: _Draft) -> Plan:
        """Descend from the start, then again from shaken copies of the best, while trials last."""
        best, least = self._descend(start)
        if self.structure.causes:
            draw, count = random.Random(0), len(start.rows)
            for attempt in range(_RESTARTS):
                shaken = best if attempt else self._arched(start)
                for _ in range(min(attempt, 2)):
                    block, step = int(draw.random() * count), int(draw.random() * 9) - 4
                    shaken = _moved(shaken, block, shaken.columns[block], shaken.rows[block] + step)
                draft, cost = self._descend(shaken)
                if cost < least - _GAIN:
                    best, least = draft, cost
        return self.plan(best)

    def _arched(self, draft: _Draft) -> _Draft:
        """Lift the inner columns above the outer ones, as in the usual figure of mediation."""
        columns, rows, _ = draft
        lifted = list(rows)
        for column in set(columns):
            members = [block for block in range(len(rows)) if columns[block] == column]
            levels = [rows[block] for block in members]
            outer = column in (0, max(columns))
            for block in members:
                lifted[block] -= (min(levels) + max(levels)) // 2 if outer else max(levels) + 3
        return draft._replace(rows=tuple(lifted))

    def _descend(self, draft: _Draft) -> tuple[_Draft, float]:
        plan = self.plan(draft)
        least, seen, count = score(self.grid, plan), {plan}, len(draft.rows)
        block = calm = 0
        while calm < count and self.trials > 0:
            calm += 1
            for trial in self._moves(draft, block):
                if (plan := self.plan(trial)) not in seen:
                    seen.add(plan)
                    self.trials -= 1
                    if (cost := score(self.grid, plan, least)) < least - _GAIN:
                        draft, least, calm = trial, cost, 0
            block = (block + 1) % count
        return draft, least

    def _moves(self, draft: _Draft, block: int) -> Iterator[_Draft]:
        columns, rows, chosen = draft
        column, row = columns[block], rows[block]
        for other in range(len(rows)):
            if other != block and columns[other] == column and abs(rows[other] - row) <= 6:
                swapped = list(rows)
                swapped[block], swapped[other] = rows[other], row
                yield draft._replace(rows=tuple(swapped))
        if not self.structure.causes:
            return
        for step in (-1, 1, -2, 2, -3, 3, -4, 4):
            yield _moved(draft, block, column, row + step)
        for shifted in self._other_columns(columns, block):
            for step in (0, -1, 1, -2, 2):
                yield _moved(draft, block, shifted, row + step)
        for team in self.teams:
            if block in team:
                for side in WAYS:
                    yield draft._replace(chosen={**chosen, block: side})
                    if block == team[0]:
                        yield draft._replace(chosen={**chosen, **dict.fromkeys(team, side)})

    def _other_columns(self, columns: tuple[int, ...], block: int) -> list[int]:
        """Return the neighbouring columns that keep the block between its causes and effects."""
        causes = [columns[edge.one] for edge in self.structure.causes if edge.other == block]
        effects = [columns[edge.other] for edge in self.structure.causes if edge.one == block]
        if not causes and any(block in edge[:2] for edge in self.structure.covariances):
            return []
        low, high = max(causes, default=-1), min(effects, default=max(columns) + 1)
        return [c for c in (columns[block] - 1, columns[block] + 1) if low < c < high]

    def plan(self, draft: _Draft) -> Plan:
        sides: list[Side] = ["left"] * len(draft.rows)
        for team in self.teams:
            free = self._free_side(draft, team)
            for block in team:
                sides[block] = draft.chosen.get(block, free)
        top = min(draft.rows)
        return Plan(draft.columns, tuple([row - top for row in draft.rows]), tuple(sides))

    def _free_side(self, draft: _Draft, team: list[int]) -> Side:
        """Return the side that faces away from the team's arrows and from the other blocks."""
        columns, rows, _ = draft
        cost = dict(_DISLIKE)
        for block in team:
            column, row = columns[block], rows[block]
            for other in self.neighbours[block]:
                dx, dy = 3 * (columns[other] - column), rows[other] - row
                length = math.hypot(dx, dy)
                cost["right" if dx > 0 else "left"] += 2 * (dx / length) ** 2
                cost["bottom" if dy > 0 else "top"] += 2 * (dy / length) ** 2
            for other_column, other_row in zip(columns, rows, strict=True):
                if other_column == column and other_row != row:
                    cost["bottom" if other_row > row else "top"] += 1
                elif other_column != column and abs(other_row - row) < 2:
                    cost["right" if other_column > column else "left"] += 1
        return min(cost, key=cost.__getitem__)


def _moved(draft: _Draft, block: int, column: int, row: int) -> _Draft:
    """Put a block in a place, and push those in its way up and down."""
    columns, rows = list(draft.columns), list(draft.rows)
    downwards = row > rows[block]
    columns[block], rows[block] = column, row
    others = sorted((rows[n], n) for n in range(len(rows)) if columns[n] == column and n != block)
    below = [n for level, n in others if level > row or (level == row and downwards)]
    above = [n for _, n in reversed(others) if n not in below]
    for pushed, way in ((below, 1), (above, -1)):
        edge = row
        for other in pushed:
            edge = rows[other] = way * max(way * rows[other], way * edge + 2)
    chosen = {other: side for other, side in draft.chosen.items() if other != block}
    return _Draft(tuple(columns), tuple(rows), chosen)
