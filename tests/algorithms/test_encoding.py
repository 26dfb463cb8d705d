import numpy as np

from algorithms import encoding

nan = np.nan


def test_gaps_are_filled_from_the_training_rows_only():
    learned = encoding.learn(np.array([[1.0], [nan], [3.0]]), (), baseline=True)
    assert learned.apply([[nan], [100.0]]).tolist() == [[2], [100]]


def test_the_commonest_level_is_the_baseline_and_a_gap_is_a_level():
    learned = encoding.learn(np.array([[5.0], [5], [7], [nan]]), [0], baseline=True)
    assert learned.apply([[5], [7], [nan], [9]]).tolist() == [[0, 0], [0, 1], [1, 0], [0, 0]]


def test_many_levels_are_capped_at_the_commonest():
    codes = np.append(np.arange(500.0), [499, 499])[:, None]
    terms = encoding.learn(codes, [0], baseline=True).terms
    assert len(terms) == encoding.MAX_LEVELS
    assert (0, 499) in terms
