/** @import { View } from "./view.js" */
import { frame } from "./channels.js";

const STRONGEST = 0.42; // faint enough for rows to stand out on it

/** For each field, its last few frames as images. */
const painted = new WeakMap();

/**
 * A field's cells at this step, one pixel each.
 * @param {View} view
 * @param {number} step
 * @returns {CanvasImageSource}
 */
export function picture(view, step) {
  const { cells } = view.mark.channels;
  const { theme } = view.stage;
  /** @type {Map<string, OffscreenCanvas>} */
  const recent = painted.get(cells) ?? new Map();
  painted.set(cells, recent);
  const key = `${cells.at?.[step]} ${theme.colour("paper")}`;
  if (recent.size > 4) recent.clear();
  const canvas =
    recent.get(key) ??
    paint(frame(cells, step), view.numbers("across")(0), view.mark.colour.map(theme.colour));
  recent.set(key, canvas);
  return canvas;
}

/**
 * @param {ArrayLike<number>} cells
 * @param {number} across
 * @param {string[]} colours  As #rrggbb.
 */
function paint(cells, across, colours) {
  const image = new ImageData(across, cells.length / across);
  const inks = colours.map((hex) =>
    [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16)),
  );
  for (let cell = 0; cell < cells.length; cell++) {
    const at = 4 * ((image.height - 1 - Math.floor(cell / across)) * across + (cell % across));
    const ink = inks[(cells[cell] >> 5) % inks.length];
    for (let part = 0; part < 3; part++) image.data[at + part] = ink[part];
    image.data[at + 3] = ((cells[cell] & 31) / 31) * 255 * STRONGEST;
  }
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}
