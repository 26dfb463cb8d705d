// A plot's margins and ticks, from the measured size of their words.
/** @import { PlotSpec, Scale, Theme } from "./types.js" */
/** @import { Tick } from "./ticks.js" */
import { lanes, textWidth, ticksOf } from "./ticks.js";
import { share } from "./view.js";

const [TITLE, LINE] = [18, 14];

/**
 * The pixels inside the axes, which the canvas and Plotly then agree on, and Plotly's ticks.
 * Names along the bottom take up to three lines; any that still have no room are left out.
 * @param {PlotSpec} spec
 * @param {Theme} theme
 * @param {number} width
 * @param {number} height
 */
export function axes({ x, y, aspect }, theme, width, height) {
  const wide = (/** @type {Tick} */ tick) => textWidth(tick.text, `11px ${theme.font}`);
  const ups = ticksOf(y, (height - 40) / 36);
  const gutter = y.bare ? 0 : Math.ceil(Math.max(y.gutter * 5.8, ...ups.map(wide))) + 5;
  const [left, top] = [(y.title ? TITLE : 2) + gutter, y.bare ? 2 : 7];
  const across = width - left - (x.bare ? 2 : 10);
  const widest = Math.max(0, ...ticksOf(x, 8).map(wide));

  const laid = (/** @type {number} */ lines) => {
    const below = x.bare ? 2 : 4 + lines * LINE;
    const down = height - top - below - (x.title ? TITLE - 2 : 0);
    const fitted = aspect ? Math.min(across, Math.round(down * aspect)) : across;
    const tall = aspect ? Math.min(down, Math.round(fitted / aspect)) : down;
    const area = {
      left: left + Math.floor((across - fitted) / 2),
      top: top + Math.floor((down - tall) / 2),
      width: fitted,
      height: tall,
    };
    const ticks = inOrder(x, ticksOf(x, fitted / Math.max(widest + 24, 56)));
    const labels = ticks.map((t) => ({
      middle: area.left + fitted * share(x, t.at),
      size: wide(t),
    }));
    const placed = lanes(labels, width, lines, 6);
    const juts = labels.some(({ middle, size }, n) => !placed[n] && middle - size / 2 < area.left);
    return { area, below, ticks, placed, juts, shown: placed.filter((line) => line >= 0).length };
  };
  const tries = (x.ticks && !x.log ? (height > 150 ? [1, 2, 3] : [1, 2]) : [1]).map(laid);
  const { area, below, ticks, placed, juts } = tries.reduce((a, b) => (b.shown > a.shown ? b : a));

  // The corner has room for one label, and the bottom's has it first.
  const rising = inOrder(y, ups).filter(({ at }) => !juts || area.height * share(y, at) > 5);
  const rows = rising.map(({ at }) => ({ middle: 7 + area.height * share(y, at), size: 11 }));
  return {
    area,
    below,
    beside: area.left - left,
    xaxis: written(ticks, placed),
    yaxis: written(rising, lanes(rows, area.height + 14, 1, 0)),
  };
}

/**
 * @param {Scale} scale
 * @param {Tick[]} ticks
 */
function inOrder(scale, ticks) {
  return ticks
    .filter(({ at }) => Math.abs(share(scale, at) - 0.5) <= 0.5 + 1e-9)
    .sort((a, b) => share(scale, a.at) - share(scale, b.at));
}

/**
 * Plotly reads tags in any text, so a user's words are escaped.
 * @param {Tick[]} ticks
 * @param {number[]} lines
 */
function written(ticks, lines) {
  const safe = (/** @type {string} */ text) =>
    text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return {
    tickmode: "array",
    tickvals: ticks.map(({ at }) => at),
    ticktext: ticks.map(({ text }, n) =>
      lines[n] < 0 ? "" : " <br>".repeat(lines[n]) + safe(text),
    ),
    ticklabeloverflow: "allow",
  };
}
