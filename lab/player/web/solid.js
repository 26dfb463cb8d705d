/** @import { Host, Moment, SolidSpec, Theme } from "./types.js" */
import { frame } from "./channels.js";
import { element } from "./dom.js";
import { keyTaker } from "./keyboard.js";
import { legend } from "./legend.js";
import { plotly } from "./plotly.js";
import { themed } from "./theme.js";

const TURN = Math.PI / 12;

/** A 3-D surface with paths over it. Plotly draws all of it, a whole step at a time. */
export class Solid {
  #layer = element("div", "gl-layer");
  node = element("div", "gl-plot gl-solid", this.#layer);
  /** @type {SolidSpec | undefined} */
  #spec;
  #shown = -1;

  /** @param {Host} host */
  constructor(host) {
    const keys = keyTaker(host.words.turn);
    keys.onkeydown = (event) => this.#turn(event);
    this.node.append(keys);
  }

  /** @param {KeyboardEvent} event */
  #turn(event) {
    const angle = { ArrowLeft: TURN, ArrowRight: -TURN }[event.key];
    if (!angle || event.altKey || !("layout" in this.#layer)) return; // Plotly may still be loading
    event.preventDefault();
    const { x, y, z } = /** @type {any} */ (this.#layer).layout.scene.camera.eye;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const eye = { x: x * cos - y * sin, y: x * sin + y * cos, z };
    plotly()?.relayout(this.#layer, { "scene.camera.eye": eye });
  }

  /**
   * @param {SolidSpec} spec
   * @param {Theme} theme
   */
  keys(spec, theme) {
    const lines = spec.trails.map((t) => ({
      kind: "Line",
      key: [t.key],
      colour: [t.colour],
      options: {},
    }));
    return legend(lines, theme);
  }

  /**
   * @param {SolidSpec} spec
   * @param {Theme} theme
   */
  load(spec, theme) {
    this.#spec = spec;
    this.#shown = -1;
    const { clientWidth: width, clientHeight: height } = this.node;
    const trails = spec.trails.flatMap(({ colour }) => {
      const color = theme.colour(colour);
      const blank = { type: "scatter3d", x: [], y: [], z: [], hoverinfo: "skip" };
      return [
        { ...blank, mode: "lines", line: { color, width: 5 } },
        { ...blank, mode: "markers", marker: { color, size: 5 } },
      ];
    });
    const layout = {
      ...themed(spec.figure, theme),
      width,
      height,
      margin: { l: 0, r: 0, t: 0, b: 0 },
    };
    const data = [...structuredClone(spec.figure.data), ...trails];
    plotly()?.react(this.#layer, data, layout, { displayModeBar: false, scrollZoom: false });
  }

  /** @param {Moment} moment */
  draw({ to }) {
    if (!this.#spec || to === this.#shown) return;
    this.#shown = to;
    const { trails } = this.#spec;
    const [x, y, z] = [0, 1, 2].map((axis) =>
      trails.flatMap(({ points, upto }) => {
        const path = points[axis].slice(0, frame(upto, to)[0] + 1);
        return [path, path.slice(-1)];
      }),
    );
    const traces = x.map((_, place) => place + 1);
    plotly()?.restyle(this.#layer, { x, y, z }, traces);
  }

  remove() {
    plotly()?.purge(this.#layer);
  }
}
