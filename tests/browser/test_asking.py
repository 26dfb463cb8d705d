"""Questions move the player, and the Back button undoes one thing at a press."""

from playwright.sync_api import expect

from tools import driver


def test_a_question_hides_its_answer_until_it_is_revealed(visitor):
    page = visitor("/adaboost?step=4", reduced_motion="reduce")
    idea = page.get_by_text("The final answer is a vote")
    expect(idea).to_be_visible()
    page.get_by_text("Try this").click()
    expect(driver.scrubber(page)).to_have_value("2")
    expect(idea).to_be_hidden()
    page.get_by_role("button", name="Reveal").click()
    expect(driver.scrubber(page)).to_have_value("4")

    page.get_by_text("Work it out").click()
    expect(driver.scrubber(page)).to_have_value("2")
    page.get_by_label("Your answer").fill("0.85")
    page.keyboard.press("Enter")
    expect(driver.scrubber(page)).to_have_value("3")
    expect(page.get_by_test_id("stToast").filter(has_text="Right.")).to_be_in_viewport()


def test_one_press_of_back_returns_from_a_card(visitor, app):
    page = visitor(home := "/?lang=ko")
    card = driver.card(page, "gbm-residuals")
    stops = page.evaluate("history.length")
    card.click(position={"x": 60, "y": 60})
    scrubber = page.locator(".st-key-gbm-residuals").get_by_role("slider")
    expect(scrubber).to_have_value("6")  # it plays by itself
    assert page.evaluate("history.length") == stops + 1
    page.go_back()
    expect(page).to_have_url(app + home)


def test_the_chosen_scene_can_be_read_in_the_dark(visitor):
    chosen = visitor("/adaboost", color_scheme="dark").get_by_role("radio", checked=True)
    expect(chosen).to_have_css("color", "rgb(179, 169, 255)")
