/** @import { Host, Mark, Moment, PlotSpec, Theme } from "./types.js" */
/** @import { Area, Label } from "./labels.js" */
/** @import { Stage } from "./view.js" */
import { Cursor } from "./cursor.js";
import { element, write } from "./dom.js";
import { drawLabels } from "./labels.js";
import { legend } from "./legend.js";
import { PAINTERS } from "./painters.js";
import { plotly } from "./plotly.js";
import { Pointer } from "./pointer.js";
import { themed } from "./theme.js";
import { View } from "./view.js";

/** A flat panel: Plotly's axes and contours, a canvas of still marks, and a canvas of moving ones. */
export class Plot {
  #axes = element("div", "gl-layer");
  #still = element("canvas", "gl-layer");
  #moving = element("canvas", "gl-layer");
  #xTitle = element("div", "gl-axis-title");
  #yTitle = element("div", "gl-axis-title gl-upright");
  /** @type {{spec: PlotSpec, stage: Stage} | undefined} */
  #now;
  /** @type {Label[]} */
  #stillLabels = [];
  #firstMoving = 0;
  #figure = "";
  #pointer;
  #cursor;

  /** @param {Host} host */
  constructor(host) {
    this.node = element(
      "div",
      "gl-plot",
      this.#axes,
      this.#still,
      this.#moving,
      this.#xTitle,
      this.#yTitle,
    );
    this.#pointer = new Pointer(this.node, host, () => this.#now);
    this.#cursor = new Cursor(this.node, host, () => this.#now);
    this.node.append(this.#cursor.node, this.#pointer.tip);
    this.#axes.ariaHidden = "true";
  }

  /**
   * @param {PlotSpec} spec
   * @param {Theme} theme
   */
  keys(spec, theme) {
    return legend(spec.marks, theme);
  }

  /**
   * @param {PlotSpec} spec
   * @param {Theme} theme
   */
  load(spec, theme) {
    const { clientWidth: width, clientHeight: height } = this.node;
    const area = plotArea(spec, width, height);
    const stage = { area, x: spec.x, y: spec.y, theme, moment: { from: 0, to: 0, t: 1 } };
    this.#now = area.width > 10 && area.height > 10 ? { spec, stage } : undefined;
    this.#pointer.tip.hidden = true;
    this.#cursor.load(spec);
    if (!this.#now) return;
    this.#drawAxes(spec, stage, width, height);
    for (const canvas of [this.#still, this.#moving]) {
      canvas.width = Math.round(width * devicePixelRatio);
      canvas.height = Math.round(height * devicePixelRatio);
    }
    const first = spec.marks.findIndex((mark) => Object.values(mark.channels).some((c) => c.at));
    this.#firstMoving = first < 0 ? spec.marks.length : first;
    this.#stillLabels = paint(this.#still, spec.marks.slice(0, this.#firstMoving), stage);
  }

  /**
   * @param {PlotSpec} spec
   * @param {Stage} stage
   * @param {number} width
   * @param {number} height
   */
  #drawAxes(spec, { area, theme }, width, height) {
    const [right, bottom] = [width - area.left - area.width, height - area.top - area.height];
    const margin = { l: area.left, t: area.top, r: right, b: bottom, autoexpand: false };
    const layout = { ...themed(spec.figure, theme), width, height, margin };
    const figure = JSON.stringify({ data: spec.figure.data, layout, config: { staticPlot: true } });
    if (figure !== this.#figure) plotly()?.react(this.#axes, JSON.parse(figure));
    this.#figure = plotly() ? figure : "";
    write(this.#xTitle, spec.x.title);
    write(this.#yTitle, spec.y.title);
    const below = area.top + area.height + (spec.x.bare ? 2 : 17);
    const beside = area.left - leftMargin(spec);
    this.#xTitle.style.cssText = `left:${area.left}px;width:${area.width}px;top:${below}px`;
    this.#yTitle.style.cssText = `left:${beside}px;height:${area.height}px;top:${area.top}px`;
  }

  /** @param {Moment} moment */
  draw(moment) {
    if (!this.#now) return;
    const { spec, stage } = this.#now;
    if (moment.to !== stage.moment.to) this.#pointer.tip.hidden = true;
    stage.moment = moment;
    const labels = paint(this.#moving, spec.marks.slice(this.#firstMoving), stage);
    drawLabels(context(this.#moving), stage.theme, stage.area, [...this.#stillLabels, ...labels]);
  }

  remove() {
    plotly()?.purge(this.#axes);
  }
}

/** @param {PlotSpec} spec */
function leftMargin({ y }) {
  return (y.title ? 18 : 2) + (!y.longest ? 0 : Math.ceil(y.longest * 5.8) + 3);
}

/**
 * The pixels inside the axes. Margins are fixed, so the canvas and Plotly agree on them.
 * @param {PlotSpec} spec
 * @param {number} width
 * @param {number} height
 * @returns {Area}
 */
function plotArea(spec, width, height) {
  const [left, top] = [leftMargin(spec), spec.y.bare ? 2 : 6];
  const across = width - left - (spec.x.bare ? 2 : 10);
  const down = height - top - (spec.x.title ? 17 : 2) - (spec.x.bare ? 0 : 17);
  const fitted = spec.aspect ? Math.min(across, Math.round(down * spec.aspect)) : across;
  const tall = spec.aspect ? Math.min(down, Math.round(fitted / spec.aspect)) : down;
  return {
    left: left + Math.floor((across - fitted) / 2),
    top: top + Math.floor((down - tall) / 2),
    width: fitted,
    height: tall,
  };
}

/** @param {HTMLCanvasElement} canvas */
function context(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * Draw marks on a cleared canvas, and return the labels that they ask for.
 * @param {HTMLCanvasElement} canvas
 * @param {Mark[]} marks
 * @param {Stage} stage
 */
function paint(canvas, marks, stage) {
  const pen = context(canvas);
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineJoin = "round";
  pen.rect(stage.area.left, stage.area.top, stage.area.width, stage.area.height);
  pen.clip();
  return marks.flatMap((mark) => {
    const view = new View(mark, stage);
    pen.save();
    PAINTERS[mark.kind](pen, view);
    pen.restore();
    return view.labels;
  });
}
