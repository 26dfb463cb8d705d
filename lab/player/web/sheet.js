/** @import { Host, Moment, SheetSpec, Theme } from "./types.js" */
import { frame, words } from "./channels.js";
import { element, write } from "./dom.js";

/** A table or a matrix whose cells change and light up by step. */
export class Sheet {
  node = element("div", "gl-sheet");
  /** @type {SheetSpec | undefined} */
  #spec;
  /** @type {HTMLElement[]} */
  #cells = [];
  #shown = -1;
  #host;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    this.node.tabIndex = 0;
  }

  keys() {
    return [];
  }

  /**
   * @param {SheetSpec} spec
   * @param {Theme} theme
   */
  load(spec, theme) {
    this.#spec = spec;
    this.#shown = -1;
    const { header, width, colours, event: name } = spec;
    const skip = header ? 0 : width;
    this.#cells = Array.from({ length: spec.cells.size }, (_, n) =>
      element(n < skip ? "th" : "td", ""),
    );
    const rows = Array.from({ length: (spec.cells.size - skip) / width }, (_, item) => {
      const cells = this.#cells.slice(skip + item * width, skip + (item + 1) * width);
      const row = element("tr", name ? "gl-choosable" : "", ...cells);
      if (colours[item]) row.style.setProperty("--gl-row", theme.colour(colours[item]));
      if (name) {
        row.tabIndex = 0;
        row.onclick = () => this.#host.send({ name, item });
        row.addEventListener("keydown", ({ key }) => key === "Enter" && row.click());
      }
      return row;
    });
    const names = header?.map((text) => element("th", "", text)) ?? this.#cells.slice(0, width);
    const head = element("thead", "", element("tr", "", ...names));
    const look = spec.matrix ? "gl-matrix" : colours.length ? "gl-coloured" : "";
    this.node.classList.toggle("gl-roomy", spec.roomy);
    this.node.classList.toggle("gl-prose", spec.prose);
    this.node.classList.toggle("gl-long-names", spec.longNames);
    head.hidden = header?.every((text) => !text) ?? false;
    const focused = [...this.node.querySelectorAll("tbody tr")].findIndex((row) =>
      row.matches(":focus"),
    );
    this.node.replaceChildren(element("table", look, head, element("tbody", "", ...rows)));
    rows[focused]?.focus();
  }

  /** @param {Moment} moment */
  draw({ to }) {
    if (!this.#spec || to === this.#shown) return;
    this.#shown = to;
    const [text, lit] = [words(this.#spec.cells, to), frame(this.#spec.lit, to)];
    this.#cells.forEach((cell, item) => {
      write(cell, text(item));
      cell.dataset.lit = String(lit[item % lit.length]);
    });
  }

  remove() {}
}
