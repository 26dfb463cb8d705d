"""Tie a slide to the table and the model that it was made on, and find those again."""

import hashlib
from collections.abc import Mapping

import pandas as pd
from msgspec.structs import replace

from lab import course
from lab.compare import contenders
from lab.course import Stop
from lab.data import recipes, samples
from lab.data.dataset import UnsuitableError
from lab.data.loaded import Loaded
from lab.deck.slide import Slide
from lab.keeping import served
from lab.keeping.served import SERVED, Served
from lab.stage import topic
from lab.stage.controls import Choice, LineUp
from lab.stage.form import Form
from lab.text import _
from lab.visit import Visit

PASSING = ("scene", "step", "lang", "play", "made-on", "present", "slide", "deck")  # no settings
HABITS = ("on", "of", "score", "split")  # choices whose default follows the visit


def pin(stop: Stop, form: Form, loaded: Loaded | None, step: int, label: str = "") -> Slide:
    """The scene of this form, with all that the visit would otherwise decide written down."""
    own = topic.load(*stop)
    address = {key: code for key, code in form.address.items() if key not in PASSING}
    for control in form.controls:
        if isinstance(control, Choice) and control.key in HABITS:
            address[control.key] = str(control.value)
        elif isinstance(control, LineUp):
            address["with"] = contenders.write(control.value)
    if stop.page == "model" and address.get("of") not in _models(form.visit):
        address["of"] = "example"
    if not own.any_table or (loaded and not loaded.origin and not form.data.private):
        loaded = None  # the scene has put the table aside
    if address.get("data") in samples.titles():
        loaded = None
    else:
        address["data"] = loaded.code if loaded else own.sample_for(address)
    model = _model(stop, address, form.visit)
    return Slide(*stop, address, step, form.subject, label, _filed(loaded), model)


def renewed(slide: Slide, loaded: Loaded) -> Slide:
    """With the same settings, on another table."""
    address = slide.address | {"data": loaded.code}
    return replace(slide, address=address, about=loaded.table.name, table=_filed(loaded))


def short_path() -> tuple[Slide, ...]:
    return tuple(Slide(*stop, {"data": topic.load(*stop).sample}) for stop in course.PATH)


def table(slide: Slide, visit: Visit) -> Loaded | None:
    """None for a sample. A file is known by its contents, since serving or saving renames it."""
    code = slide.address.get("data", "")
    if slide.table:
        near = served.read(code), visit.table, *(each.loaded for each in SERVED.values())
        found = next((each for each in near if each and _fingerprint(each) == slide.table), None)
    elif code in samples.titles():
        return None
    else:
        found = recipes.read(code)
    if not found:
        reason = _(
            "This slide was made on “{about}”. That table is not loaded now, or its cells or roles "
            "have changed. Load it as it was, or renew the slide on the Deck page."
        )
        raise UnsuitableError(reason.format(about=slide.about))
    return found


def address(slide: Slide, visit: Visit) -> dict[str, str]:
    """Its settings, with the name that its table has now."""
    found = table(slide, visit)
    return slide.address | ({"data": found.code} if found else {})


def check_model(slide: Slide, visit: Visit) -> None:
    if _model(slide.stop, slide.address, visit) != slide.model:
        reason = _("This slide was made on “{about}”. That model is not open now. Open it again.")
        raise UnsuitableError(reason.format(about=slide.about))


def _filed(loaded: Loaded | None) -> str:
    """A recipe needs no fingerprint."""
    needs = loaded and (not loaded.origin or isinstance(loaded.origin, Served))
    return _fingerprint(loaded) if loaded and needs else ""


def _fingerprint(loaded: Loaded) -> str:
    """Of cells and roles. Names are left out, since some depend on the language."""
    if "fingerprint" not in loaded.known:
        rows = pd.util.hash_pandas_object(loaded.table.frame, index=False)
        loaded.known["fingerprint"] = _digest(rows.to_numpy().tobytes())
    return f"{loaded.known['fingerprint']}~{recipes.write_roles(loaded.table, loaded.roles)}"


def _models(visit: Visit) -> dict[str, bytes]:
    """What tells each of the visitor's models from any other, by its code in the address."""
    known = {"mine": visit.model.file.content} if visit.model else {}
    if handed := visit.typed.get("handed"):
        known["compare"] = handed.key.encode()
    return known


def _model(stop: Stop, address: Mapping[str, str], visit: Visit) -> str:
    own = _models(visit).get(address.get("of", "")) if stop.page == "model" else None
    return _digest(own) if own else ""


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
