from playwright.sync_api import expect

from tools import driver


def click(page, panel, across, down):
    box = page.locator(f"[data-panel={panel}] .gl-plot").bounding_box()
    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])


def test_a_node_leads_to_its_candidates_and_a_candidate_to_its_arithmetic(visitor):
    page = visitor("/gbm?scene=tree")
    driver.scrubber(page).fill(str(driver.last_step(page)))
    expect(page.locator(".gl-caption")).to_contain_text("This leaf holds")
    click(page, "tree", 0.5, 0.08)
    expect(page.locator(".gl-caption")).to_contain_text("these 244 rows")
    page.locator("[data-panel=gains]").get_by_role("button", name="size").click()
    with driver.new_run(page):
        page.locator(".gl-sweep canvas").click()
    expect(page.locator(".gl-caption")).to_contain_text("Your pick, “size")
    with driver.new_run(page):
        page.get_by_role("button", name="Use this split instead").click()
    expect(page.locator("[data-panel=losses]")).to_contain_text("the algorithm's")
    linked = visitor(f"{page.url}&step=0")
    expect(linked.locator(".gl-caption")).to_contain_text("You chose “size")


def test_a_row_of_the_weight_table_can_be_followed(visitor):
    page = visitor("/adaboost")
    with driver.new_run(page):
        page.locator("[data-panel=weights] tbody tr").nth(3).click()
    expect(page.locator("[data-panel=weights] td[data-lit='1']").first).to_have_text("4")


def test_hovering_on_a_conflict_lights_its_rows(visitor):
    page = visitor("/lightgbm")
    driver.scrubber(page).fill(str(driver.last_step(page)))
    table = page.locator("[data-panel=table] canvas.gl-layer").last
    before = table.evaluate("c => c.toDataURL()")
    page.locator("[data-panel=graph] .gl-plot").hover()
    expect(page.locator("[data-panel=graph] .gl-tip")).to_contain_text("Rows in common")
    assert table.evaluate("c => c.toDataURL()") != before
