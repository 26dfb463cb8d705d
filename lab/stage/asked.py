"""A control whose answer goes to a function, and not straight into the address."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Asked:
    """A box to type in, or a list if there are `options`.

    `does` may keep the answer on the visit, and returns the changes that the address may show.
    """

    key: str
    label: str
    value: str
    does: Callable[[str], Mapping[str, str | None]]
    options: Mapping[str, str] = field(default_factory=dict)
    help: str | None = None
