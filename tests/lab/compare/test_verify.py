from unittest.mock import Mock

import numpy as np
import pytest

from algorithms.trees.tree import Split
from lab.compare import verify
from lab.compare.contenders import Contender, contender, named
from lab.data import samples
from lab.libraries.twin import converted


@pytest.mark.parametrize("sample", ["wave", "moons"])
@pytest.mark.parametrize("kind", ["least-squares", "xgboost", "lightgbm", "catboost"])
def test_verify_finds_a_match(sample, kind):
    found = verify.check(Contender(kind), samples.dataset(sample), share_bins=True)
    assert found.matches or found.parting.cause is verify.Cause.TIE


@pytest.mark.parametrize(
    ("each", "cause"),
    [
        (contender("gbm", {"subsample": 0.5}), "draws"),
        (contender("lightgbm", {"data_sample_strategy": "goss"}), "draws"),
        (Contender("xgboost"), "bins"),
        (Contender("catboost"), "bins"),
    ],
)
def test_verify_names_the_cause(each, cause):
    found = verify.check(each, samples.dataset("flats", 1_500), share_bins=False)
    assert (found.matches, found.parting.cause) == (False, cause)


def test_verify_knows_why_ordered_boosting_parts_on_three_classes():
    ordered = contender("catboost", {"boosting_type": "Ordered"})
    parting = verify.check(ordered, samples.dataset("penguins"), share_bins=True).parting
    assert parting.cause is verify.Cause.OWN_LABELS


def test_verify_claims_no_match_for_a_learner_that_is_wrong(monkeypatch):
    monkeypatch.setattr("algorithms.trees.gain.Rule.leaf", lambda _rule, G, H: -G / (H + 5))
    assert not verify.check(Contender("xgboost"), samples.dataset("wave"), share_bins=True).matches


@pytest.mark.parametrize(
    "code", ["tree~seed:1e12", "lightgbm~min_data_in_leaf:1e12", "lightgbm~min_data_per_group:0"]
)
def test_the_libraries_take_whole_numbers_from_the_ends_of_a_knob(code):
    assert verify.check(named(code)[0], samples.dataset("wave", 30), share_bins=True).matches


def test_a_split_that_changes_nothing_does_not_hide_a_later_parting():
    def tree(*root):
        def read(node):
            return (Split(0, node[0], 1.0), *node[1:]) if isinstance(node, tuple) else node

        return converted(root, read)

    ours, theirs = tree(2.5, (0.5, 1.0, 1.0), (3.5, 2.0, 3.0)), tree(2.5, 1.0, (4.5, 2.0, 3.0))
    pair = Mock(rounds=[[theirs]], trees=list, draws=lambda _state: False)
    pair.scored = lambda *given: given[-1]
    parting = verify._parting(pair, [Mock(X=np.arange(6.0)[:, None])], ([ours],))
    assert (parting.ours.threshold, parting.theirs.threshold, parting.cause) == (3.5, 4.5, "tie")
