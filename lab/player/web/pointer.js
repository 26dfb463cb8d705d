/** @import { Host, Mark } from "./types.js" */
/** @import { Staged } from "./view.js" */

import { numbers, words } from "./channels.js";
import { covers } from "./labels.js";
import { clamp, number } from "./numbers.js";
import { pointed } from "./scale.js";
import { Scrub } from "./scrub.js";
import { Tip } from "./tip.js";
import { share, View } from "./view.js";

const REACH = 14;
const HANDLE_REACH = 26;

/** Hover, click and drag for the marks on a canvas. */
export class Pointer {
  tip = new Tip();
  /** @type {{item: number, heights: number[], name: string} | undefined} */
  #held;
  /** @type {Scrub | undefined} */
  #scrub;
  #surface;
  #host;
  #current;

  /**
   * @param {HTMLElement} surface
   * @param {Host} host
   * @param {() => Staged | undefined} current
   */
  constructor(surface, host, current) {
    this.#surface = surface;
    this.#host = host;
    this.#current = current;
    surface.onpointerdown = (event) => this.#grab(event);
    surface.onpointermove = (event) => (this.#holding ? this.#drag(event) : this.#hover(event));
    surface.onclick = surface.onpointercancel = (event) => this.#release(event);
    surface.onpointerleave = (event) => {
      if (event.pointerType === "touch") return;
      host.spotlight();
      this.tip.hide();
    };
    // A finger on a handle drags it; anywhere else it scrolls the page.
    const hold = (/** @type {Event} */ event) => this.#holding && event.preventDefault();
    surface.addEventListener("touchmove", hold, { passive: false });
    surface.onpointerup = (event) =>
      event.pointerType === "touch" && this.#holding && this.#release(event);
  }

  get #holding() {
    return Boolean(this.#held ?? this.#scrub);
  }

  /**
   * The rule to drag, if it is within reach of this pixel.
   * @param {number[]} pixel
   */
  #ruleNear(pixel) {
    const rule = Scrub.of(this.#current(), this.#host);
    const near = rule && Math.abs(rule.grip[rule.axis] - pixel[rule.axis]) < HANDLE_REACH;
    return near ? rule : undefined;
  }

  /** @param {MouseEvent} event */
  #under(event) {
    const now = this.#current();
    if (!now) return undefined;
    const [x, y] = pointed(this.#surface, event);
    const { area } = now.stage;
    const inside = covers(area, [x, y]);
    const shares = [(x - area.left) / area.width, 1 - (y - area.top) / area.height];
    const hit = inside ? nearest(now, x, y) : undefined;
    return { ...now, x, y, inside, shares, hit };
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    const under = this.#under(event);
    if (!under) return;
    const { hit, spec, inside, x, y } = under;
    const options = hit?.view.options;
    const plain =
      options?.event || hit?.view.mark.channels.goto
        ? "pointer"
        : spec.event && inside
          ? "crosshair"
          : "";
    const axis = options?.handle ? 1 : this.#ruleNear([x, y])?.axis;
    this.#surface.style.cursor = axis === undefined ? plain : ["ew-resize", "ns-resize"][axis];
    this.#host.spotlight(options?.spotlight ? hit?.item : undefined);
    if (!hit) return this.tip.hide();
    const { moment } = under.stage;
    const pairs = hit.view.mark.hover.map(([name, channel]) => {
      const value = channel.words
        ? words(channel, moment.to)(hit.item)
        : number(numbers(channel, { ...moment, t: 1 })(hit.item));
      return [name, value];
    });
    this.tip.show(pairs, x, y);
  }

  /** @param {PointerEvent} event */
  #grab(event) {
    const under = this.#under(event);
    const hit = under?.hit;
    if (event.button) return;
    this.#scrub = under && this.#ruleNear([under.x, under.y]);
    if (hit?.view.options.handle) {
      const heights = [0, 1].map(hit.view.numbers("y"));
      this.#held = { item: hit.item, heights, name: hit.view.options.event };
    }
    if (!this.#holding) return this.#hover(event);
    this.#surface.setPointerCapture(event.pointerId);
    this.tip.hide();
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const under = this.#under(event);
    if (under) this.#scrub?.drag(under.shares);
    if (!under || !this.#held) return;
    const [low, high] = under.spec.y.range;
    this.#held.heights[this.#held.item] = low + clamp(under.shares[1], 0, 1) * (high - low);
    this.#host.drag(this.#held.heights);
  }

  /** @param {MouseEvent} event */
  #release(event) {
    const [under, held, scrub] = [this.#under(event), this.#held, this.#scrub];
    this.#held = this.#scrub = undefined;
    if (scrub) return scrub.release();
    if (!under) return;
    const { hit, spec, shares } = under;
    if (held) {
      this.#host.send({ name: held.name, shares: held.heights.map((y) => share(spec.y, y)) });
    } else if (event.type === "click" && under.inside && !hit?.view.options.handle) {
      const name = hit?.view.options.event ?? spec.event;
      if (hit?.view.mark.channels.goto) this.#host.jump(hit.view.numbers("goto")(hit.item));
      else if (name) this.#host.send({ name, item: hit?.item, shares });
    }
  }
}

/**
 * Whether a mark answers to the pointer.
 * @param {Mark} mark
 */
export function answers(mark) {
  return mark.kind !== "Rule" && (mark.hover.length || mark.options.event || mark.channels.goto);
}

/**
 * The visible item closest to a pixel, among marks that answer to the pointer. Handles come first.
 * @param {Staged} plot
 * @param {number} x
 * @param {number} y
 */
function nearest({ spec, stage }, x, y) {
  let best;
  let least = REACH;
  for (const mark of spec.marks.filter(answers)) {
    const view = new View(mark, stage);
    const distance = ruler(view, x, y);
    for (const item of view.visible) {
      const away = distance(item);
      const rank = mark.options.handle && away < HANDLE_REACH ? -1 / away : away;
      if (rank <= least) [best, least] = [{ view, item }, rank];
    }
  }
  return best;
}

/**
 * @param {View} view
 * @param {number} x
 * @param {number} y
 * @returns {(item: number) => number}
 */
function ruler(view, x, y) {
  if ("x" in view.mark.channels) {
    const [xs, ys] = [view.pixels("x"), view.pixels("y")];
    return (item) => Math.hypot(xs(item) - x, ys(item) - y);
  }
  const [x0, y0, x1, y1] = view.ends;
  if (view.mark.kind === "Segments") {
    return (item) => {
      const [across, down] = [x1(item) - x0(item), y1(item) - y0(item)];
      const along = ((x - x0(item)) * across + (y - y0(item)) * down) / (across ** 2 + down ** 2);
      const t = clamp(along, 0, 1);
      return Math.hypot(x0(item) + t * across - x, y0(item) + t * down - y);
    };
  }
  /** @type {(at: number, a: number, b: number) => number} */
  const outside = (at, a, b) => Math.max(Math.min(a, b) - at, at - Math.max(a, b), 0);
  return (item) => Math.hypot(outside(x, x0(item), x1(item)), outside(y, y0(item), y1(item)));
}
