"""Times each estimator, with its peak memory, at two sizes: `python benchmarks/estimators.py`."""

import timeit
import tracemalloc

import numpy as np
from studies import study

import semstudio

SIZES = (10_000, 100_000)


def cases(n):
    """Yield a name, the syntax, data and options, for 20 items on 4 factors."""
    syntax, data = study(4, 5, n)
    rng = np.random.default_rng(1)
    gaps = data.mask(rng.random(data.shape) < 0.05)
    likert = data.apply(lambda x: np.searchsorted(x.quantile([0.1, 0.3, 0.6, 0.85]), x))
    for name in ("ML", "MLM", "MLR", "MLMV", "MLMVS", "GLS", "ULS", "DWLS", "WLS"):
        yield name, syntax, data, {"estimator": name}
    design = data.assign(site=np.arange(n) // 20, weight=rng.uniform(0.5, 2, n))
    yield "MLR, clusters and weights", syntax, design, {"cluster": "site", "weights": "weight"}
    yield "FIML", syntax, gaps, {}
    yield "FIML, MLR", syntax, gaps, {"estimator": "MLR"}
    for name in ("WLSMV", "ULSMV"):
        yield name, syntax, likert, {"estimator": name, "ordered": list(data)}
    mixed = likert.iloc[:, :10].join(data.iloc[:, 10:])
    yield "WLSMV, half continuous", syntax, mixed, {"ordered": list(data)[:10]}


def measure(syntax, data, options):
    def job():
        result = semstudio.fit(syntax, data, **options)
        return result.parameters, result.fit_measures

    seconds = min(timeit.repeat(job, number=1, repeat=2))
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return 1000 * seconds, peak / 1e6


if __name__ == "__main__":
    for small, large in zip(*map(cases, SIZES), strict=True):
        (ms, mb), (more_ms, more_mb) = measure(*small[1:]), measure(*large[1:])
        print(
            f"{small[0]:26} {ms:6.0f} and {more_ms:6.0f} ms ({more_ms / ms:4.1f}x), "
            f"{mb:4.0f} and {more_mb:4.0f} MB ({more_mb / mb:4.1f}x)"
        )
