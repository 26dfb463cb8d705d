"""A saved model of 1,000 trees of depth 8, with a table of 20,000 rows: from bytes to pictures."""

import json
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.report import seconds
from lab import memory
from lab.data import roles
from lab.data.loaded import Loaded, Upload
from lab.data.reading import read_table
from lab.models.brought import bring
from lab.player import wire
from lab.stage import topic
from lab.stage.form import Form
from lab.visit import Visit

TREES, DEPTH, ROWS, COLUMNS = 1_000, 8, 20_000, 20


def table() -> tuple[pd.DataFrame, pd.Series]:
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(ROWS, COLUMNS)).round(3)).add_prefix("x")
    return X, (np.sin(2 * X.x0) + X.x1 * X.x2 + X.x3 + random.normal(size=ROWS)).round(3)


def trained(library: str) -> bytes:
    (X, y), real = table(), import_module(library.partition(" ")[0])
    if library.startswith("xgboost"):
        options = {"max_depth": DEPTH, "learning_rate": 0.05, "nthread": 1}
        return bytes(real.train(options, real.DMatrix(X, y), TREES).save_raw(library.split()[1]))
    if library == "lightgbm":
        options = {"max_depth": DEPTH, "num_leaves": 2**DEPTH, "num_threads": 1, "verbose": -1}
        return str(real.train(options, real.Dataset(X, y), TREES).model_to_string()).encode()
    model = real.CatBoostRegressor(
        TREES, depth=DEPTH, border_count=32, thread_count=1, verbose=0, allow_writing_files=False
    )
    with TemporaryDirectory() as folder:
        model.fit(X, y).save_model(path := Path(folder, "model"), format="json")
        return path.read_bytes()


def show(visit: Visit, scene: str, **address: object) -> None:
    """All that the server does for a scene."""
    assert visit.table
    script = topic.load("model", scene).script
    form = Form(visit.table.dataset, {key: str(own) for key, own in address.items()}, visit)
    options = script.controls(form)
    json.dumps(wire.encode(script.build(form.data, options)))


def measure(content: bytes) -> dict[str, float]:
    X, y = table()
    file, visit = Upload("t.csv", X.assign(y=y).to_csv(index=False).encode()), Visit()
    own = read_table(file.content, file.name)
    visit.load(Loaded(own, roles.for_target(own, "y"), upload=file))
    memory.own.set(visit.results)
    for scene in ("rounds", "forest", "tree", "explain"):  # the server imports these as it starts
        topic.load("model", scene)
    found = {"read": seconds(lambda: setattr(visit, "model", bring(content, "model")))}
    found["first picture"] = found["read"] + seconds(partial(show, visit, "rounds"))
    found["forest"] = seconds(partial(show, visit, "forest"))
    trees = [partial(show, visit, "tree", round=number) for number in (1, 33, 499, 866, 999)]
    found["slowest tree"] = max(map(seconds, trees))
    return found | {"explain a row": seconds(partial(show, visit, "explain"))}


def main() -> None:
    for library in ("xgboost json", "xgboost ubj", "lightgbm", "catboost"):
        found = measure(content := trained(library))
        times = ", ".join(f"{name} {value:.2f} s" for name, value in found.items())
        print(f"{library}, {len(content) / 2**20:.0f} MB: {times}", flush=True)


if __name__ == "__main__":
    main()
