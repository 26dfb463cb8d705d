import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.boosting.catboost_draws import chances


def test_chances_by_hand():
    assert chances(np.array([1.0, 1, 2, 20]), 0.5) == pytest.approx([0.25, 0.25, 0.5, 1])
    assert chances(np.array([0.0, 0, 3, 5]), 0.8).tolist() == [0, 0, 1, 1]
    assert chances(np.zeros(3), 0.8).tolist() == [0, 0, 0]


@given(st.integers(0, 999), st.sampled_from([0.05, 0.5, 0.8, 0.99]), st.sampled_from([0.1, 3]))
def test_chances_are_in_proportion_up_to_one_and_average_the_share(seed, share, spread):
    sizes = np.random.default_rng(seed).lognormal(0, spread, 200)
    found = chances(sizes, share)
    assert found.mean() == pytest.approx(share)
    assert found == pytest.approx(np.minimum(sizes * found.min() / sizes.min(), 1))
