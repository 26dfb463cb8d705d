"""One scene of a deck. Saved work holds it as it is, so docs/keeping.md describes each field."""

from msgspec import Struct

from lab.course import Stop

MOST = 60  # in a deck


class Slide(Struct, frozen=True):
    page: str
    scene: str
    address: dict[str, str] = {}  # its settings, as in a link
    step: int = -1  # or it starts at the beginning
    about: str = ""  # what it ran on, in words
    label: str = ""  # and its step
    table: str = ""  # a fingerprint, if the address cannot make the table again
    model: str = ""  # likewise

    @property
    def stop(self) -> Stop:
        return Stop(self.page, self.scene)
