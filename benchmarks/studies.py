"""Simulated studies of any size, for timing."""

import numpy as np
import pandas as pd


def study(factors, items, n, seed=0):
    """Return the syntax of a chain of factors, and data that it fits roughly."""
    rng = np.random.default_rng(seed)
    columns, lines, factor = {}, [], rng.standard_normal(n)
    for k in range(factors):
        previous, factor = factor, 0.5 * factor + 0.85 * rng.standard_normal(n)
        names = [f"q{k + 1}_{i + 1}" for i in range(items)]
        for name in names:
            common = rng.uniform(0.5, 0.9) * factor + rng.normal(0, 0.05) * previous
            columns[name] = common + 0.6 * rng.standard_normal(n)
        lines.append(f"F{k + 1} =~ {' + '.join(names)}")
        lines += [f"F{k + 1} ~ F{k}"] * bool(k)
    return "\n".join(lines), pd.DataFrame(columns)
