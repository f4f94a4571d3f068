"""Makes the steps whose content is computed from the data or from a fit."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from itertools import count

import numpy as np
import pandas as pd

from semstudio.data.dataset import Dataset
from semstudio.data.draft import Draft, cases_of
from semstudio.data.steps import AddScores
from semstudio.errors import DataError
from semstudio.errors.language import tr


def scores_step(data: Dataset, columns: Mapping[str, pd.Series], label: str) -> AddScores:
    """Return the step that adds these columns. One whose name is taken gets a number."""
    read, names = cases_of(data.as_read).index, list(data.names)
    for wanted in columns:
        tries = (wanted if n == 1 else f"{wanted}_{n}" for n in count(1))
        names.append(next(name for name in tries if name not in names))
    values = b"".join(column.reindex(read).to_numpy("<f8").tobytes() for column in columns.values())
    key = blake2b(values, digest_size=16).hexdigest()
    return AddScores(tuple(names[len(data.names) :]), label, key, values)


def allot(
    data: Dataset, items: Sequence[str], parcels: int, balanced: bool
) -> tuple[tuple[str, ...], ...]:
    """Deal the items out to the parcels in turn.

    With `balanced`, they are ranked by their correlation with the mean of the other items, and
    dealt there and back (1, 2, 3, 3, 2, 1), so that each parcel gets strong and weak ones.
    """
    Draft(data).require_numbers(items)
    if not 1 <= parcels < len(items):
        raise DataError(tr("Choose more items than there are parcels."), "bad_step")
    order, places = list(items), list(range(parcels))
    if balanced:
        table = cases_of(data)[order]
        total, answered = table.sum(axis=1), table.count(axis=1)
        with np.errstate(all="ignore"):
            strength = {n: c.corr((total - c) / (answered - 1)) for n, c in table.items()}
        order.sort(key=lambda name: -np.nan_to_num(strength[name]))
        places += reversed(places)
    place = {name: places[at % len(places)] for at, name in enumerate(order)}
    return tuple(tuple(name for name in items if place[name] == at) for at in range(parcels))
