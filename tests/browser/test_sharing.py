"""Links and downloads."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from lab.data import samples
from lab.stage import bowl
from lab.stage.scene import Scene, Sheet, Step
from tests.browser import mounting
from tests.browser.helpers import copy_link
from tests.scenes.playing import play
from tools import driver

NASTY = ["</script><img src=//127.0.0.1:9/y>", '=1+"1"']
SECRET = f'{NASTY[0]},"=1+""1"""\n'.encode() + b"".join(
    b"%d,%d\n" % (7_000 + n % 23, n % 23 + n % 5) for n in range(60)
)


def download(page, kind, folder):
    page.get_by_title("Download").click()
    with page.expect_download() as arriving:
        page.get_by_role("button", name=kind).click()
    arriving.value.save_as(file := folder / arriving.value.suggested_filename)
    return file


def words(page):
    return driver.player(page).locator(".gl-words").text_content()


def on_an_upload(visitor):
    page = visitor("/data")
    driver.upload(page, "secret.csv", SECRET)
    expect(page.get_by_text("60 rows × 2 columns")).to_be_visible()
    driver.go(page, "/gradient-descent")
    driver.player(page)
    return page


def test_a_link_restores_the_sample_the_settings_and_the_step(visitor):
    page = visitor("/data", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("combobox", name="Or pick a sample").click()
    page.get_by_role("option", name="Noisy line").click()
    page.get_by_role("slider", name="Rows").press("ArrowLeft")
    expect(page.get_by_text("100 rows × 2 columns")).to_be_visible()
    driver.go(page, "/gradient-descent?scene=race&seed=7&batch=4")
    driver.scrubber(page).fill("33")
    link = copy_link(page)
    assert page.evaluate("navigator.clipboard.readText()") == link
    pupil = visitor(link, locale="ko-KR")
    expect(driver.scrubber(pupil)).to_have_value("33")
    assert words(pupil) == words(page)
    assert "3,300 rows" in words(pupil)


def test_a_link_made_on_an_upload_carries_none_of_it_and_says_so(visitor, app):
    page = on_an_upload(visitor)
    link = copy_link(page)
    assert link == f"{app}/gradient-descent?lang=en&made-on=upload"
    expect(page.get_by_text("It does not carry your table")).to_be_visible()
    expect(visitor(link).get_by_text("This link was made on an uploaded table")).to_be_visible()


def test_the_steps_numbers_are_those_of_the_run(visitor, tmp_path):
    page = visitor("/gradient-descent?steps=10")
    driver.player(page)
    table = pd.read_csv(download(page, "CSV", tmp_path))
    on_map = table[table["panel"].str.startswith("Every possible line", na=False)].drop_duplicates(
        ["step", "quantity"]
    )
    path = (
        on_map.dropna(subset="step")
        .pivot(index="step", columns="quantity", values="value")
        .astype(float)
    )
    costs = bowl.of(samples.dataset("tips"), 0).cost.values(path[["θ₀", "θ₁"]].to_numpy())
    assert list(path.index) == list(range(11))
    assert path["MSE"].to_numpy() == pytest.approx(costs, rel=1e-5)
    assert table.query("step == 2 and quantity == 'caption'")["value"].item() in words(page)


def test_a_users_words_stay_text_in_a_spreadsheet(visitor, tmp_path):
    table = pd.read_csv(download(on_an_upload(visitor), "CSV", tmp_path))
    assert table["quantity"].str.startswith(f"'{NASTY[1]}").any()
    assert not table["quantity"].str.startswith("=").any()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_png_is_the_frame_on_screen(visitor, tmp_path, theme):
    page = visitor("/adaboost?scene=vote", color_scheme=theme, device_scale_factor=2)
    driver.scrubber(page).fill("20")
    saved = Image.open(download(page, "PNG", tmp_path)).convert("L")
    seen = Image.open(io.BytesIO(page.locator(".gl-stage").screenshot())).convert("L")
    saved = saved.crop((32, 96, 32 + seen.width, 96 + seen.height))
    a, b = (np.ravel(each.reduce(16)) for each in (saved, seen))
    assert np.corrcoef(a, b)[0, 1] > 0.95


def test_the_saved_scene_plays_with_no_network(visitor, browser, tmp_path):
    page = on_an_upload(visitor)
    driver.scrubber(page).fill("5")
    file, faults = download(page, "HTML", tmp_path), []
    saved = browser.new_page(offline=True)
    saved.on("pageerror", faults.append)
    saved.on("request", lambda r: r.url.startswith(("data:", "file:")) or faults.append(r.url))
    saved.goto(file.as_uri())
    assert words(saved) == words(page)
    expect(saved.locator("[data-panel=fit] .gl-axis-title")).to_have_text(NASTY)
    saved.get_by_label("Speed").select_option("4")
    saved.get_by_role("button", name="Play").click()
    expect(saved.locator(".gl-caption")).to_contain_text("converged")
    saved.close()
    assert not faults


def test_the_png_of_a_solid_has_its_surface(visitor, tmp_path):
    page = visitor("/gradient-descent?3d=1")
    driver.player(page)
    pixels = np.array(Image.open(download(page, "PNG", tmp_path)).convert("RGB"), dtype=int)
    bowl = pixels[200:800, 100:900]
    assert (bowl[..., 2] - bowl[..., 1] > 20).mean() > 0.05


def saved_numbers(bare, scene, folder):
    return pd.read_csv(download(mounting.show(bare, scene), "CSV", folder), dtype={"value": str})


def by_item(table):
    return table.pivot(index="item", columns="quantity", values="value")


def test_a_split_can_be_redone_from_the_rows_in_the_spreadsheet(bare, tmp_path):
    table = saved_numbers(bare, play("gbm", "tree", depth=1, round=3).sent, tmp_path)
    rows = by_item(table[table["panel"] == "rows"]).astype(float)
    nodes = by_item(table[table["panel"].str.startswith("Round 3") & table["step"].isna()])
    best = by_item(table.query("step == 0 and series == 'total_bill'")).astype(float).iloc[0]
    sides = rows.groupby(rows["total_bill"] > best["threshold"])["gradient"]
    gain = (sides.sum() ** 2 / sides.size()).sum() - rows["gradient"].sum() ** 2 / len(rows)
    assert [best["gain"], float(nodes["Gain"][1])] == pytest.approx([gain, gain], rel=1e-5)
    assert list(nodes["Rows"].astype(int)) == [244, *sides.size()]


def test_a_fit_can_be_redone_from_the_rows_in_the_spreadsheet(bare, tmp_path):
    table = saved_numbers(bare, play("gradient-descent", "path", steps=10).sent, tmp_path)
    rows, tips = (
        by_item(table[table["step"].isna() & table["item"].notna()]),
        samples.dataset("tips"),
    )
    assert list(rows["tip"].astype(float)) == pytest.approx(tips.y)
    assert list(rows["total_bill"].astype(float)) == pytest.approx(tips.X[:, 0])


def test_numbers_written_for_the_screen_are_saved_as_numbers(bare, tmp_path):
    cells = ["−1,536.5", "3×10¹⁴", "2.1×10⁻⁷", "12.5%", "+0.3", "007", "1,2", "3 rows"]
    scene = Scene({"a": Sheet("", ["cell"], cells)}, [Step("", "", "")], ["a"])
    saved = list(saved_numbers(bare, scene, tmp_path).query("quantity == 'cell'")["value"])
    assert list(map(float, saved[:5])) == [-1536.5, 3e14, 2.1e-7, 0.125, 0.3]
    assert saved[5:] == cells[5:]


def test_files_are_made_when_the_server_is_away_or_the_menu_says_why_not(visitor, tmp_path):
    page = visitor("/gradient-descent?steps=10", offline=False)  # a browser of its own, to cut off
    driver.player(page)
    page.context.set_offline(True)
    assert Image.open(download(page, "PNG", tmp_path)).width > 1_000
    assert "total_bill" in download(page, "HTML", tmp_path).read_text("utf-8")
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.get_by_title("Download").click()
    page.get_by_role("button", name="HTML").click()
    expect(page.locator(".gl-popup [role=alert]")).to_contain_text("could not be made")


def test_a_drag_in_a_saved_page_says_that_it_needs_the_app(bare):
    page = mounting.show(bare, play("linear-regression", "fit").sent, "saved")
    driver.scrubber(page).fill("0")
    cursor = page.locator("[data-panel=fit] .gl-cursor")
    cursor.press("ArrowRight")
    place = "c => ['x', 'y'].map((a) => parseFloat(c.style.getPropertyValue(`--gl-${a}`)))"
    (x, y), box = cursor.evaluate(place), cursor.bounding_box()
    page.mouse.move(box["x"] + x, box["y"] + y)
    page.mouse.down()
    page.mouse.move(box["x"] + x, box["y"] + 40)
    expect(page.locator(".gl-caption")).to_contain_text("Let go")
    page.mouse.up()
    expect(page.locator(".gl-caption")).to_contain_text("needs the app")


def test_the_menus_stay_within_the_room_that_a_tablets_sidebar_leaves(bare):
    bare.set_viewport_size({"width": 1024, "height": 768})
    page = mounting.show(bare, play("gbm", "tree", depth=1).sent)
    for width in (400, 560, 661, 861):
        page.locator("main").evaluate(f"main => main.style.width = '{width}px'")
        room, menu = (page.locator(own).last.bounding_box() for own in ("main", ".gl-menu"))
        assert menu["x"] + menu["width"] <= room["x"] + width
