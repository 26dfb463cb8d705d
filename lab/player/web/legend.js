/** @import { Mark, Theme } from "./types.js" */
import { element } from "./dom.js";
import { trace } from "./shapes.js";

const MOST = 8;

/**
 * An entry for each colour of each mark that has words for it.
 * @param {Pick<Mark, "kind" | "key" | "colour" | "shape" | "options">[]} marks
 * @param {Theme} theme
 */
export function legend(marks, theme) {
  return marks.flatMap((mark) => {
    const entries = mark.key.slice(0, MOST).map((word, tone) => {
      const colour = theme.colour(mark.colour[tone % mark.colour.length]);
      const shape = mark.shape?.[tone % mark.shape.length];
      return element("span", "gl-key", swatch(mark, colour, shape), word);
    });
    const more = mark.key.length > MOST ? [element("span", "gl-key", "…")] : [];
    return [...entries.filter((entry) => entry.textContent), ...more];
  });
}

/**
 * @param {Pick<Mark, "kind" | "options">} mark
 * @param {string} colour
 * @param {string} [shape]
 */
function swatch({ kind, options }, colour, shape) {
  const canvas = Object.assign(element("canvas", "gl-swatch"), { width: 42, height: 42 });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: shape ? 4.5 : 7 });
  if (shape || kind === "Boxes" || options.square) {
    trace(pen, shape ?? "square", 21, 22, 12);
  } else {
    if (options.dashed || kind === "Rule") pen.setLineDash([16, 10]);
    pen.moveTo(0, 22);
    pen.lineTo(42, 22);
    pen.stroke();
  }
  if (options.hollow) pen.stroke();
  else pen.fill();
  return canvas;
}
