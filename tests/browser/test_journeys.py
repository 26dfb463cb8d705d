from playwright.sync_api import expect

from tools import driver

HOUSES = b"area;rooms;price\n" + b"".join(
    b"%d;%d;%d\n" % (40 + 7 * n, 1 + n % 4, 90_000 + 9_000 * n + 700 * (n % 5)) for n in range(30)
)


def test_upload_then_play(visitor):
    page = visitor("/data")
    driver.upload(page, "houses.csv", HOUSES)
    expect(page.get_by_text("30 rows × 3 columns.")).to_be_visible()
    driver.upload(page, "broken.xlsx", b"PK\x03\x04 nonsense")
    expect(page.get_by_text("This workbook cannot be opened")).to_be_visible()
    expect(page.get_by_role("heading", name="houses.csv")).to_be_visible()
    page.get_by_role("link", name="Watch descent race").click()
    expect(page.get_by_text("houses.csv · predicting price")).to_be_visible()
    page.get_by_label("Speed").select_option("4")
    expect(driver.scrubber(page)).to_have_value("80")
    expect(page.locator(".gl-caption")).to_contain_text("Batch has read 2,400 rows")
    page.get_by_role("link", name="Your data").click()
    expect(page.get_by_role("heading", name="houses.csv")).to_be_visible()

    stranger = visitor("/gradient-descent?data=mine")
    expect(stranger.get_by_text("Restaurant tips · predicting tip")).to_be_visible()


def test_a_sample_with_another_target_follows_the_visitor(visitor):
    page = visitor("/data")
    page.get_by_role("combobox", name="Or pick a sample").click()
    page.get_by_role("option", name="Penguins").click()
    page.get_by_role("combobox", name="Column to predict").click()
    page.get_by_role("option", name="sex").click()
    expect(page.get_by_text("11 rows have no sex")).to_be_visible()
    page.get_by_role("button", name="Lines and descent").click()
    page.get_by_role("menuitem", name="Gradient descent").click()
    expect(page.get_by_text("Penguins · predicting sex")).to_be_visible()


def test_a_page_opens_on_its_own_sample_after_another_page(visitor):
    page = visitor("/linear-regression?scene=cost")
    with driver.new_run(page):
        page.get_by_role("link", name="Back to the short path").click()
    expect(page.get_by_text("Restaurant tips · predicting tip")).to_be_visible()


def test_an_ambiguous_file_asks(visitor):
    page = visitor("/data")
    driver.upload(page, "days.csv", b"day,sold\n03/04/2025,5\n05/04/2025,8\n06/04/2025,9\n")
    page.get_by_role("button", name="Day first").click()
    expect(page.get_by_text("3 rows × 2 columns.")).to_be_visible()


def test_home_moves_and_one_click_reaches_a_moving_scene(visitor):
    page = visitor("/")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    driver.card(page, "gradient-descent-path").click()
    expect(page.get_by_role("heading", name="Gradient descent")).to_be_visible()
    page.locator(".st-key-gradient-descent-path").get_by_label("Speed").select_option("4")
    expect(page.locator(".gl-caption")).to_contain_text("converged")


def test_a_users_words_stay_text(visitor, app):
    names = [f"![x]({app}/x.png)", "<b>size</b> :red[m] :smile: www.a.test", "%{y} $cost$ **net**"]
    page = visitor("/data")
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    content = HOUSES.replace(b"area;rooms;price", ";".join(names).encode())
    driver.upload(page, "*a* :smile: a@b.test.csv", content)
    heading = page.get_by_role("heading", level=3)
    assert heading.text_content().replace("\u2060", "") == "*a* :smile: a@b.test.csv"
    assert heading.locator("a").count() == 0
    driver.go(page, "/gradient-descent?x=1")
    expect(page.locator("[data-panel=fit] .gl-axis-title")).to_have_text(
        [names[1], f"{names[2]} (thousands)"]
    )
    expect(page.get_by_text(f"predicting {names[2]}")).to_be_visible()
    assert not [url for url in fetched if url.endswith("x.png")]


def test_the_way_a_file_was_read_is_said_and_can_be_changed(visitor):
    page = visitor("/data")
    driver.upload(page, "houses.csv", b"Homes\n" + HOUSES + b"50;2;-999\n")
    expect(page.get_by_text("semicolons, header in row 2")).to_be_visible()
    page.get_by_text("Change how the file is read").click()
    page.get_by_label("Other codes that mean missing").fill("-999")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 row has no price")).to_be_visible()
    page.get_by_label("Header row").fill("3")
    page.keyboard.press("Enter")
    expect(page.get_by_text("30 rows × 3 columns. Read as")).to_contain_text("header in row 3")


def test_the_maths_and_the_running_code_open_without_losing_the_step(visitor):
    page = visitor("/adaboost")
    driver.scrubber(page).fill("7")
    page.get_by_text("The maths").click()
    expect(page.locator(".katex-display").first).to_be_visible()
    page.get_by_text("The code").click()
    expect(page.get_by_test_id("stCode")).to_contain_text("def amount_of_say")
    expect(driver.scrubber(page)).to_have_value("7")


def test_a_run_that_arrives_while_the_player_is_loading_is_drawn(visitor, app):
    page, held = visitor("/data"), []
    page.route("**/player/main.js", lambda route: held.append(route))
    page.goto(f"{app}/gradient-descent")
    page.get_by_role("slider", name="Most steps").press("Home")
    page.wait_for_url("**steps=10")
    driver.at_rest(page)
    driver.until(page, lambda: held)
    held[0].continue_()
    expect(driver.scrubber(page)).to_have_attribute("max", "10")
