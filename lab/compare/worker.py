"""Train a fold in a process of its own. Threads gain nothing: `np.add.at` holds Python's lock.

The rows go to it through a pipe, never a file, and its memory goes when the fold ends.
It starts for every fold, so it must not import pandas, which would double the wait.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from lab.compare import training
from lab.compare.contenders import Contender
from lab.data.dataset import Dataset

ROOT = Path(__file__).parents[2]


def train(
    contender: Contender,
    data: Dataset,
    fold: training.Fold,
    rounds: int,
    cancelled: Callable[[], bool] = bool,
) -> training.Result:
    if cancelled():
        raise training.CancelledError
    pipe, unlogged = subprocess.PIPE, subprocess.DEVNULL  # an error could quote a user's cells
    command = [sys.executable, "-m", __name__]
    with subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, stderr=unlogged) as child:
        assert child.stdin
        pickle.dump((contender, data, fold, rounds), child.stdin)
        while not cancelled():
            try:
                return pickle.loads(child.communicate(timeout=0.2)[0])
            except subprocess.TimeoutExpired:
                continue
        child.kill()
    raise training.CancelledError


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)  # pages, and a browser on this machine, come first
    pickle.dump(training.train(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
