"""Show a scene in the player with no Streamlit, which takes a fraction of a second."""

from lab.player import assets, wire
from lab.player.component import Setting, payload
from tools import driver

ORIGIN = "http://lens.test"  # nothing is sent there: every request is answered from our files
ROLES = "background", "secondary-background", "text"
LOOKS = {"light": ("#fff", "#f3f4f9", "#1d2130"), "dark": ("#11131c", "#1c1f2e", "#e9ebf4")}
SHARED = "--st-primary-color:#5b46e0;--st-border-color:#8884;--st-font:sans-serif"
MOUNT = """async (data) => {
  const { mount } = await import(`${data.assets}/player/main.js`);
  window.heard ??= [];
  if (!data.again) window.unmount?.();
  const setTriggerValue = (_name, event) => heard.push(event);
  window.unmount = mount({ data, parentElement: document.querySelector("main"), setTriggerValue });
}"""
CLEAR = """() => {
  window.unmount?.();
  window.heard = [];
  document.querySelector("main").style.width = "";
}"""


def blank(browser, theme="light", **options):
    """A page as wide as the app's main column."""
    page = browser.new_page(**{"viewport": driver.LAPTOP} | options)
    css = assets.styles()
    look = "".join(f"--st-{a}-color:{b};" for a, b in zip(ROLES, LOOKS[theme], strict=True))
    body = (
        f'<!doctype html><meta name="viewport" content="width=device-width"><style>{css}</style>'
        f'<body class="gl-saved" style="{look}{SHARED}"><main style="max-width:1020px">'
    )

    def answer(route):
        *_, folder, name = route.request.url.split("/")
        if place := {"player": assets.WEB, "plotly": assets.PLOTLY}.get(folder):
            route.fulfill(path=place / name)
        elif name == "styles.css":
            route.fulfill(body=css, content_type="text/css")
        else:
            route.fulfill(body=body, content_type="text/html; charset=utf-8")

    page.route("**/*", answer)
    page.goto(ORIGIN)
    return page


def clear(page):
    """As `blank` left it, but with its scripts loaded."""
    page.evaluate(CLEAR)
    page.set_viewport_size(driver.LAPTOP)
    page.emulate_media(reduced_motion="no-preference")
    page.mouse.move(0, 0)


def show(page, scene, mode="scene", again=False):
    """With `again`, as a new run in the same player."""
    sent = scene if isinstance(scene, dict) else wire.encode(scene)
    page.evaluate(MOUNT, payload(sent, Setting("scene"), mode) | {"again": again})
    page.locator(f'.gl-player[data-run="{sent["id"]}"]').wait_for()
    return page


def heard(page):
    return page.evaluate("heard")
