"""A model that a visitor has brought, with what they have said about it."""

import secrets
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lab.data.loaded import Upload
from lab.models.reading import read_model
from lab.models.saved import Saved


@dataclass(frozen=True, eq=False, repr=False)
class Brought:
    file: Upload
    saved: Saved
    held: Upload | None = None  # a table of rows that it was not trained on
    chosen: Mapping[str, str] = field(default_factory=dict)  # the table's column for the model's
    served: bool = False  # to every visitor
    # A change to any of the above starts these afresh.
    token: str = field(default_factory=secrets.token_hex, init=False)
    known: dict[Hashable, Any] = field(default_factory=dict, init=False)


def bring(content: bytes, filename: str) -> Brought:
    """Raises `ModelError`."""
    return Brought(Upload(filename, content), read_model(content, filename).saved)
