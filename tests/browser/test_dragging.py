import numpy as np
import pytest
from playwright.sync_api import expect

from algorithms.linear import least_squares
from lab.data import samples
from lab.scenes.linear_regression.fit import scene as fit
from lab.stage import rows
from lab.stage.scene import Axis
from lab.text import number
from tools import driver

# Canvas text cannot be read back, so note each MSE as it is written.
SPY = """
const write = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
  if (text.startsWith("MSE")) window.mse = text;
  write.call(this, text, ...place);
};
"""


def test_the_browsers_mse_during_a_drag_is_the_real_one(visitor, app):
    data = samples.dataset("line", 20)
    page = visitor("/data")
    page.add_init_script(SPY)
    page.goto(f"{app}/linear-regression?scene=fit")
    driver.player(page)
    driver.at_rest(page)
    area = page.locator("[data-panel=fit] .gl-layer").first.evaluate(
        """plot => {
          const [{ l, t, r, b }, box] = [plot.layout.margin, plot.getBoundingClientRect()];
          return [box.x + l, box.y + t, plot.layout.width - l - r, plot.layout.height - t - b];
        }"""
    )
    left, top, width, height = area
    x, y = left + fit.HANDLES[1] * width, round(top + 0.2 * height)
    page.mouse.move(x, top + (1 - fit.START[1]) * height)
    page.mouse.down()
    page.mouse.move(x, y, steps=4)
    expect(page.locator(".gl-caption")).to_contain_text("Let go")

    x_axis, y_axis = rows.column_axis(data, 0), Axis.around("", data.y, pad=0.15)
    anchors = [[x_axis.at(share)] for share in fit.HANDLES]
    line = least_squares.fit(anchors, [y_axis.at(fit.START[0]), y_axis.at(1 - (y - top) / height)])
    mse = np.mean((line.predict(data.X) - data.y) ** 2)
    assert float(page.evaluate("mse").split("= ")[1]) == pytest.approx(mse, rel=1e-3)
    with driver.new_run(page):
        page.mouse.up()
    expect(page.locator(".gl-caption")).to_contain_text(number(mse))
    page.get_by_role("button", name="Play").click()
    best = np.mean((least_squares.fit(data.X, data.y).predict(data.X) - data.y) ** 2)
    expect(page.locator(".gl-caption")).to_contain_text(f"none has an MSE below {number(best)}")
