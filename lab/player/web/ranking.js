/** @import { Host, Moment, RankingSpec, Theme } from "./types.js" */
/**
 * @typedef {{place: number, gain: number, words: string, code: string, ring?: {label: string, colour: string}}} Candidate
 * @typedef {{name: string, low: number, high: number, dated: boolean, bars: number[], best: number, candidates: Candidate[]}} Column
 */

import { frame, words } from "./channels.js";
import { cleared, element, write } from "./dom.js";
import { keyTaker } from "./keyboard.js";
import { clamp, number } from "./numbers.js";
import { pointed } from "./scale.js";
import { date, paintSweep } from "./sweep.js";
import { Tip } from "./tip.js";

/**
 * The columns of one page, the best first.
 * @param {RankingSpec} spec
 * @param {number} page
 * @returns {Column[]}
 */
export function columnsOf({ pages, columns, candidates }, page) {
  /** @type {(name: string) => ArrayLike<number>} */
  const all = (name) => frame(columns[name] ?? candidates[name], 0);
  /** @type {(from: number, to: number) => number[]} */
  const range = (from, to) => Array.from({ length: to - from }, (_, n) => from + n);
  const { first, last, code, rings } = pages[page];
  const [end, low, high, dated, bars] = ["end", "low", "high", "dated", "bars"].map(all);
  const [place, gain, feature, slot] = ["place", "gain", "feature", "slot"].map(all);
  const [name, question] = [words(columns.name, 0), words(candidates.words, 0)];
  const count = columns.bars.size / columns.low.size;
  return range(first, last).map((n) => {
    const own = range(n ? end[n - 1] : 0, end[n]).map((item) => ({
      place: place[item],
      gain: gain[item],
      words: question(item),
      code: `${code}.${feature[item]}.${slot[item]}`,
      ring: rings.find((ring) => ring.item === item),
    }));
    return {
      name: name(n),
      low: low[n],
      high: high[n],
      dated: Boolean(dated[n]),
      bars: range(n * count, (n + 1) * count).map((bar) => bars[bar]),
      best: Math.max(...own.map((each) => each.gain)),
      candidates: own,
    };
  });
}

/** Why this question? The columns by their best gain, and the candidates of one of them. */
export class Ranking {
  #says = element("p", "gl-says");
  #list = element("div", "gl-ranks");
  #about = element("div", "gl-about");
  #named = element("div", "gl-ranks gl-named");
  #canvas = element("canvas", "gl-layer");
  #tip = new Tip();
  #sweep = element("div", "gl-sweep", this.#canvas, this.#tip.node);
  #action = element("button", "gl-button gl-action");
  node = element("div", "gl-ranking");
  #spec = /** @type {RankingSpec} */ ({});
  #theme = /** @type {Theme} */ ({});
  /** @type {Column[]} */
  #columns = [];
  /** @type {number[][]} */
  #places = [];
  #range = { floor: 0, top: 0 }; // the gains that bars and curves run between
  #page = -1;
  #awaited = ""; // the node that was acted on, whose turn may come at another step in the new run
  #chosen = 0;
  #pointed = -1;
  #host;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    this.node.append(this.#says, this.#list, this.#about, this.#named, this.#sweep, this.#action);
    this.#canvas.onpointermove = this.#canvas.onpointerdown = (event) => {
      const [across, down] = pointed(this.#canvas, event);
      const away = this.#places.map(([x, y]) => Math.hypot(x - across, (y - down) / 8));
      this.#point(away.indexOf(Math.min(...away)));
    };
    this.#canvas.onpointerleave = ({ pointerType }) => pointerType === "touch" || this.#point(-1);
    this.#sweep.onclick = () => this.#pick(this.#candidates[this.#pointed]);
    const cursor = keyTaker(host.words.explore);
    this.#canvas.after(cursor);
    cursor.onblur = () => this.#point(-1);
    cursor.onfocus = () => {
      const ringed = this.#candidates.findIndex((each) => each.ring);
      this.#point(Math.max(ringed, 0));
    };
    cursor.onkeydown = (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!by || event.altKey) return;
      event.preventDefault();
      const next = this.#pointed + by * (event.shiftKey ? 10 : 1);
      this.#point(clamp(next, 0, this.#places.length - 1));
    };
  }

  keys() {
    return [];
  }

  /**
   * @param {RankingSpec} spec
   * @param {Theme} theme
   */
  load(spec, theme) {
    if (this.#awaited && spec !== this.#spec) {
      const steps = [...(spec.page.at ?? []).keys()];
      const step = steps.find((n) => spec.pages[frame(spec.page, n)[0]].code === this.#awaited);
      if (step !== undefined) queueMicrotask(() => this.#host.jump(step));
      this.#awaited = "";
    }
    [this.#spec, this.#theme, this.#page] = [spec, theme, -1];
    this.#canvas.style.cursor = spec.event ? "pointer" : "";
  }

  /** @param {Moment} moment */
  draw({ to }) {
    const page = frame(this.#spec.page, to)[0];
    if (page === this.#page) return;
    this.#page = page;
    this.#columns = columnsOf(this.#spec, page);
    const gains = this.#columns.flatMap(({ candidates }) => candidates.map(({ gain }) => gain));
    const [least, top] = [Math.min(...gains), Math.max(...gains)];
    this.#range = { floor: this.#spec.fromZero && top > 0 ? 0 : least, top };
    const { says, action, rings, code } = this.#spec.pages[page];
    write(this.#says, says);
    write(this.#action, action?.label ?? "");
    this.#action.onclick = () => {
      this.#awaited = code;
      if (action) this.#host.send({ name: action.event, code: action.code });
    };
    const ringed = (/** @type {Column} */ each) =>
      each.candidates.some((c) => c.ring && c.ring === rings.at(-1));
    this.#choose(Math.max(this.#columns.findIndex(ringed), 0));
  }

  remove() {}

  get #candidates() {
    return this.#columns[this.#chosen]?.candidates ?? [];
  }

  /** @param {number} chosen */
  #choose(chosen) {
    [this.#chosen, this.#pointed] = [chosen, -1];
    const column = this.#columns[chosen];
    const named = Boolean(column?.candidates[0].words);
    this.#rank(
      this.#list,
      this.#columns.map(({ name, best }, n) => [name, best, n === chosen, () => this.#choose(n)]),
    );
    this.#rank(
      this.#named,
      (named ? column.candidates : []).map((each) => {
        const label = each.ring ? `${each.words} · ${each.ring.label}` : each.words;
        return [label, each.gain, Boolean(each.ring), () => this.#pick(each)];
      }),
    );
    const about = named ? this.#spec.byName : this.#spec.byThreshold;
    write(this.#about, column ? about.replace("{column}", () => column.name) : "");
    this.#sweep.hidden = named || !column;
    const row = /** @type {HTMLElement | undefined} */ (this.#list.children[chosen]);
    const below = row ? row.offsetTop + row.offsetHeight - this.#list.clientHeight : 0;
    this.#list.scrollTop = clamp(this.#list.scrollTop, below, row?.offsetTop ?? 0);
    this.#point(-1);
  }

  /**
   * Rows are kept and rewritten, so that the keyboard's focus stays on them.
   * @param {HTMLElement} list
   * @param {[name: string, gain: number, chosen: boolean, act: () => void][]} entries
   */
  #rank(list, entries) {
    const { floor, top } = this.#range;
    while (list.children.length > entries.length) list.lastChild?.remove();
    for (const [n, [name, gain, chosen, act]] of entries.entries()) {
      const made = () => element("button", "gl-rank", element("span", ""), element("b", ""));
      const row = /** @type {HTMLElement} */ (list.children[n] ?? list.appendChild(made()));
      write(row.children[0], name);
      write(row.children[1], number(gain));
      row.style.setProperty(
        "--gl-done",
        `${100 * Math.max((gain - floor) / (top - floor) || 0, 0)}%`,
      );
      Object.assign(row, { ariaPressed: String(chosen), onclick: act });
    }
  }

  /** @param {number} pointed */
  #point(pointed) {
    const column = this.#columns[this.#chosen];
    const { clientWidth: width, clientHeight: height } = this.#sweep;
    this.#pointed = pointed;
    this.#tip.hide();
    if (!column || height < 30) return;
    const room = { theme: this.#theme, width, height, pointed, ...this.#range };
    this.#places = paintSweep(cleared(this.#canvas, width, height), column, room);
    const one = column.candidates[pointed];
    if (!one) return;
    const place = column.dated ? date(one.place) : number(one.place, 6);
    const pairs = [
      [column.name, place],
      [this.#spec.measure, number(one.gain)],
    ];
    this.#tip.show(pairs, this.#places[pointed][0], this.#places[pointed][1]);
  }

  /** @param {Candidate} [candidate] */
  #pick(candidate) {
    const name = this.#spec.event;
    if (name && candidate) this.#host.send({ name, code: candidate.code });
  }
}
