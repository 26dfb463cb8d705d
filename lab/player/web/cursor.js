/** @import { Host, PlotSpec } from "./types.js" */
/** @import { Staged } from "./view.js" */

import { element } from "./dom.js";
import { ARROWS, nextPlace } from "./keyboard.js";
import { covers } from "./labels.js";
import { clamp } from "./numbers.js";
import { answers } from "./pointer.js";
import { onScreen } from "./scale.js";
import { Scrub } from "./scrub.js";
import { share, View } from "./view.js";

const STRIDE = 0.04; // of the plot, for a free move or a handle's

/** A pointer for the keyboard. It hovers and clicks by sending the events that a mouse would. */
export class Cursor {
  node = element("button", "gl-cursor gl-ring");
  #at = [0, 0];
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
    const rule = () => Scrub.of(current(), host);
    this.node.onfocus = () =>
      this.#go(rule()?.grip ?? [surface.clientWidth / 2, surface.clientHeight / 2]);
    this.node.onkeyup = ({ key }) => key in ARROWS && rule()?.release();
    this.node.onblur = () => surface.dispatchEvent(new PointerEvent("pointerleave"));
    this.node.onkeydown = (event) => this.#press(event);
    this.node.onclick = (event) => {
      event.stopPropagation();
      this.#send("click");
    };
  }

  /** @param {PlotSpec} spec */
  load(spec) {
    const scrubs = spec.marks.some((mark) => mark.options.scrubs);
    this.node.hidden = !scrubs && !spec.event && !spec.marks.some(answers);
    this.node.dataset.hint = this.node.ariaLabel = this.#host.words[scrubs ? "scrub" : "explore"];
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const now = this.#current();
    if (!now || !(event.key in ARROWS) || event.altKey) return;
    event.preventDefault();
    const [axis, sign] = ARROWS[event.key];
    const rule = Scrub.of(now, this.#host);
    if (rule) {
      rule.nudge((axis ? -sign : sign) * (event.shiftKey ? 10 : 1));
      return this.#go(rule.grip);
    }
    const { area } = now.stage;
    const views = now.spec.marks.filter(answers).map((mark) => new View(mark, now.stage));
    const handles = views.find((view) => view.options.handle);
    if (handles && axis === 1) return this.#lift(handles, sign);
    if (now.spec.event && !handles) {
      const [low, length] = axis ? [area.top, area.height] : [area.left, area.width];
      const moved = clamp(this.#at[axis] + sign * STRIDE * length, low + 1, low + length - 1);
      return this.#go(this.#at.with(axis, moved));
    }
    const clickable = views.filter((view) => view.options.event);
    const places = (clickable.length ? clickable : views).flatMap(middles);
    this.#go(nextPlace(places, this.#at, axis, sign) ?? this.#at);
  }

  /**
   * @param {View} handles
   * @param {number} sign
   */
  #lift(handles, sign) {
    const places = middles(handles);
    const held = Number(
      Math.abs(places[1][0] - this.#at[0]) < Math.abs(places[0][0] - this.#at[0]),
    );
    const { y, area } = handles.stage;
    const shares = [0, 1].map((item) => share(y, handles.numbers("y")(item)));
    shares[held] = clamp(shares[held] - sign * STRIDE, 0, 1);
    this.#host.jump(0);
    this.#host.send({ name: handles.options.event, shares });
    this.#go([places[held][0], area.top + area.height * (1 - shares[held])]);
  }

  /** @param {number[]} place */
  #go(place) {
    this.#at = place;
    this.node.style.cssText = `--gl-x:${place[0]}px;--gl-y:${place[1]}px`;
    this.#send("pointermove");
  }

  /** @param {string} type */
  #send(type) {
    this.#surface.dispatchEvent(new PointerEvent(type, onScreen(this.#surface, this.#at)));
  }
}

/**
 * The pixel at the middle of each item that can be seen.
 * @param {View} view
 */
function middles(view) {
  const [x, y] = ["x", "y"].map((axis) => {
    const [from, to] = ["0", "1"].map((end) =>
      view.pixels(axis in view.mark.channels ? axis : axis + end),
    );
    return (/** @type {number} */ item) => (from(item) + to(item)) / 2;
  });
  const places = view.visible.map((item) => [x(item), y(item)]);
  return places.filter((place) => covers(view.stage.area, place));
}
