import numpy as np
import pandas as pd
import pytest

from lab.data import dataset, features, roles
from lab.data.reading import from_frame, read_table
from tests.lab.compare.helpers import made


def test_a_second_table_is_matched_by_name_and_by_category():
    data = made(size=[1, 2, 5], town=["a", "12", "c"], y=[1, 2, 4])
    new = read_table(b"extra,town,size\n0,C,7\n0,zz,\n0,12,1\n", "new.csv")
    np.testing.assert_equal(features.like(data, new), [[7, 2], [np.nan, -1], [1, 0]])
    with pytest.raises(dataset.UnsuitableError, match="lacks these columns: size"):
        features.like(data, read_table(b"town,b\na,1\n", "new.csv"))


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
