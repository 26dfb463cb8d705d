import pytest
from playwright.sync_api import expect

from tools import driver

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def app():
    with driver.server() as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    with driver.browser() as chromium:
        yield chromium


@pytest.fixture
def visitor(app, browser):
    """Opens pages as separate visitors. A script error or an outside request fails the test."""
    faults, contexts = [], []

    def arrive(address="/", **options):
        contexts.append(browser.new_context(base_url=app, **{"viewport": driver.LAPTOP} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", faults.append)
        page.on(
            "request", lambda r: r.url.startswith((app, "blob:", "data:")) or faults.append(r.url)
        )
        page.goto(address)
        return page

    yield arrive
    for context in contexts:
        context.close()
    assert not faults
