/** @import { Dimension, PadSpec, Point } from "./edits.js" */
/** @import { Area } from "./labels.js" */
/** @import { PlotSpec } from "./types.js" */
import { clamp, number } from "./numbers.js";
import { share } from "./view.js";

const STRIDES = [0.7549, 0.5698]; // whose multiples spread evenly over a square

/**
 * The nearest value that an edit can hold.
 * @param {Dimension} dimension
 * @param {number} place  Along its axis.
 */
export function snapped({ codes, step, low, high }, place) {
  if (codes.length) return codes[clamp(Math.round(place), 0, codes.length - 1)];
  return clamp(Math.round(place / step), low, high);
}

/** Between the pixels of a plot and the values of its points. */
export class Chart {
  #scales;
  #dimensions;

  /**
   * @param {PlotSpec} plot
   * @param {Area} area
   * @param {PadSpec} spec
   */
  constructor(plot, area, spec) {
    this.area = area;
    this.#scales = [plot.x, plot.y];
    this.#dimensions = spec.dimensions;
  }

  /**
   * NaN for a point that has no place on these axes.
   * @param {Point} point
   */
  pixel({ id, values }) {
    const [across, up] = this.#scales.map((scale, d) => {
      const { codes, step, scatter } = this.#dimensions[d];
      if (!codes.length) return share(scale, values[d] * step);
      const place = codes.indexOf(values[d]);
      const aside = scatter * (2 * ((Math.abs(id) * STRIDES[d] + 0.5) % 1) - 1);
      return place < 0 ? Number.NaN : share(scale, place + aside);
    });
    const { left, top, width, height } = this.area;
    return [left + across * width, top + (1 - up) * height];
  }

  /** @param {number[]} pixel */
  inside([x, y]) {
    const { left, top, width, height } = this.area;
    return [clamp(x, left, left + width), clamp(y, top, top + height)];
  }

  /** @param {number[]} pixel */
  values(pixel) {
    const { left, top, width, height } = this.area;
    const [x, y] = this.inside(pixel);
    return [(x - left) / width, 1 - (y - top) / height].map((along, d) => {
      const [low, high] = this.#scales[d].range;
      return snapped(this.#dimensions[d], low + along * (high - low));
    });
  }

  /** @param {number[]} values */
  describe(values) {
    const said = values.map((value, d) => {
      const { title, names, codes, step } = this.#dimensions[d];
      return `${title}: ${codes.length ? names[codes.indexOf(value)] : number(value * step, 5)}`;
    });
    return said.join(", ");
  }
}
