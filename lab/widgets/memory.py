"""Keep results, so that a rerun computes only what has changed."""

from collections.abc import Callable
from typing import TypeVar

from lab.data.dataset import Dataset
from lab.recent import Recent
from lab.text import language
from lab.widgets import visits

Result = TypeVar("Result")

SHARED = Recent(160)


def remember(compute: Callable[..., Result], data: Dataset, *settings: object) -> Result:
    """Results on samples are shared between visitors. Results on uploads stay with their owner.

    A setting's `repr` must tell it from any other.
    """
    memory = visits.own().results if data.private else SHARED
    return memory.get(
        repr((compute, data, settings, language.get())), lambda: compute(data, *settings)
    )
