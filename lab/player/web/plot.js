/** @import { Host, Mark, Moment, PlotSpec, Theme } from "./types.js" */
/** @import { Label } from "./labels.js" */
/** @import { Stage, Staged } from "./view.js" */
import { axes } from "./axes.js";
import { Cursor } from "./cursor.js";
import { cleared, element, write } from "./dom.js";
import { drawLabels } from "./labels.js";
import { legend } from "./legend.js";
import { PAINTERS } from "./painters.js";
import { plotly } from "./plotly.js";
import { Pointer } from "./pointer.js";
import { themed } from "./theme.js";
import { View } from "./view.js";

const MARKS_FIRST = 60; // ms. An edit barely moves the axes, and Plotly takes long to redraw them.

/** A flat panel: Plotly's axes and contours, a canvas of still marks, and a canvas of moving ones. */
export class Plot {
  #axes = element("div", "gl-layer");
  #still = element("canvas", "gl-layer");
  #moving = element("canvas", "gl-layer");
  #xTitle = element("div", "gl-axis-title");
  #yTitle = element("div", "gl-axis-title gl-upright");
  /** @type {Staged | undefined} */
  #now;
  /** @type {Label[]} */
  #stillLabels = [];
  #firstMoving = 0;
  #figure = "";
  /** @type {[number, number]} */
  #size = [0, 0];
  #later = 0;
  #host;
  #pointer;
  #cursor;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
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
    this.node.append(this.#cursor.node, this.#pointer.tip.node);
    this.#axes.ariaHidden = "true";
  }

  /**
   * @param {PlotSpec} spec
   * @param {Theme} theme
   */
  keys(spec, theme) {
    return legend(spec.lastRun ? [...spec.marks, spec.lastRun] : spec.marks, theme);
  }

  /**
   * @param {PlotSpec} spec
   * @param {Theme} theme
   */
  load(spec, theme) {
    const { clientWidth: width, clientHeight: height } = this.node;
    const laid = axes(spec, theme, width, height);
    const { area } = laid;
    this.#size = [width, height];
    const stage = { area, x: spec.x, y: spec.y, theme, moment: { from: 0, to: 0, t: 1 } };
    this.#now = area.width > 10 && area.height > 10 ? { spec, stage } : undefined;
    this.#pointer.tip.hide();
    this.#cursor.load(spec);
    if (!this.#now) return;
    this.#drawAxes(spec, theme, laid);
    const first = spec.marks.findIndex((mark) => Object.values(mark.channels).some((c) => c.at));
    this.#firstMoving = first < 0 ? spec.marks.length : first;
    this.#stillLabels = paint(
      cleared(this.#still, width, height),
      spec.marks.slice(0, this.#firstMoving),
      stage,
    );
  }

  /**
   * @param {PlotSpec} spec
   * @param {Theme} theme
   * @param {ReturnType<typeof axes>} laid
   */
  #drawAxes(spec, theme, { area, below, beside, xaxis, yaxis }) {
    const [width, height] = this.#size;
    const [right, bottom] = [width - area.left - area.width, height - area.top - area.height];
    const margin = { l: area.left, t: area.top, r: right, b: bottom, autoexpand: false };
    /** @type {Record<string, any>} */
    const layout = { ...themed(spec.figure, theme), width, height, margin };
    Object.assign(layout.xaxis, xaxis);
    Object.assign(layout.yaxis, yaxis);
    const figure = JSON.stringify({ data: spec.figure.data, layout, config: { staticPlot: true } });
    if (figure !== this.#figure) {
      const redraw = () => plotly()?.react(this.#axes, JSON.parse(figure));
      clearTimeout(this.#later);
      if (this.#host.edited && this.#figure) this.#later = setTimeout(redraw, MARKS_FIRST);
      else redraw();
    }
    this.#figure = plotly() ? figure : "";
    write(this.#xTitle, spec.x.title);
    write(this.#yTitle, spec.y.title);
    const under = area.top + area.height + below;
    this.#xTitle.style.cssText = `left:${area.left}px;width:${area.width}px;top:${under}px`;
    this.#yTitle.style.cssText = `left:${beside}px;height:${area.height}px;top:${area.top}px`;
  }

  /** @param {Moment} moment */
  draw(moment) {
    if (!this.#now) return;
    const { spec, stage } = this.#now;
    if (moment.to !== stage.moment.to) this.#pointer.tip.hide();
    stage.moment = moment;
    const pen = cleared(this.#moving, ...this.#size);
    const labels = paint(pen, spec.marks.slice(this.#firstMoving), stage);
    drawLabels(pen, stage.theme, stage.area, [...this.#stillLabels, ...labels]);
  }

  remove() {
    clearTimeout(this.#later);
    plotly()?.purge(this.#axes);
  }
}

/**
 * Draw marks, and return the labels that they ask for.
 * @param {CanvasRenderingContext2D} pen
 * @param {Mark[]} marks
 * @param {Stage} stage
 */
function paint(pen, marks, stage) {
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
