"""Start the app and use it in Chromium, for the tests, the screenshots and the benchmarks."""

import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from pages import catalogue
from tools import chromium

ROOT = Path(__file__).parent.parent
LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
FLAGS = "--disable-background-networking", "--enable-unsafe-swiftshader"
FROM_SOURCE = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"))


def scenes() -> list[tuple[str, str]]:
    """Every page's address with each of its scenes."""
    pages = {address: catalogue.module(address) for address in catalogue.entries()}
    return [
        (address, name) for address, page in pages.items() for name in getattr(page, "SCENES", ())
    ]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def server(command: Sequence[str] = FROM_SOURCE, folder: Path = ROOT) -> Iterator[str]:
    port = free_port()
    options = ["--server.port", str(port), "--server.headless", "true"]
    with subprocess.Popen([*command, *options], cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            wait_for_port(port, process)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()


def wait_for_port(port: int, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise RuntimeError("the server did not start")


@contextmanager
def browser(flags: Sequence[str] = FLAGS) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium.on_path(), args=flags)


def player(page: Page) -> Locator:
    """The page's player, once it has drawn a run."""
    drawn = page.locator(".gl-player[data-run]").first
    drawn.wait_for()
    return drawn


def at_rest(page: Page) -> None:
    """Wait until Streamlit has run the page to its end."""
    page.locator("[data-test-script-state=notRunning]").wait_for()


def until(page: Page, holds: Callable[[], object]) -> None:
    """Wait for something that the page's handlers note in Python."""
    for _ in range(1500):
        if holds():
            return
        page.wait_for_timeout(20)
    raise TimeoutError("it never came")


def card(page: Page, name: str) -> Locator:
    """One of Home's cards, once it has its picture and its link."""
    own = page.locator(f".st-key-gl-card-{name}")
    for part in (".gl-player[data-run]", "a"):
        own.locator(part).wait_for()
    return own


def scrubber(page: Page) -> Locator:
    return player(page).get_by_role("slider")


def last_step(page: Page) -> int:
    return int(scrubber(page).get_attribute("max") or 0)


def upload(page: Page, name: str, content: bytes) -> None:
    page.locator("input[type=file]").first.set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    )


def go(page: Page, address: str) -> None:
    """Move within the app as its Back button does, so that the session and its table live on."""
    script = "to => { history.pushState({}, '', to); dispatchEvent(new PopStateEvent('popstate')) }"
    # Streamlit misses a move made before its first page is up.
    page.locator("h1").first.wait_for(state="attached")
    page.evaluate(script, address)


def open_scene(page: Page, address: str, scene: str) -> None:
    go(page, f"/{address}?scene={scene}")
    page.locator(f".st-key-{address}-{scene} .gl-player[data-run]").wait_for()
    # Streamlit keeps the last scene's player until the script has run to its end.
    page.locator(".gl-player").nth(1).wait_for(state="detached")


@contextmanager
def new_run(page: Page) -> Iterator[None]:
    """Wait, after the block, until the player shows another run."""
    before = player(page).get_attribute("data-run")
    yield
    page.locator(f'.gl-player[data-run]:not([data-run="{before}"])').first.wait_for()
