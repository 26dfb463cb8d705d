/** @import { Clock } from "./clock.js" */
import { element, iconButton, write } from "./dom.js";

const ICONS = {
  first: "M5 5h2.5v14H5zM19 5v14L9 12z",
  back: "M15.5 4.5l1.8 1.8L11.6 12l5.7 5.7-1.8 1.8L8 12z",
  play: "M7 4.5v15L20 12z",
  pause: "M6 5h4.5v14H6zM13.5 5H18v14h-4.5z",
  forward: "M8.5 4.5L6.7 6.3l5.7 5.7-5.7 5.7 1.8 1.8L16 12z",
  last: "M16.5 5H19v14h-2.5zM5 5v14l10-7z",
};
const SPEEDS = [0.25, 0.5, 1, 2, 4];
const OWN_KEYS =
  "input, textarea, select, [role=slider], [role=listbox], [role=grid], [role=tab], [role=radio], [role=radiogroup], canvas[tabindex]";

/** The buttons, the scrubber and the keys that drive a clock. */
export class Transport {
  #clock;
  #words;
  #play;
  #range = element("input", "gl-range");
  #label = element("span", "gl-place");

  /**
   * @param {Clock} clock
   * @param {Record<string, string>} words
   */
  constructor(clock, words) {
    this.#clock = clock;
    this.#words = words;
    /** @type {(name: keyof typeof ICONS, act: () => void) => HTMLButtonElement} */
    const button = (name, act) => iconButton(ICONS[name], words[name], act);
    this.#play = button("play", () => clock.toggle());
    this.#play.classList.add("gl-play");
    this.#play.append(element("span", ""));
    Object.assign(this.#range, { type: "range", min: 0, step: 1, ariaLabel: words.step });
    this.#range.oninput = () => clock.jump(this.#range.valueAsNumber);
    const speed = element("select", "gl-speed");
    speed.append(...SPEEDS.map((times) => new Option(`${times}×`, `${times}`, false, times === 1)));
    speed.ariaLabel = words.speed;
    speed.onchange = () => {
      clock.speed = Number(speed.value);
    };
    const buttons = element(
      "div",
      "gl-buttons",
      button("first", () => clock.jump(0)),
      button("back", () => clock.nudge(-1)),
      this.#play,
      button("forward", () => clock.nudge(1)),
      button("last", () => clock.jump(clock.last)),
    );
    this.node = element("div", "gl-transport", buttons, this.#range, this.#label, speed);
  }

  focus() {
    this.#play.focus({ preventScroll: true });
  }

  /** @param {string} label */
  show(label) {
    const { step, last, playing } = this.#clock;
    const name = playing ? "pause" : "play";
    if (this.#play.children[1].textContent !== this.#words[name]) {
      this.#play.title = this.#play.ariaLabel = this.#words[name];
      this.#play.querySelector("path")?.setAttribute("d", ICONS[name]);
      write(this.#play.children[1], this.#words[name]);
    }
    Object.assign(this.#range, { max: last, value: step, ariaValueText: label });
    this.#range.style.setProperty("--gl-done", `${(100 * step) / (last || 1)}%`);
    write(this.#label, label);
  }

  /** @param {KeyboardEvent} event */
  press = (event) => {
    const target = /** @type {Element} */ (event.target);
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (modified || event.defaultPrevented || this.node.matches(".gl-still")) return;
    if (target !== this.#range && target.closest(OWN_KEYS)) return;
    if (event.key === " " && !target.closest("button, summary, a")) this.#clock.toggle();
    else if (event.key === "ArrowRight") this.#clock.nudge(1);
    else if (event.key === "ArrowLeft") this.#clock.nudge(-1);
    else return;
    event.preventDefault();
  };
}
