"""Make sure that there is a Chromium: one on PATH, else the system's package, else Playwright's."""

import os
import shutil
import subprocess
import sys

SHELL = "chromium-headless-shell"  # it draws no window around a page, and so starts one quicker
NAMES = (SHELL, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def on_path() -> str | None:
    return next(filter(None, map(shutil.which, NAMES)), None)


def install() -> None:
    if not on_path() and shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=False)
        subprocess.run(["apt-get", "install", "-y", "-qq", SHELL], check=False)
    if not on_path():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    install()
