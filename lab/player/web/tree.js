/** @import { Host, Moment, Theme, TreeSpec } from "./types.js" */
/** @import { Spot } from "./cards.js" */
/** @import { Frame } from "./outline.js" */
import { KNOB, paintTree } from "./branches.js";
import { frame, shown } from "./channels.js";
import { Clock } from "./clock.js";
import { cleared, element, iconButton } from "./dom.js";
import { listen } from "./gestures.js";
import { keyTaker } from "./keyboard.js";
import { legend } from "./legend.js";
import { Camera, Outline } from "./outline.js";
import { OVERVIEW, Overview } from "./overview.js";
import { Tip } from "./tip.js";

const GLIDE = 320; // milliseconds
const ICONS = {
  zoomOut: "M5 11h14v2H5z",
  zoomIn: "M5 11h6V5h2v6h6v2h-6v6h-2v-6H5z",
  whole: "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
};

/** A tree of any size, to zoom, pan and fold. It follows the node that each step is about. */
export class Tree {
  #canvas = element("canvas", "gl-layer");
  #tip = new Tip();
  #overview = new Overview(([u, v]) => {
    const [{ whole }, view] = [this.#camera, this.#view];
    const [x, y] = [u * whole.across - view.across / 2, v * whole.down - view.down / 2];
    this.#look({ ...view, x, y }, false);
  });
  #spec = /** @type {TreeSpec} */ ({});
  #theme = /** @type {Theme} */ ({});
  #camera = new Camera(new Outline([0], new Set()), 1, 0, 0);
  #view = this.#camera.whole;
  #goal = this.#view; // where the view is gliding to
  /** @type {Set<number>} */
  #folded = new Set();
  /** @type {Spot[]} */
  #spots = [];
  #step = -1;
  #followed = "";
  #pointed = -1;
  #byHand = false; // the reader has zoomed, so following keeps that zoom
  #request = 0;
  #host;
  #cursor;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    this.#cursor = keyTaker(host.words.climb);
    const parts = [this.#canvas, this.#overview.node, this.#cursor, this.#tip.node];
    this.node = element("div", "gl-plot gl-tree", ...parts);
    const acts = {
      zoomOut: () => this.#zoom(0.5),
      zoomIn: () => this.#zoom(2),
      whole: this.#whole,
    };
    const names = /** @type {(keyof typeof ICONS)[]} */ (Object.keys(ICONS));
    const buttons = names.map((name) => iconButton(ICONS[name], host.words[name], acts[name]));
    this.#overview.node.after(element("div", "gl-tools", ...buttons));
    listen(this.#canvas, {
      pan: (right, down) => {
        const [{ width, height }, view] = [this.#camera, this.#view];
        const [x, y] = [
          view.x - (right * view.across) / width,
          view.y - (down * view.down) / height,
        ];
        this.#look({ ...view, x, y }, false);
      },
      zoom: (times, x, y) => this.#zoom(times, [x / this.#camera.width, y / this.#camera.height]),
      hover: (x, y) => this.#tell(this.#under(x, y)?.spot),
      tap: (x, y, touch) => {
        const hit = this.#under(x, y);
        if (hit) (hit.knob ? this.#fold : this.#choose)(hit.spot.node);
        if (touch) this.#tell(hit?.knob || this.#spec.goto ? undefined : hit?.spot);
      },
    });
    this.#canvas.onpointerleave = (event) => event.pointerType === "touch" || this.#tip.hide();
    this.#cursor.onfocus = () => this.#point(Math.max(this.#focus, 0));
    this.#cursor.onblur = () => this.#point(-1);
    this.#cursor.onclick = () => this.#choose(this.#pointed);
    this.#cursor.onkeydown = (event) => this.#press(event);
  }

  /**
   * @param {TreeSpec} spec
   * @param {Theme} theme
   */
  keys(spec, theme) {
    const answers = element("span", "gl-key", this.#host.words.answers);
    return [...legend(spec.keys, theme), answers];
  }

  /**
   * @param {TreeSpec} spec
   * @param {Theme} theme
   */
  load(spec, theme) {
    if (spec.left.data !== this.#spec.left?.data) {
      this.#folded.clear();
      [this.#byHand, this.#followed, this.#pointed] = [false, "", Math.min(this.#pointed, 0)];
    }
    const newPath = String(spec.path) !== String(this.#spec.path);
    [this.#spec, this.#theme, this.#step] = [spec, theme, -1];
    if (newPath || !this.#byHand) this.#followed = "";
    this.#arrange();
  }

  /** @param {Moment} moment */
  draw({ to }) {
    if (to === this.#step) return;
    this.#step = to;
    const [end, opening] = [this.#spec.path.at(-1), !this.#followed];
    const lit = end !== undefined && (opening || this.#focus < 0);
    const node = lit ? end : this.#focus;
    if (node < 0 || this.#followed === String(this.#focus)) {
      const first = opening && !this.#byHand;
      this.#followed = String(this.#focus);
      return this.#look(first ? this.#camera.following(0, false) : this.#goal, false);
    }
    this.#followed = String(this.#focus);
    const above = this.#camera.outline.way(node).slice(0, -1);
    if (above.filter((each) => this.#folded.delete(each)).length) this.#arrange();
    const camera = this.#camera;
    const goal = this.#byHand ? camera.showing(this.#goal, node) : camera.following(node, lit);
    this.#look(goal, !opening);
  }

  remove() {
    cancelAnimationFrame(this.#request);
  }

  get #focus() {
    return frame(this.#spec.focus, Math.max(this.#step, 0))[0] - 1;
  }

  #arrange() {
    const outline = new Outline(frame(this.#spec.left, 0), this.#folded);
    const { clientWidth: width, clientHeight: height } = this.node;
    const camera = (/** @type {number} */ tall) =>
      new Camera(outline, this.#spec.levels, width, tall);
    this.#camera = camera(camera(height).crowded ? height - OVERVIEW - 2 : height);
    this.#canvas.style.height = `${this.#camera.height}px`;
    this.#overview.load(this.#camera, this.#theme);
  }

  /**
   * @param {Frame} wanted
   * @param {boolean} glide
   */
  #look(wanted, glide) {
    const [from, to, began] = [this.#view, this.#camera.held(wanted), performance.now()];
    const still = !glide || Clock.calm || JSON.stringify(from) === JSON.stringify(to);
    this.#goal = to;
    this.#tip.hide();
    const move = () => {
      const t = still ? 1 : 1 - (1 - Math.min((performance.now() - began) / GLIDE, 1)) ** 3;
      const at = (/** @type {keyof Frame} */ key) => to[key] + (from[key] - to[key]) * (1 - t);
      this.#view = { x: at("x"), y: at("y"), across: at("across"), down: at("down") };
      this.#paint();
      if (t < 1) this.#request = requestAnimationFrame(move);
      else if (this.#pointed >= 0) this.#tell(this.#spots.find((s) => s.node === this.#pointed));
    };
    cancelAnimationFrame(this.#request);
    if (still) move();
    else this.#request = requestAnimationFrame(move);
  }

  #paint() {
    const [camera, view] = [this.#camera, this.#view];
    if (camera.width < 10 || camera.height < 10) return;
    this.#spots = paintTree(cleared(this.#canvas, camera.width, camera.height), {
      spec: this.#spec,
      theme: this.#theme,
      camera,
      view,
      step: this.#step,
      folded: this.#folded,
      pointed: this.#pointed,
    });
    this.#overview.show(camera, view);
    // A finger scrolls the page, until the reader has zoomed in and needs it for the tree.
    this.#canvas.style.touchAction =
      this.#byHand && view.down < camera.whole.down ? "none" : "pan-y";
  }

  /**
   * @param {number} times
   * @param {number[]} [about]  By default, the node in hand.
   */
  #zoom(times, about) {
    const { width, height } = this.#camera;
    const node = this.#pointed < 0 ? this.#focus : this.#pointed;
    const spot = this.#spots.find((each) => each.node === node);
    const place = about ?? (spot ? [spot.x / width, spot.y / height] : [0.5, 0.5]);
    this.#byHand = true;
    this.#look(this.#camera.zoomed(about ? this.#view : this.#goal, times, place), !about);
  }

  #whole = () => {
    this.#folded.clear();
    this.#byHand = false;
    this.#arrange();
    this.#look(this.#camera.whole, true);
  };

  /** @param {number} node */
  #fold = (node) => {
    if (!frame(this.#spec.left, 0)[node]) return;
    const [before, view] = [this.#camera, this.#view];
    if (!this.#folded.delete(node)) this.#folded.add(node);
    this.#arrange();
    const { whole, outline } = this.#camera;
    const along = (before.outline.middle(node, view) - view.x) / view.across;
    const x = outline.middle(node, whole) - along * view.across;
    const all = view.across === before.whole.across && view.down === before.whole.down;
    this.#look(all ? whole : { ...view, x }, false);
  };

  /** @param {number} node */
  #choose = (node) => {
    const { goto, event: name } = this.#spec;
    if (goto) this.#host.jump(frame(goto, 0)[node]);
    else if (!this.#byHand) this.#look(this.#camera.following(node, false), true);
    if (name) this.#host.send({ name, item: node });
  };

  /**
   * @param {number} x
   * @param {number} y
   */
  #under(x, y) {
    let [best, least] = [/** @type {Spot | undefined} */ (undefined), 12];
    for (const spot of this.#spots) {
      const { left = spot.x, width = 0, height = 0 } = spot.card ?? {};
      const below = y - spot.y - height / 2;
      const splits = spot.card && frame(this.#spec.left, 0)[spot.node];
      if (splits && below > 0 && Math.hypot(x - spot.x, below - KNOB) < 1.6 * KNOB)
        return { spot, knob: true };
      const beside = Math.max(left - x, x - left - width, 0);
      const away = Math.hypot(beside, Math.max(Math.abs(y - spot.y) - height / 2, 0));
      if (away < least || (spot.card && !away)) [best, least] = [spot, away];
    }
    return best && { spot: best, knob: false };
  }

  /** @param {Spot} [spot] */
  #tell(spot) {
    this.#canvas.style.cursor = spot ? "pointer" : "";
    if (!spot) return this.#tip.hide();
    const pairs = this.#spec.hover.map(([name, channel]) => [name, shown(channel, 0, spot.node)]);
    const known = pairs.filter(([, value]) => value && value !== "–");
    this.#tip.show(known, spot.x, spot.y + (spot.card?.height ?? 0) / 2);
  }

  /** @param {number} node */
  #point(node) {
    const camera = this.#camera;
    this.#pointed =
      node < 0 ? -1 : (camera.outline.way(node).find((n) => this.#folded.has(n)) ?? node);
    if (node < 0) return this.#look(this.#goal, false);
    const at = this.#pointed;
    this.#look(this.#byHand ? camera.showing(this.#goal, at) : camera.following(at, false), true);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const [node, { rows, level, parent }] = [this.#pointed, this.#camera.outline];
    const row = rows[level[node]];
    /** @type {Record<string, () => void>} */
    const acts = {
      ArrowUp: () => this.#point(Math.max(parent[node], 0)),
      ArrowDown: () => {
        if (this.#folded.has(node)) this.#fold(node);
        this.#point(frame(this.#spec.left, 0)[node] || node);
      },
      ArrowLeft: () => this.#point(row[row.indexOf(node) - 1] ?? node),
      ArrowRight: () => this.#point(row[row.indexOf(node) + 1] ?? node),
      f: () => this.#fold(node),
      "+": () => this.#zoom(2),
      "=": () => this.#zoom(2),
      "-": () => this.#zoom(0.5),
      0: this.#whole,
    };
    const act = acts[event.code === "KeyF" ? "f" : event.key];
    if (!act || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act();
  }
}
