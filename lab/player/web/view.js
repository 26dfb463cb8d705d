/** @import { Area, Label } from "./labels.js" */
/** @import { Mark, Moment, PlotSpec, Scale, Theme } from "./types.js" */
import { frame, numbers, words } from "./channels.js";
import { clamp } from "./numbers.js";

const PIN = 0.015; // of an axis, so that a pinned mark is not cut in half by the frame

/**
 * @typedef {object} Stage  Where and when marks are drawn.
 * @property {Area} area
 * @property {Scale} x
 * @property {Scale} y
 * @property {Theme} theme
 * @property {Moment} moment
 *
 * @typedef {{spec: PlotSpec, stage: Stage}} Staged  A plot as it now stands.
 */

/**
 * How far along its axis a value lies, from 0 to 1.
 * @param {Scale} scale
 * @param {number} value
 */
export function share({ log, range: [low, high] }, value) {
  const along = ((log ? Math.log10(Math.max(value, 1e-300)) : value) - low) / (high - low);
  return clamp(along, -1e4, 1e4); // a canvas drops lines to points too far away
}

/** One mark at one moment, in pixels and the theme's colours. */
export class View {
  /** @type {Label[]} */
  labels = [];

  /**
   * @param {Mark} mark
   * @param {Stage} stage
   */
  constructor(mark, stage) {
    this.mark = mark;
    this.stage = stage;
    this.options = mark.options;
    const sizes = Object.values(mark.channels).map((channel) => channel.size);
    this.count = sizes.includes(0) ? 0 : Math.max(...sizes);
    this.opacity = this.numbers("opacity");
    this.text = mark.channels.label ? words(mark.channels.label, stage.moment.to) : () => "";
    this.tones = frame(mark.channels.tone, stage.moment.to);
  }

  /** The last item that is drawn. A growing line may have reached a place between two. */
  get last() {
    return Math.min(this.mark.channels.upto ? this.numbers("upto")(0) : Infinity, this.count - 1);
  }

  /** @param {string} name */
  numbers(name) {
    return numbers(this.mark.channels[name], this.stage.moment);
  }

  /** @param {string} name  A channel whose name begins with its axis: x, y, x0, y1… */
  pixels(name) {
    const { area, x, y, moment } = this.stage;
    /** @type {typeof share} */
    const along = this.options.pinned
      ? (scale, value) => clamp(share(scale, value), PIN, 1 - PIN)
      : share;
    /** @type {(value: number) => number} */
    const place = name.startsWith("x")
      ? (value) => area.left + area.width * along(x, value)
      : (value) => area.top + area.height * (1 - along(y, value));
    return numbers(this.mark.channels[name], moment, place);
  }

  /** The pixels of x0, y0, x1 and y1. */
  get ends() {
    return ["x0", "y0", "x1", "y1"].map((name) => this.pixels(name));
  }

  /** The items that can be seen well enough to point at. */
  get visible() {
    const { last, count } = this;
    return [...Array(count).keys()].filter((item) => item <= last && this.opacity(item) > 0.05);
  }

  /** @param {number} item */
  tone(item) {
    return this.tones[item % this.tones.length];
  }

  /** @param {number} item */
  colour(item) {
    return this.stage.theme.colour(this.mark.colour[this.tone(item) % this.mark.colour.length]);
  }

  /**
   * Set the pen for this item, or say that it is not to be seen.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} item
   */
  dip(pen, item) {
    const opacity = this.opacity(item);
    if (!(opacity > 0.004)) return false;
    pen.globalAlpha = Math.min(opacity, 1);
    if (item === 0 || this.tones.length > 1 || this.mark.channels.opacity.size > 1) {
      pen.fillStyle = pen.strokeStyle = this.colour(item);
    }
    pen.beginPath();
    return true;
  }

  /**
   * Ask for the item's label, if it has one, to be written near here. Labels keep off a landmark.
   * @param {number} item
   * @param {number} x
   * @param {number} y
   */
  label(item, x, y, gap = 6, landmark = false) {
    const text = this.text(item);
    if (text || landmark) this.labels.push({ text, x, y, gap, colour: this.colour(item) });
  }
}
