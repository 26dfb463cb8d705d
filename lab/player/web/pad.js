/** @import { Choice } from "./brush.js" */
/** @import { Edits, Point } from "./edits.js" */
/** @import { PlotSpec, Theme } from "./types.js" */

import { axes } from "./axes.js";
import { Brush, near } from "./brush.js";
import { Chart } from "./chart.js";
import { cleared, element } from "./dom.js";
import { ARROWS, nextPlace } from "./keyboard.js";
import { covers } from "./labels.js";
import { pointed } from "./scale.js";
import { trace } from "./shapes.js";
import { lookOf } from "./toolbar.js";

const [REACH, FINGER] = [12, 22];
const STRIDE = 0.025; // of the plot, for an arrow key
/** @type {Record<string, number>} */
const JUMPS = { KeyN: 1, KeyP: -1 };

/** A canvas over a plot, which draws its points and takes every click and key for itself. */
export class Pad {
  node = element("canvas", "gl-layer gl-pad");
  /** @type {{plot: PlotSpec, theme: Theme, chart: Chart} | undefined} */
  #now;
  /** @type {Brush | undefined} */
  #brush;
  /** @type {number[] | undefined} Where the pointer or the keyboard's ring is. */
  #at;
  #byKeys = false;
  #reach = REACH;
  #watcher = new ResizeObserver(() => this.#now && this.load(this.#now.plot, this.#now.theme));
  #edits;
  #choice;
  #say;

  /**
   * @param {Edits} edits
   * @param {Choice} choice
   * @param {(words: string) => void} say  What the keyboard has reached, after every change.
   */
  constructor(edits, choice, say) {
    this.#edits = edits;
    this.#choice = choice;
    this.#say = say;
    const { node } = this;
    const { edit, keys } = edits.spec.words;
    Object.assign(node, { tabIndex: 0, role: "application", ariaLabel: `${edit}. ${keys}` });
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel", "click"])
      node.addEventListener(type, (event) => event.stopPropagation());
    node.onpointerdown = (event) => this.#grab(event);
    node.onpointermove = (event) => event.isPrimary && this.#point(event);
    node.onpointerup = (event) => event.isPrimary && this.#end(event.pointerType === "touch");
    node.onpointercancel = () => this.#cancel();
    node.onpointerleave = () => this.#byKeys || this.#brush || this.#end(true);
    node.onfocus = () => node.matches(":focus-visible") && this.#startKeys();
    node.onblur = () => this.#byKeys && this.#end(true);
    node.onkeydown = (event) => this.#press(event) && event.preventDefault();
    node.onkeyup = ({ key }) => key === "Shift" && this.#byKeys && this.#end();
    this.#watcher.observe(node);
  }

  /**
   * @param {PlotSpec} plot
   * @param {Theme} theme
   */
  load(plot, theme) {
    const { area } = axes(plot, theme, this.node.clientWidth, this.node.clientHeight);
    const chart = new Chart(plot, area, this.#edits.spec);
    // The keyboard's ring stays on its values when the axes move.
    if (this.#byKeys && this.#at && this.#now) {
      const ring = this.#under ?? { id: 0, held: false, values: this.#now.chart.values(this.#at) };
      const pixel = chart.inside(chart.pixel(ring));
      if (!pixel.some(Number.isNaN)) this.#at = pixel;
    }
    this.#now = { plot, theme, chart };
    this.draw();
  }

  /** @param {PointerEvent} event */
  #grab(event) {
    if (event.button || !event.isPrimary) return;
    this.#end(true);
    this.#point(event);
    // A press on an axis' words is no edit.
    if (!this.#now || !covers(this.#now.chart.area, this.#at ?? [])) return;
    this.node.setPointerCapture(event.pointerId);
    this.#begin();
  }

  /** @param {PointerEvent} event */
  #point(event) {
    if (this.#byKeys && this.#brush) return;
    this.#byKeys = false;
    this.#reach = event.pointerType === "touch" ? FINGER : REACH;
    this.#go(pointed(this.node, event));
  }

  #begin() {
    if (!this.#now || !this.#at) return;
    this.#brush = new Brush(this.#edits, this.#now.chart, this.#choice, this.#at, this.#reach);
    this.draw();
  }

  /** @param {number[]} pixel */
  #go(pixel) {
    this.#at = pixel;
    if (this.#now) this.#brush?.drag(this.#now.chart, pixel);
    this.draw();
  }

  #end(leaves = false) {
    this.#brush = undefined;
    if (leaves) [this.#at, this.#byKeys] = [undefined, false];
    this.#edits.settle();
    this.draw();
  }

  #cancel() {
    this.#edits.cancel();
    this.#end();
  }

  #startKeys() {
    [this.#byKeys, this.#reach] = [true, REACH];
    this.#go(this.#at ?? [this.node.clientWidth / 2, this.node.clientHeight / 2]);
    this.#say(this.#edits.spec.words.keys);
  }

  /**
   * Returns whether the key was one of ours.
   * @param {KeyboardEvent} event
   */
  #press({ key, code, shiftKey, ctrlKey, metaKey, altKey, repeat }) {
    const erases = key === "Delete" || key === "Backspace";
    const acts = key === "Enter" || key === " ";
    if (key === "Escape") this.#cancel();
    if (!(key in ARROWS || code in JUMPS || erases || acts)) return false;
    if (ctrlKey || metaKey || altKey || !this.#now) return false;
    if (!this.#byKeys) this.#startKeys();
    const [{ chart }, at = [], under] = [this.#now, this.#at, this.#under];
    if (key in ARROWS) {
      if (shiftKey && !this.#brush) this.#begin();
      const [axis, sign] = ARROWS[key];
      const length = axis ? chart.area.height : chart.area.width;
      this.#go(chart.inside(at.with(axis, at[axis] + sign * STRIDE * length)));
    } else if (code in JUMPS) {
      if (!this.#brush) this.#go(this.#next(chart, at, JUMPS[code]));
    } else if (erases) {
      if (under) this.#edits.erase([under]);
      this.#end();
    } else if (!repeat) {
      const picksUp = !this.#brush && under && this.#choice.tool === "move";
      if (!this.#brush) this.#begin();
      if (!picksUp) this.#end();
    }
    return true;
  }

  /**
   * The next point from left to right, or the one before.
   * @param {Chart} chart
   * @param {number[]} at
   * @param {number} sign
   */
  #next(chart, at, sign) {
    const places = this.#edits.points.map((point) => chart.pixel(point));
    const shown = places.filter((place) => !place.some(Number.isNaN));
    return nextPlace(shown, at, 0, sign) ?? shown[0] ?? at;
  }

  /** @returns {Point | undefined} */
  get #under() {
    const carried = this.#brush?.carried;
    if (carried) return this.#edits.points.find(({ id }) => id === carried.id);
    return this.#now && this.#at && near(this.#edits, this.#now.chart, this.#at, this.#reach)[0];
  }

  draw() {
    if (!this.#now) return;
    const [{ chart, theme }, { points, spec }, under] = [this.#now, this.#edits, this.#under];
    const pen = cleared(this.node, this.node.clientWidth, this.node.clientHeight);
    const look = lookOf(this.#edits);
    pen.lineWidth = 1.6;
    for (const point of points) {
      const [{ colour, shape }, [x, y]] = [look(point.values.at(-1) ?? 0), chart.pixel(point)];
      pen.fillStyle = pen.strokeStyle = theme.colour(colour);
      pen.beginPath();
      trace(pen, shape, x, y, spec.radius);
      if (point.held) pen.stroke();
      else pen.fill();
    }
    const { tool } = this.#choice;
    /** @type {(pixel: number[], radius: number) => void} */
    const ring = ([x, y], radius) => {
      pen.strokeStyle = theme.colour("ink");
      pen.beginPath();
      trace(pen, "circle", x, y, radius);
      pen.stroke();
    };
    for (const point of points)
      if (spec.ringed.includes(point.id)) ring(chart.pixel(point), spec.radius + 5);
    if (under && tool !== "paint") ring(chart.pixel(under), spec.radius + 3);
    if (this.#at && (this.#byKeys || tool === "erase" || tool === "relabel"))
      ring(this.#at, this.#reach);
    const grabs = under && tool === "move";
    this.node.style.cursor = grabs ? (this.#brush ? "grabbing" : "grab") : "crosshair";
    this.#say(this.#byKeys && this.#at ? this.#words(chart, this.#at, under) : "");
  }

  /**
   * @param {Chart} chart
   * @param {number[]} at
   * @param {Point} [under]
   */
  #words(chart, at, under) {
    if (!under) return chart.describe(chart.values(at));
    const { row, added, carried } = this.#edits.spec.words;
    const said = `${under.id > 0 ? `${row} ${under.id}` : added} · ${chart.describe(under.values)}`;
    return this.#brush?.carried ? `${said}. ${carried}` : said;
  }

  remove() {
    this.#watcher.disconnect();
    this.node.remove();
  }
}
