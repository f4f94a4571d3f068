"""From a diagram to its parameter table, and back. Nothing is added in either direction."""

from itertools import count

from msgspec.structs import asdict, replace

from semstudio.diagram.drawing import (
    FREE,
    ZERO,
    Covariance,
    Diagram,
    Id,
    Item,
    Parameter,
    Path,
    Setting,
    Variable,
)
from semstudio.model.table import (
    COVARIANCE,
    LOADING,
    MEAN,
    REGRESSION,
    SCALE,
    THRESHOLD,
    Key,
    Row,
    Table,
    check_size,
)


def key_of(diagram: Diagram, link: Path | Covariance) -> Key:
    source, target = diagram.variable[link.source].name, diagram.variable[link.target].name
    if isinstance(link, Covariance):
        return source, COVARIANCE, target
    return (source, LOADING, target) if link.kind == "loading" else (target, REGRESSION, source)


def to_table(diagram: Diagram, groups: tuple[str, ...] = ("",)) -> Table:
    """Return the table of exactly what is drawn. Each row's `origin` is its item's id."""
    check_size(len(diagram.variables))
    drawn: list[tuple[Key, Parameter, Id]] = [
        (key_of(diagram, link), link.parameter, link.id) for link in diagram.links
    ]
    drawn += [((v.name, COVARIANCE, v.name), v.variance, v.id) for v in diagram.variables]
    if diagram.means:
        drawn += [((v.name, MEAN, ""), v.mean, v.id) for v in diagram.variables]
    for v in diagram.variables:
        drawn += [((v.name, THRESHOLD, name), parameter, v.id) for name, parameter in v.thresholds]
        drawn += [((v.name, SCALE, v.name), v.scale, v.id)] if v.scale else []
    rows = []
    for group, name in enumerate(groups):
        for key, parameter, origin in drawn:
            setting = parameter.in_group(name) if parameter.by_group else parameter
            free = setting if setting.value is None else FREE
            # A factor's mean of 0 and variance of 1 only set its origin and its scale.
            factor = origin in diagram.loadings
            by_default = factor and setting.value == (0 if key[1] == MEAN else 1)
            by_default = by_default or parameter == FREE
            stated = setting.value, setting.label, free.start
            rows.append(Row(*key, group, *stated, origin, by_default, free.lower, free.upper))
    return Table(
        observed=tuple(v.name for v in diagram.variables if not v.latent),
        latent=tuple(v.name for v in diagram.variables if v.latent),
        rows=tuple(rows),
        groups=groups,
        constraints=diagram.constraints,
    )


def from_table(table: Table) -> Diagram:
    """Return the table as a diagram with every variable at the origin, ready for `layout`."""
    ids = count(1)
    variables = {name: Variable(next(ids), name) for name in table.observed}
    variables |= {name: Variable(next(ids), name, True, mean=ZERO) for name in table.latent}
    links: list[Item] = []
    uncorrelated = []
    for position, row in enumerate(table.pattern):
        parameter = _parameter(table.across_groups(position), table.groups)
        if row.lhs in table.ordinal and not (row.is_arrow or row.is_covariance):
            # What the data's categories decide is not drawn, so that the data may change.
            if all(r.by_default and not r.label for r in table.across_groups(position)):
                continue
            if parameter is FREE and row.op != THRESHOLD:  # It would read as the default.
                parameter = Parameter(start=float(row.op != MEAN))
        if row.op == THRESHOLD:
            thresholds = (*variables[row.lhs].thresholds, (row.rhs, parameter))
            variables[row.lhs] = replace(variables[row.lhs], thresholds=thresholds)
        elif row.op == SCALE:
            variables[row.lhs] = replace(variables[row.lhs], scale=parameter)
        elif row.op == MEAN:
            variables[row.lhs] = replace(variables[row.lhs], mean=parameter)
        elif row.is_variance:
            variables[row.lhs] = replace(variables[row.lhs], variance=parameter)
        elif row.is_arrow:
            source, target = (variables[name].id for name in row.ends)
            path = Path(next(ids), source, target, parameter)
            links.append(replace(path, kind="loading") if row.op == LOADING else path)
        elif table.is_absent(position):
            uncorrelated.append((variables[row.lhs].id, variables[row.rhs].id))
        else:
            ends = variables[row.lhs].id, variables[row.rhs].id
            links.append(Covariance(next(ids), *ends, parameter))
    diagram = Diagram(
        means=table.has_means, uncorrelated=tuple(uncorrelated), constraints=table.constraints
    )
    return diagram.with_items([*variables.values(), *links])


def _parameter(rows: tuple[Row, ...], groups: tuple[str, ...]) -> Parameter:
    first, *others = (
        Setting(row.value, row.label, row.start, row.lower, row.upper) for row in rows
    )
    departing = tuple(pair for pair in zip(groups[1:], others, strict=True) if pair[1] != first)
    parameter = Parameter(**asdict(first), by_group=departing)
    return FREE if parameter == FREE else parameter
