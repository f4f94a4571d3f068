"""Times the reading of a 100 MB CSV against pandas, and against a tenth of its rows.

Each reading has a process of its own. Times are the least CPU seconds of three, and memory is the
process's peak. It exits with 1 if a target is missed.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import charset_normalizer
import numpy as np
import pandas as pd

from semstudio.data.read import read_dataset
from semstudio.data.text import ENCODINGS

COLUMNS, MEGABYTES = 20, 100
READERS = {
    "pandas": pd.read_csv,
    "decoding": lambda path: str(
        charset_normalizer.from_bytes(path.read_bytes(), cp_isolation=ENCODINGS).best()
    ),
    "semstudio": read_dataset,
}


def write_files(folder: Path, kind: str) -> None:
    """Measurements have three decimals. A survey has five-point items, gaps and a text column."""
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(10_000, COLUMNS)).round(3)).add_prefix("x")
    if kind == "survey":
        table = (table + 3).round().clip(1, 5).mask(rng.random(table.shape) < 0.03).astype("Int64")
        table.insert(0, "region", rng.choice(["north", "south", "서울"], len(table)))
    head, block = table.to_csv(index=False).encode().split(b"\n", 1)
    tenth = round(MEGABYTES * 1e5 / len(block))
    for name, times in (("small", tenth), ("large", 10 * tenth)):
        with (folder / name).open("wb") as file:
            file.writelines([head + b"\n", *[block] * times])


def peak() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def measure(reader: str, path: Path) -> tuple[float, float]:
    """Return the seconds and the peak in MB."""
    began = time.process_time()
    READERS[reader](path)
    return time.process_time() - began, peak()


def best(reader: str, path: Path) -> tuple[float, float]:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        return min(pool.map(measure, [reader] * 3, [path] * 3))


def main() -> int:
    met = []
    for kind in ("measurements", "survey"):
        with TemporaryDirectory() as name:
            write_files(folder := Path(name), kind)
            (pandas, *_), (decoding, *_), large = (best(r, folder / "large") for r in READERS)
            small = best("semstudio", folder / "small")
            print(f"{kind}, {(folder / 'large').stat().st_size / 1e6:.0f} MB")
        print(f"  pandas.read_csv {pandas:.2f} s, decoding {decoding:.2f} s")
        for what, value, limit in (
            ("seconds", large[0], 2 * pandas + decoding),
            ("peak MB", large[1], 1500),
            ("time for ten times the rows", large[0] / small[0], 10),
            ("memory for ten times the rows", large[1] / small[1], 10),
        ):
            met.append(value <= limit)
            print(f"  {what:34}{value:8.2f}  at most {limit:7.2f}  {'' if met[-1] else 'MISSED'}")
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
