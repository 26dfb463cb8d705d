/** @import { Theme } from "./types.js" */
/** @typedef {{text: string, x: number, y: number, gap: number, colour: string}} Label */
/** @typedef {{left: number, top: number, width: number, height: number}} Area */
import { clamp } from "./numbers.js";

/** What stands between a column and its value in a question. */
export const SIGNS = "≤<≠∈∉";
const UNCUT = new RegExp(`[${SIGNS}]|^[−+]?\\d`);
const HEIGHT = 14;
/** Places to try, as sides of the mark: (right or left, lines up or down). */
const PLACES = [-1, 1, 0, -2.6, 2.6, -4.2, 4.2].flatMap((lines) => [
  [1, lines],
  [-1, lines],
]);

/**
 * Text with a rim of the background's colour, to stay readable over lines.
 * @param {CanvasRenderingContext2D} pen
 * @param {Theme} theme
 * @param {string} text
 * @param {number} x
 * @param {number} y
 */
export function outlined(pen, theme, text, x, y) {
  pen.strokeStyle = theme.colour("paper");
  pen.lineWidth = 3;
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/**
 * Where to write a text so that the plot's edge does not cut it, and the box that it then fills.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {Area} area
 */
export function keptInside(pen, text, x, y, area) {
  const [ink, { left, top, width, height }] = [pen.measureText(text), area];
  const [before, after] = [ink.actualBoundingBoxLeft, ink.actualBoundingBoxRight];
  const [above, below] = [ink.actualBoundingBoxAscent, ink.actualBoundingBoxDescent];
  if (covers(area, [x, y], 1)) {
    x = clamp(x, left + before, left + width - after);
    y = clamp(y, top + above, top + height - below);
  }
  return { x, y, left: x - before, top: y - above, width: before + after, height: above + below };
}

/**
 * Write each label beside its mark, inside the plot and clear of those before it.
 * @param {CanvasRenderingContext2D} pen
 * @param {Theme} theme
 * @param {Area} area
 * @param {Label[]} labels
 */
export function drawLabels(pen, theme, area, labels) {
  const visible = labels.filter(({ x, y }) => covers(area, [x, y], 2));
  /** @type {Area[]} */
  const taken = visible.map(({ x, y }) => ({ left: x - 4, top: y - 4, width: 8, height: 8 }));
  Object.assign(pen, { font: `600 12px ${theme.font}`, textAlign: "left", textBaseline: "middle" });
  // From the top down, so that crowded labels keep the order of their marks.
  const named = visible.filter((label) => label.text).sort((a, b) => a.y - b.y);
  for (const { text, x, y, gap, colour } of named) {
    const { width } = pen.measureText(text);
    const boxes = PLACES.map(([side, lines]) => ({
      left: side > 0 ? x + gap : x - gap - width,
      top: y + lines * 9 - HEIGHT / 2,
      width,
      height: HEIGHT,
    }));
    const box = boxes.find((b) => within(b, area) && !taken.some((other) => overlap(b, other)));
    if (!box) continue;
    taken.push(box);
    pen.fillStyle = colour;
    outlined(pen, theme, text, box.left, box.top + HEIGHT / 2);
  }
}

/**
 * @param {Area} area
 * @param {number[]} pixel
 */
export function covers({ left, top, width, height }, [x, y], slack = 0) {
  const across = x >= left - slack && x <= left + width + slack;
  return across && y >= top - slack && y <= top + height + slack;
}

/** @type {(box: Area, area: Area) => boolean} */
const within = ({ left, top, width, height }, area) =>
  covers(area, [left, top]) && covers(area, [left + width, top + height]);

/**
 * @param {Area} a
 * @param {Area} b
 */
export function overlap(a, b) {
  const apart = a.left + a.width < b.left || b.left + b.width < a.left;
  return !apart && a.top < b.top + b.height && b.top < a.top + a.height;
}

/**
 * Cut from the middle, since a question's threshold is at its end. An aside after " · " goes first.
 * If too little would be left to read, nothing is.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} room
 */
export function shortened(pen, text, room) {
  if (room === Infinity || pen.measureText(text).width <= room) return text;
  if (text.includes(" · ")) return shortened(pen, text.slice(0, text.lastIndexOf(" · ")), room);
  const tail = text.slice(Math.max(text.search(/ [^ ]+ [^ ]+$/), 0));
  for (let head = text.length - tail.length - 1; head > 1; head--) {
    const cut = `${text.slice(0, head)}…${tail}`;
    if (pen.measureText(cut).width <= room) return cut;
  }
  // A name may lose its end, but a question or a number would then mislead.
  for (let head = UNCUT.test(text) ? 0 : text.length - 1; head > 3; head--) {
    const cut = `${text.slice(0, head)}…`;
    if (pen.measureText(cut).width <= room) return cut;
  }
  return "";
}
