"""Models that several tests share, and random ones."""

import numpy as np
import pandas as pd

import semstudio
from semstudio.diagram.convert import from_table
from semstudio.diagram.layout.tidy import tidy
from semstudio.model.defaults import complete
from semstudio.model.parser import parse

HS = "visual =~ x1 + x2 + x3\ntextual =~ x4 + x5 + x6\nspeed =~ x7 + x8 + x9"


def table_of(syntax, groups=("",), **options):
    return complete(parse(syntax), groups, **options)


def drawn(syntax, laid_out=False):
    diagram = from_table(table_of(syntax))
    return tidy(diagram) if laid_out else diagram


def random_study(seed, n=400):
    """Return the syntax of a model in which only markers and zeros are fixed, and data for it."""
    rng = np.random.default_rng(seed)
    columns = {name: rng.standard_normal(n) for name in ("z1", "z2")}
    lines, factors = [], []
    for k in range(rng.integers(2, 5)):
        factor = rng.standard_normal(n) + 0.5 * columns[f"z{k % 2 + 1}"]
        factors.append(factor + (rng.uniform(0.3, 0.6) * factors[-1] if k else 0))
        items = [f"f{k}_{i}" for i in range(rng.integers(3, 6))]
        for item in items:
            loading = rng.choice([1, 1, -1]) * rng.uniform(0.6, 1.0)
            columns[item] = loading * factors[k] + 0.7 * rng.standard_t(7, n) + rng.normal(0, 3)
        lines += [f"F{k} =~ {' + '.join(items)}", f"F{k} ~ z{k % 2 + 1}"]
        if k:
            lines.append(f"F{k} ~ F{k - 1}")
    extras = ["F0 ~ F1", "f0_1 ~~ f1_1", "F1 =~ f0_2", "f1_2 ~ z1", "f0_0 ~~ 0*f1_0"]
    lines += [line for line in extras if rng.random() < 0.5]
    columns["g"] = rng.choice(["a", "b", "c"], n)
    return "\n".join(lines), pd.DataFrame(columns)


def survey():
    """Holzinger and Swineford's tests, with copies that have gaps (m) or few categories (o)."""
    data = semstudio.open_sample("holzinger_swineford").data.table.copy()
    case = np.arange(len(data))
    for k in range(1, 10):
        x = data[f"x{k}"]
        data[f"m{k}"] = x.mask((case * (k + 2) + k * k) % 13 == 0)
        cuts = x.mean() + x.std() * np.array([0.2] if k == 3 else [-0.8, 0.0, 0.9])
        data[f"o{k}"] = np.searchsorted(cuts, x) + 1.0
    data["m4"] = data.m4.mask((data.x9 > 6) & (case % 2 == 0))
    data["o6"] = data.o6.mask(case % 17 == 0)
    return data.assign(room=case // 7, weight=0.5 + case % 5 / 2)
