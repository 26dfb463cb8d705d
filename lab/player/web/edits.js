// Points and the edits made to them. lab/data/edits.py reads the code that is written here.
/** @import { Shortcut } from "./shortcut.js" */
/** @import { Channel, PlotSpec } from "./types.js" */
import { frame } from "./channels.js";

/**
 * @typedef {object} Dimension  An edit holds whole steps, or the code of a category.
 * @property {string} title
 * @property {number} step
 * @property {number} low
 * @property {number} high
 * @property {string[]} names  Of categories, in their order along the axis.
 * @property {number[]} codes
 * @property {number} scatter
 *
 * @typedef {object} PadSpec  See lab/stage/pad.py.
 * @property {string} stamp
 * @property {Dimension[]} dimensions  Across and up; the last is the target.
 * @property {string} edits
 * @property {number} mostEdits
 * @property {number} mostPoints
 * @property {Channel[]} points  Number, whether held out, and each dimension.
 * @property {string} over
 * @property {PlotSpec | null} own
 * @property {number} radius
 * @property {number[]} ringed  The ids of points that the scene picks out.
 * @property {"scene" | "refused" | "drawing"} role
 * @property {Record<string, string>} words
 *
 * @typedef {{row: number, values: (number | null)[]}} Edit  Null keeps a value; none deletes.
 * @typedef {{id: number, held: boolean, values: number[]}} Point  Added ones count down from −1.
 */

const ADDED = 0;

/** @param {Edit[]} edits */
function write(edits) {
  return edits.map(({ row, values }) => [row, ...values].join(".")).join("_");
}

/** @param {string} code */
function read(code) {
  return (code ? code.split("_") : []).map((part) => {
    const [row, ...values] = part.split(".");
    return { row: Number(row), values: values.map((value) => (value ? Number(value) : null)) };
  });
}

/** The browser shows an edit at once, and Python hears all of them whenever a gesture ends. */
export class Edits {
  /** @type {Point[]} */
  points = [];
  /** The word for why the last change was refused, if it was. */
  refusal = "";
  /** @type {Point[]} */
  #unedited = [];
  /** @type {Edit[]} */
  #edits = [];
  #settled = "";
  /** @type {string[]} */
  #history = [];
  #shortcut;

  /**
   * @param {PadSpec} spec
   * @param {Shortcut} shortcut
   */
  constructor(spec, shortcut) {
    this.spec = spec;
    this.#shortcut = shortcut;
  }

  /** @param {PadSpec} spec */
  load(spec) {
    // The answer to one edit must not take back a later one. Anything else, such as Back, wins.
    if (spec.stamp !== this.spec.stamp || (spec.edits !== this.#settled && !this.#shortcut.ahead)) {
      this.#edits = read(spec.edits);
      this.#settled = spec.edits;
      this.#history = [];
    }
    this.spec = spec;
    const [rows = [], held, ...columns] = spec.points.map((channel) => frame(channel, 0));
    this.#unedited = Array.from(rows, (id, n) => ({
      id,
      held: Boolean(held[n]),
      values: columns.map((column, d) => column[n] / spec.dimensions[d].step),
    }));
    this.#show(this.#edits);
  }

  get any() {
    return this.#edits.length > 0;
  }

  get canUndo() {
    return this.any || this.#history.length > 0;
  }

  /**
   * Returns the new point, if there is room for it.
   * @param {number[]} values
   */
  add(values) {
    const { mostPoints } = this.spec;
    if (this.points.length >= mostPoints) this.refusal = "full";
    else if (this.#propose([...this.#edits, { row: ADDED, values }])) return this.points.at(-1);
    return undefined;
  }

  /**
   * @param {Point} point
   * @param {Record<number, number>} changed  By dimension.
   */
  change({ id }, changed) {
    const place = id < 0 ? -1 - id : this.#edits.findIndex(({ row }) => row === id);
    const old = this.#edits[place];
    if (id < 0 && old?.row !== ADDED) return;
    const values = this.spec.dimensions.map((_, d) => changed[d] ?? old?.values[d] ?? null);
    const edit = { row: Math.max(id, ADDED), values };
    this.#propose(old ? this.#edits.with(place, edit) : [...this.#edits, edit]);
  }

  /** @param {Point[]} points */
  erase(points) {
    const ids = new Set(points.map(({ id }) => id));
    const kept = this.#edits.filter(({ row }, n) => !ids.has(row || -1 - n));
    const deleted = [...ids].filter((id) => id > 0).map((row) => ({ row, values: [] }));
    this.#propose([...kept, ...deleted]);
  }

  /** End a gesture, which is one step for Undo. */
  settle() {
    if (write(this.#edits) === this.#settled) return;
    this.#history.push(this.#settled);
    this.#tell();
  }

  cancel() {
    this.#show(read(this.#settled));
  }

  /** Edits that came with a link have no history, and go one by one. */
  undo() {
    if (!this.canUndo) return;
    const before = this.#history.pop();
    this.#show(before === undefined ? this.#edits.slice(0, -1) : read(before));
    this.#tell();
  }

  clear() {
    this.#show([]);
    this.settle();
  }

  #tell() {
    this.#settled = write(this.#edits);
    this.#shortcut.take(`${this.spec.stamp}_${this.#settled}`);
  }

  /** @param {Edit[]} edits */
  #propose(edits) {
    const fits = edits.length <= this.spec.mostEdits;
    if (fits) this.#show(edits);
    else this.refusal = "spent";
    return fits;
  }

  /** @param {Edit[]} edits */
  #show(edits) {
    this.#edits = edits;
    this.refusal = "";
    const own = new Map(edits.map(({ row, values }) => [row, values]));
    const kept = this.#unedited.flatMap((point) => {
      const values = own.get(point.id);
      if (!values) return [point];
      return values.length
        ? [{ ...point, values: point.values.map((v, d) => values[d] ?? v) }]
        : [];
    });
    const added = edits.flatMap(({ row, values }, n) =>
      row === ADDED ? [{ id: -1 - n, held: false, values: values.map(Number) }] : [],
    );
    this.points = [...kept, ...added];
  }
}
