from functools import partial

import pytest

from lab.compare import outcome


@pytest.fixture
def few_rounds(monkeypatch):
    """For `compare`, which would let each booster go on for a thousand."""
    monkeypatch.setattr(outcome, "run", partial(outcome.run, cap=20))
