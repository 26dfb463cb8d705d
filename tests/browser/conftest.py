from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tools import chromium, driver

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def app():
    with driver.server() as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    with driver.browser() as own:
        yield own


@pytest.fixture(scope="session")
def returning(browser, tmp_path_factory):
    """A browser that has Streamlit's scripts compiled in its cache, which halves a page's cost."""
    with browser.browser_type.launch_persistent_context(
        tmp_path_factory.mktemp("profile"), executable_path=chromium.on_path(), args=driver.FLAGS
    ) as context:
        yield context


@pytest.fixture
def visitor(app, browser, returning):
    """Opens pages as separate visitors. A script error or an outside request fails the test."""
    faults, contexts, before = [], [], returning.pages

    def arrive(address="/", viewport=driver.LAPTOP, **options):
        if returning.pages == before and options.keys() <= {"color_scheme", "reduced_motion"}:
            (page := returning.new_page()).set_viewport_size(viewport)
            page.emulate_media(**options)
            kept = {"origin": app, "storageTypes": "cookies,local_storage"}
            returning.new_cdp_session(page).send("Storage.clearDataForOrigin", kept)
        else:
            contexts.append(browser.new_context(viewport=viewport, **options))
            page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", faults.append)
        page.on(
            "request", lambda r: r.url.startswith((app, "blob:", "data:")) or faults.append(r.url)
        )
        page.goto(urljoin(app, address))
        return page

    yield arrive
    for each in (*contexts, *returning.pages[len(before) :]):
        each.close()
    assert not faults
