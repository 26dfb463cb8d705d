// Which ticks an axis has room for.
/** @import { Scale } from "./types.js" */
/** @typedef {{at: number, text: string}} Tick */
import { number } from "./numbers.js";

const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d")
);
/** @type {Map<string, number>} */
const measured = new Map();
document.fonts.addEventListener("loadingdone", () => measured.clear());

/**
 * @param {string} text
 * @param {string} font
 */
export function textWidth(text, font) {
  let width = measured.get(font + text);
  if (width === undefined) {
    if (measured.size > 20_000) measured.clear();
    ruler.font = font;
    width = ruler.measureText(text).width;
    measured.set(font + text, width);
  }
  return width;
}

/**
 * Round numbers, about `most` of them at most, with the digits that tell them apart.
 * @param {number[]} range
 * @param {number} most
 * @returns {Tick[]}
 */
export function roundTicks(range, most) {
  const [low, high] = [Math.min(...range), Math.max(...range)];
  const rough = (high - low) / Math.max(most, 2.5);
  if (!(rough > 1e-14 * Math.max(-low, high))) return [{ at: low, text: number(low) }];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((lead) => lead * power >= rough) ?? 10);
  const size = Math.max(-low, high);
  const digits = Math.max(Math.floor(Math.log10(size)) - Math.floor(Math.log10(step)), 0) + 2;
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  if (length < 2) return roundTicks(range, 1.5 * Math.max(most, 2.5)); // one tick gives no scale
  return Array.from({ length }, (_, n) => {
    const at = (first + n) * step;
    const year = low > 1000 && high < 3000; // written as years are
    return { at, text: year ? number(at, digits).replace(",", "") : number(at, digits) };
  });
}

/**
 * Share out labels over lines, so that none touches another or crosses an end.
 * One that finds no room is left out: its line is −1.
 * @param {{middle: number, size: number}[]} labels  In order along the axis.
 * @param {number} length
 * @param {number} lines
 * @param {number} apart
 */
export function lanes(labels, length, lines, apart) {
  const ends = Array(lines).fill(-Infinity);
  return labels.map(({ middle, size }) => {
    const [from, to] = [middle - size / 2, middle + size / 2];
    const line = from < 0 || to > length ? -1 : ends.findIndex((end) => end + apart <= from);
    if (line >= 0) ends[line] = to;
    return line;
  });
}

/**
 * The scene's own ticks, or round numbers for an axis this long.
 * @param {Scale} scale
 * @param {number} most
 * @returns {Tick[]}
 */
export function ticksOf({ bare, ticks, range }, most) {
  if (bare) return [];
  return ticks ? ticks.map(([at, text]) => ({ at, text })) : roundTicks(range, most);
}
