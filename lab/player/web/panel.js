/** @import { Host, Moment, Scene, Theme } from "./types.js" */
import { words } from "./channels.js";
import { element, write } from "./dom.js";
import { Plot } from "./plot.js";
import { Ranking } from "./ranking.js";
import { Sheet } from "./sheet.js";
import { Solid } from "./solid.js";
import { Tree } from "./tree.js";

const KINDS = { plot: Plot, solid: Solid, sheet: Sheet, tree: Tree, ranking: Ranking };

/** A title and a legend above a plot, a surface, a sheet, a tree or its candidates. */
export class Panel {
  #title = element("span", "gl-title");
  #head = element("figcaption", "gl-head");
  #body;
  #spec;
  #theme;
  #size = "";
  /** @type {Moment | undefined} */
  #moment;
  #watcher = new ResizeObserver(() => this.fit());

  /**
   * @param {string} name
   * @param {Scene["panels"][string]} spec
   * @param {Theme} theme
   * @param {Host} host
   */
  constructor(name, spec, theme, host) {
    this.kind = spec.kind;
    this.#spec = spec;
    this.#theme = theme;
    this.#body = new KINDS[spec.kind](host);
    this.node = element("figure", "gl-panel", this.#head, this.#body.node);
    this.node.dataset.panel = name;
    this.node.style.setProperty("--gl-area", name);
    if (spec.kind !== "sheet") this.#watcher.observe(this.#body.node);
  }

  /**
   * @param {Scene["panels"][string]} spec
   * @param {Theme} theme
   */
  load(spec, theme) {
    this.#spec = spec;
    this.#theme = theme;
    this.#size = "";
    this.#moment = undefined;
    write(this.#title, words(spec.title, 0)(0));
    this.#head.replaceChildren(this.#title, ...this.#body.keys(/** @type {any} */ (spec), theme));
    if ("height" in spec) this.node.style.setProperty("--gl-height", `${spec.height}px`);
    if (spec.kind === "sheet") this.fit(); // the room left for plots depends on it
  }

  fit() {
    const size = `${this.#body.node.clientWidth} ${this.#body.node.clientHeight}`;
    if (size === this.#size) return;
    this.#size = size;
    this.#body.load(/** @type {any} */ (this.#spec), this.#theme);
    if (this.#moment) this.#body.draw(this.#moment);
  }

  /** @param {Moment} moment */
  draw(moment) {
    if (!this.#size) this.fit();
    this.#moment = moment;
    write(this.#title, words(this.#spec.title, moment.to)(0));
    this.#body.draw(moment);
  }

  remove() {
    this.#watcher.disconnect();
    this.#body.remove();
    this.node.remove();
  }
}
