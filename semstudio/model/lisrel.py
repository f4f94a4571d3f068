"""Sorts a model's variables into LISREL's kinds (Jöreskog 1973).

    y = ν + Λ(η, ξ) + ε,  Cov ε = Θ        η = α + Bη + Γξ + ζ,  Cov ζ = Ψ,  Cov ξ = Φ

An observed variable that does more than measure factors stands among η or ξ as itself, with a
loading of 1 and no error. A ξ that covaries with a disturbance has to be counted among η.
"""

from typing import NamedTuple

from semstudio.model.table import Table


class Kinds(NamedTuple):
    indicators: tuple[str, ...]
    eta: tuple[str, ...]
    xi: tuple[str, ...]


def kinds(table: Table) -> Kinds:
    arrows = [row.ends for row in table.pattern if row.is_arrow]
    covaried = [
        {row.lhs, row.rhs}
        for position, row in enumerate(table.pattern)
        if row.is_covariance and not table.is_absent(position)
    ]

    def closed(names: set[str]) -> set[str]:
        while more := {name for pair in covaried if pair & names for name in pair} - names:
            names |= more
        return names

    measures = {target for source, target in arrows if source in table.latent}
    structural = closed(
        {*table.latent, *(source for source, _ in arrows), *set(table.observed) - measures}
    )
    eta = closed(structural & table.endogenous)
    order = table.latent + table.observed
    return Kinds(
        tuple(name for name in table.observed if name not in structural),
        tuple(name for name in order if name in eta),
        tuple(name for name in order if name in structural - eta),
    )
