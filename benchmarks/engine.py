"""Times a fit from Python and from the shell: `python benchmarks/engine.py`."""

import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

from studies import study

import semstudio


def milliseconds(job, repeat):
    return 1000 * min(timeit.repeat(job, number=1, repeat=repeat))


def measure(factors, items, n, folder):
    syntax, data = study(factors, items, n)
    (folder / "model.lav").write_text(syntax)
    data.to_csv(folder / "data.csv", index=False, float_format="%.4f")

    def python():
        result = semstudio.fit(syntax, data)
        return result.parameters, result.fit_measures

    def shell(*arguments):
        command = [sys.executable, "-m", "semstudio", *arguments, "model.lav", "--data", "data.csv"]
        return lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True)

    print(
        f"{factors * items:4} variables, {n:7,} cases: Python {milliseconds(python, 5):6.1f} ms, "
        f"shell fit {milliseconds(shell('fit'), 2):5.0f} ms, "
        f"render {milliseconds(shell('render', '-o', 'figure.svg'), 2):5.0f} ms"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for size in ((3, 3, 200), (8, 5, 2000), (12, 10, 100_000), (30, 10, 5000)):
            measure(*size, Path(name))
