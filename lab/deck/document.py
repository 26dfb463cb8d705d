"""Run every slide of a deck, for the file that plays them with no server."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from lab.data import samples
from lab.data.dataset import UnsuitableError
from lab.deck import lessons, pinning
from lab.deck.slide import Slide
from lab.player import pads, standalone, wire
from lab.player.component import Setting, Show, payload
from lab.stage import glossary, topic
from lab.stage.form import Form
from lab.visit import Visit


def title(slide: Slide, pages: Mapping[str, str]) -> str:
    """`pages` has each page's title, by address."""
    return f"{pages[slide.page]} · {topic.load(*slide.stop).title}"


def html(
    slides: Sequence[Slide],
    visit: Visit,
    pages: Mapping[str, str],
    links: Mapping[str, str] | None = None,
) -> str:
    """In the present language. `links` are words by address, to stand after the contents."""
    return standalone.page([_run(each, visit, title(each, pages)) for each in slides], links or {})


def _run(slide: Slide, visit: Visit, title: str) -> wire.Json:
    setting = Setting(title=title, step=slide.step, terms=glossary.for_player(slide.stop))
    own = topic.load(*slide.stop)
    broken = own.broken_by(slide.address)
    script = broken.script if broken else own.script
    try:
        form = _form(slide, own, visit)
        options = script.controls(form)
        scene = pads.run(form.data, script.build, options, None)
        warning, show = broken.warning if broken else "", Show(notices=form.notices)
        setting = replace(setting, about=form.subject, warning=warning, show=show)
    except UnsuitableError as reason:
        scene, setting = wire.blank(), replace(setting, warning=str(reason))
    return payload(scene, setting, "saved") | {"lesson": lessons.html(slide.stop)}


def _form(slide: Slide, own: topic.Topic, visit: Visit) -> Form:
    pinning.check_model(slide, visit)
    loaded = pinning.table(slide, visit)
    if loaded and own.any_table:
        data = loaded.dataset if own.every_row else loaded.for_scenes
    else:
        data = samples.dataset(slide.address["data"] if own.any_table else own.sample, own.rows)
    # Scenes note their choices in the visit, and a download must change nothing.
    noted = "splits", "policies", "tuned", "trials", "typed"
    notes = {name: dict(getattr(visit, name)) for name in noted}
    spare = replace(visit, **notes)  # type: ignore[arg-type]
    return Form(data, pinning.address(slide, visit), spare, editable=not slide.table)
