"""The keyboard, screen readers, small screens and Korean."""

import pytest
from playwright.sync_api import expect

from tests.browser import labels
from tools import driver

AXE = driver.ROOT / "node_modules" / "axe-core" / "axe.min.js"
FAULTS = """async () => {
  const { violations } = await axe.run(".gl-player, .gl-gauge, .st-key-gl-boosters", {
    resultTypes: ["violations"],
  });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""
SPILL = """() => Math.max(...[...document.querySelectorAll("[data-testid=stMain], .gl-player")]
  .map((each) => each.scrollWidth - each.clientWidth))"""


WORDS = ["![x](http://127.0.0.1:9/x.png)", "<img src=//127.0.0.1:9/y>", "%{y} $a$ **b**", "=1+1"]
MARKUP = "[data-testid=stMain] img, .gl-player a:not([href^='#term-'])"
needs_axe = pytest.mark.skipif(not AXE.exists(), reason="`make check` installs axe-core")


def tour(page, misfits):
    """The serious faults of Home, a broken scene and every scene, and what else is found there."""
    driver.go(page, "/")
    driver.card(page, "data")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    faults = {"home": page.evaluate(FAULTS)}
    page.add_style_tag(
        content="[data-stale] { opacity: 1 !important; transition: none !important }"
    )
    driver.go(page, "/gradient-descent?broken=1")
    page.locator(".gl-warning:not(:empty)").wait_for()
    faults["broken"] = page.evaluate(FAULTS)
    page.evaluate(labels.WATCH)
    for address, scene in driver.scenes():
        driver.open_scene(page, address, scene)
        found = page.evaluate(FAULTS) + ["spills"] * (page.evaluate(SPILL) > 1)
        faults[address, scene] = found + misfits(page, address, scene)
    return {place: found for place, found in faults.items() if found}


@needs_axe
def test_on_a_laptop_every_scene_is_accessible_and_fits(visitor):
    bad = tour(visitor("/", reduced_motion="reduce"), misfits)
    assert not bad, str(bad)


@needs_axe
def test_on_a_dark_phone_every_scene_is_accessible_and_a_tables_markup_stays_text(visitor):
    """The `visitor` fixture fails the test on any request beyond the app."""
    page = visitor("/data", color_scheme="dark", viewport=driver.PHONE, reduced_motion="reduce")
    rows = [",".join([WORDS[0], WORDS[1], WORDS[3], WORDS[2]])] + [
        f"{n % 23},{WORDS[n % 3]},{n % 5},{WORDS[(n % 23 > 9) + (n % 7 == 0)]}" for n in range(90)
    ]
    driver.upload(page, "![a](x) <b>c.csv", "\n".join(rows).encode())
    expect(page.get_by_text("90 rows × 4 columns")).to_be_visible()

    def markup(page, address, scene):
        if driver.scrubber(page).count():
            driver.scrubber(page).fill(str(driver.last_step(page)))
        if scene != "out-of-core" and address != "model":
            expect(page.get_by_text(f"![a](x) <b>c.csv · predicting {WORDS[2]}")).to_be_attached()
        return ["markup"] * page.locator(MARKUP).count()

    bad = tour(page, markup)
    assert not bad, str(bad)


def misfits(page, _address, _scene):
    last, found = driver.last_step(page) if driver.scrubber(page).count() else 0, []
    for step in sorted({0, last // 2, last}):
        if last:
            driver.scrubber(page).fill(str(step))
        expect(page.locator(".gl-caption")).to_be_in_viewport(ratio=1)
        found += [f"step {step}, {fault}" for fault in labels.faults(page)]
    return found


def explore(page, panel, *keys):
    driver.player(page).locator(f"[data-panel={panel}] .gl-cursor").focus()
    for key in keys:
        page.keyboard.press(key)


def test_keys_read_a_mark_and_choose_it(visitor):
    page = visitor("/adaboost")
    explore(page, "round", *["ArrowLeft"] * 10, "ArrowRight", "ArrowRight")
    expect(page.locator("[data-panel=round] .gl-tip")).to_contain_text("Weight")
    expect(driver.scrubber(page)).to_have_value("2")
    with driver.new_run(page):
        page.keyboard.press("Enter")
    expect(page.locator("[data-panel=weights] td[data-lit='1']").first).to_have_text("3")
    expect(page.locator("[data-panel=round] .gl-cursor")).to_be_focused()
    with driver.new_run(page):
        page.locator("[data-panel=weights] tbody tr").nth(6).press("Enter")
    expect(page.locator("[data-panel=weights] td[data-lit='1']").first).to_have_text("7")


def test_keys_move_the_start(visitor):
    page = visitor("/gradient-descent")
    with driver.new_run(page):
        explore(page, "bowl", *["ArrowRight"] * 20, *["ArrowUp"] * 20, "Enter")
    shares = page.evaluate("new URL(location).searchParams.get('start')").split(",")
    assert min(map(float, shares)) > 0.99


def test_keys_move_a_handle(visitor):
    page = visitor("/linear-regression?line=0.5,0.5")
    with driver.new_run(page):
        explore(page, "fit", "ArrowRight", "ArrowUp")
    assert page.evaluate("new URL(location).searchParams.get('line')") == "0.5,0.54"


def test_the_browsers_language_is_the_default_and_the_switch_outlasts_the_page(visitor):
    page = visitor("/gradient-descent?scene=race", locale="ko-KR")
    expect(page.get_by_role("heading", name="경사 하강법")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", "ko")
    driver.player(page).locator(".gl-range").fill("30")
    page.get_by_role("button", name="English").click()
    expect(page.locator(".gl-caption")).to_contain_text("Step for step")
    expect(driver.scrubber(page)).to_have_value("30")
    page.get_by_role("link", name="Back to the short path").click()
    expect(page.get_by_role("heading", name="Trees")).to_be_visible()
    driver.player(page)
    page.reload()
    expect(page.get_by_role("heading", name="Trees")).to_be_visible()


def test_an_upload_is_read_in_the_visitors_language_and_survives_a_switch(visitor):
    page = visitor("/data?lang=ko")
    driver.upload(page, "empty.csv", b"a,b\n")
    expect(page.get_by_text("empty.csv")).to_have_count(2)
    expect(page.get_by_text("no rows of data")).to_have_count(0)
    driver.upload(page, "bare.csv", b"".join(b"%d,%d\n" % (n * n, n % 7) for n in range(40)))
    expect(page.get_by_role("heading", name="bare.csv")).to_be_visible()
    page.get_by_role("button", name="English").click()
    page.get_by_role("button", name="column 2").click()
    page.get_by_role("link", name="Watch descent race").click()
    expect(page.get_by_text("bare.csv · predicting column 2")).to_be_visible()


def test_a_scene_asked_for_from_the_foot_of_the_page_comes_into_view_with_the_focus(visitor):
    page = visitor("/gradient-descent")
    for name in ("Break it", "Mend it", "Go deeper"):
        page.locator(".st-key-gl-next-scene").scroll_into_view_if_needed()
        with driver.new_run(page):
            page.get_by_role("button", name=name).press("Enter")
        expect(page.get_by_role("button", name="Play")).to_be_focused()
        expect(page.get_by_role("heading", name="Gradient descent")).to_be_in_viewport()
    assert page.url.endswith("scene=scaling")
    page.get_by_text("Try this").click()
    page.get_by_role("button", name="Reveal").click()
    expect(page.locator(".gl-stage")).to_be_in_viewport(ratio=0.9)


def test_keys_turn_a_solid(visitor):
    page = visitor("/gradient-descent?3d=1")
    explore(page, "bowl", *["ArrowLeft"] * 12)
    eye = page.locator(".gl-solid > .gl-layer").evaluate("plot => plot.layout.scene.camera.eye")
    assert (eye["x"], eye["y"]) == pytest.approx((-0.9, 1.55))
