// A rule that is dragged along its axis, and takes the scene to the step that puts it there.
/** @import { Host } from "./types.js" */
/** @import { Staged } from "./view.js" */
import { frame } from "./channels.js";
import { clamp } from "./numbers.js";
import { share, View } from "./view.js";

export class Scrub {
  #host;
  #view;
  #name;

  /**
   * @param {View} view
   * @param {Host} host
   */
  constructor(view, host) {
    this.#view = view;
    this.#host = host;
    this.axis = "x" in view.mark.channels ? 0 : 1;
    this.#name = /** @type {"x" | "y"} */ (this.axis ? "y" : "x");
  }

  /**
   * The plot's rule, if it has one that can be seen.
   * @param {Staged | undefined} now
   * @param {Host} host
   */
  static of(now, host) {
    const views = now?.spec.marks
      .filter((m) => m.options.scrubs)
      .map((m) => new View(m, now.stage));
    const view = views?.find((each) => each.visible.includes(0));
    return view && new Scrub(view, host);
  }

  /** The pixel of its grip. */
  get grip() {
    const { left, top, width, height } = this.#view.stage.area;
    return [left + width / 2, top + height / 2].with(this.axis, this.#view.pixels(this.#name)(0));
  }

  /** The steps that it can reach, each with its share of the axis, in order along it. */
  get #stops() {
    const { mark, stage } = this.#view;
    const [channel, { scrubs }] = [mark.channels[this.#name], mark.options];
    return (channel.at ?? [0])
      .map((_, step) => ({ step, along: share(stage[this.#name], frame(channel, step)[0]) }))
      .filter(({ step, along }) => !Number.isNaN(along) && (scrubs === true || step < scrubs))
      .sort((a, b) => a.along - b.along);
  }

  /** @param {number[]} shares  Of both axes. */
  drag(shares) {
    const away = (/** @type {{along: number}} */ stop) => Math.abs(stop.along - shares[this.axis]);
    this.#host.jump(this.#stops.reduce((a, b) => (away(b) < away(a) ? b : a)).step);
  }

  /** @param {number} by  Stops along the axis. */
  nudge(by) {
    const stops = this.#stops;
    const here = stops.findIndex(({ step }) => step === this.#view.stage.moment.to);
    this.#host.jump(stops[clamp(here + by, 0, stops.length - 1)].step);
  }

  release() {
    const name = this.#view.options.event;
    if (name) this.#host.send({ name });
  }
}
