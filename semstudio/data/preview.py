"""A reading as it is shown before import: what was understood, and what is still open."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from msgspec import structs

from semstudio.data.dataset import Dataset, ReadOptions
from semstudio.data.grid import Found
from semstudio.data.moments import Moments
from semstudio.data.read import read_dataset, read_pasted
from semstudio.errors import DataError
from semstudio.errors.language import tr

_SETTLED_BY_OPTIONS = {"bad_encoding", "bad_row", "bad_matrix", "bad_option", "bad_n", "no_cases"}


class Preview(NamedTuple):
    """Attributes:
    problem: what stands in the way. A matrix that lacks only its N or its names comes with it.
    options: those asked for, and the first sheet with data where there are several.
    """

    data: Dataset | None
    found: Found
    options: ReadOptions
    problem: DataError | None = None

    @property
    def hopeless(self) -> bool:
        """No choice in the preview could make the source readable."""
        if self.problem is None or self.data is not None:
            return False
        return not self.found.format or self.problem.code not in _SETTLED_BY_OPTIONS


def preview(source: Path | str, options: ReadOptions) -> Preview:
    """Read a file, or pasted text. It raises no DataError."""
    found = Found()
    try:
        if isinstance(source, Path):
            return Preview(read_dataset(source, options, found), found, options)
        return Preview(read_pasted(source, options, found), found, options)
    except DataError as error:
        if error.code == "needs_sheet" and error.choices:
            # A sheet that was chosen once, and is gone, is as good as no choice.
            again = preview(source, structs.replace(options, sheet=error.choices[0]))
            again.found.unsure_of_sheet = True
            return again
        # A matrix stays in view while its N or its names are being typed.
        if error.code in ("needs_n", "bad_n"):
            shown = preview(source, structs.replace(options, n=2))
            if error.code == "bad_n":
                error = DataError(tr("The sample size must be a whole number above 1."), "bad_n")
            return Preview(shown.data, shown.found, options, shown.problem or error)
        if error.code == "bad_option" and found.is_matrix and options.names:
            shown = preview(source, structs.replace(options, names=()))
            return Preview(shown.data, shown.found, options, error)
        return Preview(None, found, options, error)


def as_printed(matrix: Moments, correlations: bool) -> pd.DataFrame:
    """Return M, SD and the lower triangle, to compare with the source."""
    cov, names = matrix.cov.to_numpy(), list(matrix.columns)
    sd = np.sqrt(cov.diagonal())
    cells = np.where(np.tri(len(cov), dtype=bool), cov, np.nan)
    parts = [] if matrix.means is None else [matrix.means.rename("M")]
    if not matrix.is_correlation:
        parts.append(pd.Series(sd, names, name="SD"))
    triangle = pd.DataFrame(cells / np.outer(sd, sd) if correlations else cells, names, names)
    return pd.concat([*parts, triangle], axis=1)
