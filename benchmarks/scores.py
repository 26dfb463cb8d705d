"""Our held-out scores on the bundled samples, beside those of the exported script's libraries."""

import subprocess
import sys
import tempfile
import zipfile
from io import BytesIO
from pathlib import Path

from lab.compare import contenders, exports, folds, outcome
from lab.compare.contenders import Contender
from lab.data import samples
from lab.learners import LEARNERS

LINE_UP = [Contender("least-squares"), *(each for each in map(Contender, LEARNERS) if each.boosts)]


def theirs(found: outcome.Outcome) -> dict[str, float]:
    """What the exported script prints. A warning from any library counts as a failure."""
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(BytesIO(exports.bundle(found))).extractall(folder)
        command = [sys.executable, "-W", "error", str(Path(folder, "compare.py"))]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode or run.stderr:
        raise RuntimeError(run.stderr[-2_000:])
    lines = (
        line.split(", on screen")[0] for line in run.stdout.splitlines() if "on screen" in line
    )
    return {line.split(":")[0]: float(line.split()[-1]) for line in lines}


def main() -> None:
    print("| Sample | Score |", " | ".join(contenders.names(LINE_UP, False)), "|")
    print("| --- " * (len(LINE_UP) + 2) + "|")
    for code in ("tips", "gapminder", "penguins", "iris", "moons"):
        data = samples.dataset(code)
        by = next((each for each in data.markers if each.suspect), None)
        real = theirs(found := outcome.run(folds.make(data, by), LINE_UP))
        cells = [f"{each.loss:.3f} / {real[each.name]:.3f}" for each in found.entries[:-1]]
        print(f"| {data.name} | {'log loss' if data.classes else 'RMSE'} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
