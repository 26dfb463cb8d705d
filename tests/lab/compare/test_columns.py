import numpy as np
import pandas as pd

from lab.data import roles
from lab.data.reading import from_frame


def test_giveaways_start_switched_off_and_a_strong_column_stays_on():
    random = np.random.default_rng(0)
    a, b, other = random.integers(500, size=(3, 100))
    columns = {
        "userId": random.permutation(100) + 7,
        "a": a,
        "again": a,
        "b": b,
        "other": other,
        "rescaled": 1.8 * (a + b) + 32,
        "near": a + b + random.normal(0, 9, 100),
        "y": a + b,
    }
    assert roles.suggest(from_frame(pd.DataFrame(columns), "t")).left_out >= {
        "userId",
        "a",
        "b",
        "rescaled",
    }
    assert not roles.suggest(from_frame(pd.DataFrame(columns), "t")).left_out & {"other", "near"}
    relabelled = from_frame(
        pd.DataFrame({"x": a, "code": b % 3, "y": np.array(list("pqr"))[b % 3]}), "t"
    )
    assert roles.suggest(relabelled).left_out == {"code"}
