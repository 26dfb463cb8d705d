import numpy as np

from lab.stage.marks import Points
from lab.stage.scene import Axis, Plot, Scene, Step
from tests.browser import labels, mounting
from tests.scenes.playing import play
from tests.scenes.tables import small
from tools import driver

TOWNS = [
    "Johannesburg North",
    "서울특별시",
    "Rio de Janeiro",
    "Llanfairpwllgwyngyll",
    "Oslo",
    "Ulaanbaatar",
]


def towns():
    random = np.random.default_rng(0)
    town, size = random.integers(0, 6, 90), random.normal(80, 20, 90)
    return small(
        town=np.array(TOWNS)[town],
        floor_area=np.where(random.random(90) < 0.1, np.nan, size),
        heating=np.array(["district heating", "gas", "heat pump"])[random.integers(0, 3, 90)],
        price=1e4 * (size + 40 * town + random.normal(0, 9, 90)),
    )


def phone(page):
    page.set_viewport_size(driver.PHONE)
    page.emulate_media(reduced_motion="reduce")
    return page


def test_words_that_collide_or_are_cut_are_found(bare):
    page, plot = phone(bare), Plot("", Axis("", 0, 1), Axis("", 0, 1), [Points(0, 0)])
    mounting.show(page, Scene({"a": plot}, [Step("", "", "")], ["a"]))
    page.locator("canvas").last.evaluate(
        """(canvas) => [["one", 90], ["two", 95], ["three", canvas.width - 20]].map(
          ([text, x]) => canvas.getContext("2d").fillText(text, x, 50))"""
    )
    assert labels.faults(page) == ["a: two is on one", "a: three is cut"]


def test_no_scene_has_them_on_a_phone_with_long_category_names(bare):
    page, table, found = phone(bare), towns(), {}
    for place in driver.scenes():
        mounting.show(page, play(*place, table, x=0).sent)
        for step in ("opening", "last"):
            found[*place, step] = labels.faults(page)
            page.evaluate("document.querySelector('[aria-label=\"Last step\"]').click()")
    assert {place: faults for place, faults in found.items() if faults} == {}
