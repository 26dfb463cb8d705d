/** @import { Chart } from "./chart.js" */
/** @import { Edits, Point } from "./edits.js" */
import { covers } from "./labels.js";

/**
 * @typedef {"move" | "paint" | "relabel" | "erase"} Tool
 * @typedef {{tool: Tool, label: number, spread: number}} Choice  `spread` is in pixels.
 */

const SPACING = 11; // pixels between the points of a trail
const SLIP = 4; // pixels that a click may move

/** @type {(a: number[], b: number[]) => number} */
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const bell = () => Math.random() + Math.random() + Math.random() - 1.5;

/**
 * The points within reach of a pixel, the nearest first.
 * @param {Edits} edits
 * @param {Chart} chart
 * @param {number[]} pixel
 * @param {number} reach
 */
export function near({ points }, chart, pixel, reach) {
  return points
    .map((point) => ({ point, away: apart(chart.pixel(point), pixel) }))
    .filter(({ away }) => away <= reach)
    .sort((a, b) => a.away - b.away)
    .map(({ point }) => point);
}

/** One gesture with one tool, whether a mouse, a finger or the keyboard makes it. */
export class Brush {
  /** @type {Point | undefined} */
  carried;
  #offset = [0, 0];
  #dragged = false;
  #last;
  #edits;
  #choice;
  #reach;

  /**
   * @param {Edits} edits
   * @param {Chart} chart
   * @param {Choice} choice
   * @param {number[]} pixel
   * @param {number} reach
   */
  constructor(edits, chart, choice, pixel, reach) {
    this.#edits = edits;
    this.#choice = choice;
    this.#last = pixel;
    this.#reach = reach;
    const [point] = near(edits, chart, pixel, reach);
    if (choice.tool === "paint") this.#add(chart, pixel);
    else if (choice.tool === "move") {
      this.carried = point ?? this.#add(chart, pixel);
      if (point) this.#offset = chart.pixel(point).map((at, d) => at - pixel[d]);
    } else if (point && choice.tool === "erase") edits.erase([point]);
    else if (point) this.#relabel(point);
  }

  /**
   * @param {Chart} chart  It may be another by now, if a run has come in between.
   * @param {number[]} pixel
   */
  drag(chart, pixel) {
    const [from, length] = [this.#last, apart(this.#last, pixel)];
    if (!this.#dragged && length < SLIP) return;
    this.#dragged = true;
    if (this.#choice.tool === "move") {
      const place = pixel.map((at, d) => at + this.#offset[d]);
      if (this.carried) this.#edits.change(this.carried, chart.values(place));
      return;
    }
    for (let gone = SPACING; gone <= length; gone += SPACING) {
      this.#last = from.map((at, d) => at + ((pixel[d] - at) * gone) / length);
      this.#dab(chart, this.#last);
    }
  }

  /**
   * @param {Chart} chart
   * @param {number[]} pixel
   */
  #dab(chart, pixel) {
    const { tool, spread, label } = this.#choice;
    const last = this.#edits.spec.dimensions.length - 1;
    if (tool === "paint") {
      // A curve's noise is all in its target.
      const place = [pixel[0] + (last > 1 ? spread * bell() : 0), pixel[1] + spread * bell()];
      if (covers(chart.area, place)) this.#add(chart, place);
      return;
    }
    const points = near(this.#edits, chart, pixel, this.#reach);
    if (tool === "erase") this.#edits.erase(points);
    else
      for (const point of points.filter(({ values }) => values[last] !== label))
        this.#edits.change(point, { [last]: label });
  }

  /**
   * @param {Chart} chart
   * @param {number[]} pixel
   */
  #add(chart, pixel) {
    const values = [...chart.values(pixel), this.#choice.label];
    return this.#edits.add(values.slice(0, this.#edits.spec.dimensions.length));
  }

  /**
   * A point that already has the chosen class takes the next, so a click always does something.
   * @param {Point} point
   */
  #relabel(point) {
    const { dimensions } = this.#edits.spec;
    const [last, { label }] = [dimensions.length - 1, this.#choice];
    const classes = dimensions[last].codes.length;
    const next = classes && point.values[last] === label;
    this.#edits.change(point, { [last]: next ? (label + 1) % classes : label });
  }
}
