"""Record the README's animation from the real app, a step at a time."""

import io

from PIL import Image

from tools import driver

WIDTH = 1024
# An address, the steps to show, and the milliseconds for each.
TOUR = [
    ("gradient-descent?scene=race", range(0, 30), 130),
    ("trees?scene=depth", range(0, 9), 420),
    ("adaboost?scene=vote", range(0, 16), 260),
    ("gbm?scene=residuals", range(0, 13), 380),
    ("compare?scene=watch", range(0, 16), 260),
    ("model?scene=rounds", range(0, 20), 200),
]


def main() -> None:
    frames, durations = [], []
    with driver.server() as app, driver.browser() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 780})
        for address, steps, pace in TOUR:
            page.goto(f"{app}/{address}")
            driver.player(page)
            page.wait_for_timeout(1_500)
            for step in steps:
                driver.scrubber(page).fill(str(step))
                driver.scrubber(page).blur()
                shot = Image.open(io.BytesIO(page.screenshot()))
                shot.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
                frames.append(shot.convert("RGB"))
                durations.append(1_200 if step == steps[-1] else pace)
    first, *others = frames
    file = driver.ROOT / "docs" / "tour.webp"
    first.save(file, save_all=True, append_images=others, duration=durations, loop=0, quality=75)


if __name__ == "__main__":
    main()
