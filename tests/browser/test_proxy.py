"""The manual's nginx set-up, as it is printed there. Only its ports and its folder are changed."""

import re
import shlex
import shutil
import subprocess
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import table
from tools import chromium, driver

MANUAL = (driver.ROOT / "docs/teaching.md").read_text(encoding="utf-8").split("## Behind nginx")[1]
HOST = "lens.school.example"
SITE = f"https://{HOST}/learn"

pytestmark = pytest.mark.skipif(
    not (shutil.which("nginx") and shutil.which("openssl")), reason="nginx or openssl is missing"
)


def printed(kind):
    return re.search(rf"```{kind}\n(.*?)```", MANUAL, re.S)[1]


@pytest.fixture
def proxy(tmp_path):
    """The port on 127.0.0.1 that stands for 443."""
    keys = (
        f"req -x509 -newkey rsa:2048 -nodes -subj /CN={HOST} -keyout key.pem -out certificate.pem"
    )
    subprocess.run(["openssl", *keys.split()], cwd=tmp_path, check=True, capture_output=True)
    hashed = subprocess.check_output(["openssl", "passwd", "-apr1", "chalk"], text=True)
    (tmp_path / "passwords").write_text(f"student:{hashed}")
    with driver.server([*driver.FROM_SOURCE, *shlex.split(printed("sh"))[1:]]) as app:
        port = driver.free_port()
        site = printed("nginx").replace("listen 443", f"listen 127.0.0.1:{port}")
        site = site.replace("http://127.0.0.1:8501", app).replace("/etc/nginx/lens", str(tmp_path))
        kinds = ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")
        folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; error_log errors warn; events {}"
            f"http {{ access_log off; port_in_redirect off; {folders} {site} }}"
        )
        with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf"]) as nginx:
            try:
                driver.wait_for_port(port, nginx)
                yield port
            finally:
                nginx.kill()
    assert "temporary file" not in (tmp_path / "errors").read_text()


@pytest.fixture
def context(browser, proxy):
    rules = f"--host-resolver-rules=MAP {HOST}:443 127.0.0.1:{proxy}, MAP * ~NOTFOUND"
    flags = [rules, "--no-proxy-server", "--disable-background-networking"]
    own = browser.browser_type.launch(executable_path=chromium.on_path(), args=flags)
    yield own.new_context(
        viewport=driver.LAPTOP,
        ignore_https_errors=True,
        http_credentials={"username": "student", "password": "chalk"},
    )
    own.close()


def test_an_upload_a_reload_and_a_download_under_a_sub_path(context):
    page, faults, content = context.new_page(), [], table("y", 150_000)
    assert len(content) > 2**20  # more than nginx takes by default
    page.set_default_timeout(90_000)
    page.on("pageerror", faults.append)
    page.on("response", lambda answer: answer.status < 400 or faults.append(answer.url))
    page.on("request", lambda r: r.url.startswith((SITE, "blob:", "data:")) or faults.append(r.url))

    page.goto(SITE)
    page.get_by_role("link", name="Your data").first.click()
    driver.upload(page, "mine.csv", content)
    page.get_by_role("link", name="Watch descent race").click()
    driver.player(page)
    assert page.url.startswith(f"{SITE}/gradient-descent")

    page.reload()
    expect(page.get_by_text("mine.csv · predicting y")).to_be_visible()
    driver.player(page).locator(".js-plotly-plot").first.wait_for()
    (token,) = [each for each in context.cookies() if each["name"].startswith("gradient-lens")]
    assert (token["path"], token["secure"]) == ("/learn", True)

    page.get_by_role("link", name="Your data").first.click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my work").click()
    assert download.value.url.startswith(f"{SITE}/")
    with zipfile.ZipFile(download.value.path()) as saved:
        assert content in map(saved.read, saved.namelist())
    # Streamlit finds its sub-path by trying the page's own address first.
    assert not [
        each for each in faults if not re.search("/_stcore/(health|host-config)$", str(each))
    ]
