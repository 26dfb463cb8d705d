import numpy as np
from playwright.sync_api import expect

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


def test_the_caption_stays_in_view_under_panels_that_outgrow_a_laptop(bare):
    plot = Plot("", Axis("", 0, 1), Axis("", 0, 1), [Points(0, 0)])
    mounting.show(bare, Scene({"a": plot}, [Step("", "words", "")], ["a"], least=900))
    expect(bare.locator(".gl-caption")).to_be_in_viewport(ratio=1)


def test_the_normal_equation_spells_out_long_category_names(bare):
    mounting.show(bare, play("linear-regression", "normal-equation", towns()).sent)
    sheet = bare.locator("[data-panel=whole] .gl-sheet")
    assert "…" not in sheet.inner_text()
    assert sheet.evaluate("own => own.scrollWidth === own.clientWidth")
