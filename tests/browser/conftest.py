import sys
from functools import partial
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from lab.compare import workers
from tests.browser import labels, mounting
from tools import chromium, driver

expect.set_options(timeout=30_000)
# A test's pages are gone before optimising their scripts, or collecting their garbage, would pay.
SCRIPTS = "--no-opt --no-maglev --no-flush-bytecode --single-threaded-gc"
FLAGS = *driver.FLAGS, f"--js-flags={SCRIPTS} --min-semi-space-size=64 --initial-old-space-size=512"
PATIENT_STREAMLIT = f"""
from lab.compare import workers
from streamlit.web.cli import main
workers.IDLE = {workers.IDLE}
main()
"""


@pytest.fixture(scope="session")
def app():
    with driver.server([sys.executable, "-c", PATIENT_STREAMLIT, *driver.FROM_SOURCE[3:]]) as own:
        yield own


@pytest.fixture(scope="session")
def browser():
    with driver.browser(FLAGS) as own:
        yield own


@pytest.fixture(scope="session")
def returning(browser, tmp_path_factory):
    """Two browsers that have Streamlit's scripts compiled, which saves most of a page's cost."""
    launch = partial(
        browser.browser_type.launch_persistent_context,
        executable_path=chromium.on_path(),
        args=[*FLAGS, "--process-per-site"],
    )
    with launch(tmp_path_factory.mktemp("one")) as a, launch(tmp_path_factory.mktemp("two")) as b:
        yield a, b


@pytest.fixture(scope="session")
def stage(browser):
    with mounting.blank(browser) as page:
        page.evaluate(labels.WATCH)
        yield page


@pytest.fixture
def bare(stage):
    """An empty page for `mounting.show`, with Plotly started. A script error fails the test."""
    faults = []
    mounting.clear(stage)
    stage.on("pageerror", note := lambda error: faults.append(error))
    yield stage
    stage.remove_listener("pageerror", note)
    assert not faults


@pytest.fixture
def visitor(app, browser, returning):
    """Opens pages as separate visitors. A script error or an outside request fails the test."""
    faults, contexts, free = [], [], list(returning)

    def arrive(address="/", viewport=driver.LAPTOP, **options):
        if free and options.keys() <= {"color_scheme", "reduced_motion"}:
            own = free.pop(0)
            if not (idle := own.pages[0]).url.startswith(app):
                idle.goto(f"{app}/_stcore/health")  # this tab keeps the site's process alive
            (page := own.new_page()).set_viewport_size(viewport)
            page.emulate_media(**options)
            kept = {"origin": app, "storageTypes": "cookies,local_storage"}
            own.new_cdp_session(page).send("Storage.clearDataForOrigin", kept)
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
    for each in (*contexts, *(page for own in returning for page in own.pages[1:])):
        each.close()
    assert not faults
