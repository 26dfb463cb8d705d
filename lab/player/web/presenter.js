/** @import { Clock } from "./clock.js" */
/** @import { Data, PlayerEvent, Show } from "./types.js" */
import { element, iconButton, navigate, write } from "./dom.js";
import { heading } from "./snapshot.js";

const ICONS = {
  present: "M3 4h18v13h-8v2h3v2H8v-2h3v-2H3zM5 6v9h14V6zM10 7.5l5 3-5 3z",
  collect: "M3 7h2v12h12v2H3zM7 3h14v14H7zM13 6v3h-3v2h3v3h2v-3h3V9h-3V6z",
  before: "M20 11H7.8l5.6-5.6L12 4l-8 8 8 8 1.4-1.4L7.8 13H20z",
  after: "M4 11h12.2l-5.6-5.6L12 4l8 8-8 8-1.4-1.4 5.6-5.6H4z",
  fill: "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
  leave:
    "M6.4 5L12 10.6 17.6 5 19 6.4 13.4 12l5.6 5.6-1.4 1.4-5.6-5.6L6.4 19 5 17.6l5.6-5.6L5 6.4z",
};
// The room that a scene is laid out in. At 1920 across, the smallest text, 11 px, becomes 20.
const ROOM = { presenting: [1050, 515], reading: [1536, 760] };
/** @type {Record<string, number>} */
const WAYS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };
const PLAY = ["F5", "b", "."]; // what a clicker's other buttons send
const OWN_ARROWS = ".gl-cursor, .gl-pad, select, input:not([type=range])";
const MEASURED = 6; // of the longest captions

const root = document.documentElement;
export const presenting = () => root.classList.contains("gl-presenting");

/** Fills the screen with a player, and takes it through its steps and on to the next scene. */
export class Presenter {
  /** @type {Presenter | undefined} It outlasts its scene, so that Escape works between two. */
  static #latest;
  static #backwards = false;

  static {
    /** @type {(act: (own: Presenter, event: any) => void) => (event: Event) => void} */
    const latest = (act) => (event) => Presenter.#latest && act(Presenter.#latest, event);
    const heard = {
      keydown: latest((own, event) => own.#press(event)),
      resize: latest((own) => own.#fit()),
      popstate: latest((own) => own.#moved()),
      // In full screen, the browser keeps Escape for itself.
      fullscreenchange: latest((own) => document.fullscreenElement || own.#leave()),
    };
    for (const [name, act] of Object.entries(heard)) addEventListener(name, act, { capture: true });
  }

  #bar = element("div", "gl-bar");
  #heading = element("div", "gl-bar-heading");
  #place = element("span", "gl-bar-place");
  #notices = element("p", "gl-notices");
  /** @type {boolean | undefined} What the page last said. */
  #wanted;
  #data;
  #player;
  #clock;
  #before;
  #after;

  /**
   * @param {Data} data
   * @param {HTMLElement} player
   * @param {Clock} clock
   * @param {(event: PlayerEvent) => void} send
   */
  constructor(data, player, clock, send) {
    this.#data = data;
    this.#player = player;
    this.#clock = clock;
    /** @type {(name: keyof typeof ICONS, act: () => void) => HTMLButtonElement} */
    const button = (name, act) => {
      const made = iconButton(ICONS[name], data.words[name], act);
      made.classList.add(`gl-to-${name}`);
      return made;
    };
    const present = button("present", () => this.#enter());
    present.append(element("span", "", data.words.present));
    const collect = button("collect", () => {
      const [{ timeline, steps }, { step }] = [this.#data.scene, clock];
      send({ name: "deck", ...(timeline ? { step, code: steps[step].label } : { step: -1 }) });
    });
    this.buttons = element("div", "gl-menu gl-talk", present, ...(this.#saved ? [] : [collect]));
    this.#before = button("before", () => this.#pass(-1));
    this.#after = button("after", () => this.#pass(1));
    this.#bar.append(
      this.#heading,
      this.#before,
      this.#place,
      this.#after,
      button("fill", fillScreen),
      button("leave", () => this.#leave()),
      this.#notices,
    );
    Presenter.#latest = this;
  }

  get #saved() {
    return this.#data.mode === "saved";
  }

  get #show() {
    return /** @type {Show} */ (this.#data.setting.show);
  }

  /** @param {Data} data  Which the player has loaded. */
  follow(data) {
    this.#data = data;
    const { on, before, after, place, notices } = this.#show;
    this.#heading.replaceChildren(heading(data.setting));
    write(this.#place, place);
    write(this.#notices, notices.join(" "));
    this.#before.disabled = !before;
    this.#after.disabled = !after;
    if (this.#wanted === undefined && (on || this.#saved)) this.#arrive();
    // An answer that was under way as a button was pressed must not undo it.
    this.#turn(on === this.#wanted ? presenting() : on);
    this.#wanted = on;
  }

  #arrive() {
    const { scene, setting } = this.#data;
    if (scene.timeline && Presenter.#backwards) this.#clock.jump(this.#clock.last);
    else if (scene.timeline && setting.step < 0 && !scene.playsFrom) this.#clock.jump(0);
    Presenter.#backwards = false;
  }

  /** @param {boolean} on */
  #turn(on) {
    root.classList.toggle("gl-presenting", on);
    if (!on && !this.#saved) this.#bar.remove();
    else if (!this.#bar.isConnected) this.#player.prepend(this.#bar);
    this.#fit();
  }

  #enter() {
    this.#turn(true);
    fillScreen();
    if (!this.#saved) navigate(withPresent(true));
  }

  #leave() {
    if (!presenting()) return;
    this.#turn(false);
    if (document.fullscreenElement) document.exitFullscreen();
    if (!this.#saved) navigate(this.#show.exit || withPresent(false));
  }

  /** The Back button may lead to a page with no scene to say so. */
  #moved() {
    if (!this.#saved && !new URLSearchParams(location.search).has("present")) this.#turn(false);
  }

  #fit() {
    const [across, down] = presenting() ? ROOM.presenting : ROOM.reading;
    const scale = Math.max(1, Math.min(root.clientWidth / across, root.clientHeight / down));
    root.style.setProperty("--gl-scale", presenting() || this.#saved ? String(scale) : "");
    const words = /** @type {HTMLElement} */ (this.#player.querySelector(".gl-words"));
    words.style.minHeight = "";
    if (presenting()) words.style.minHeight = `${tallest(words, this.#data.scene.steps)}px`;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, altKey, ctrlKey, metaKey } = event;
    if (key === "Escape") return this.#leave();
    const reading = this.#saved && key !== "ArrowDown" && key !== "ArrowUp"; // those scroll
    if (altKey || ctrlKey || metaKey || !(presenting() || reading)) return;
    if (key.startsWith("Arrow") && /** @type {Element} */ (event.target).closest(OWN_ARROWS))
      return;
    if (key in WAYS) this.#step(WAYS[key], event);
    else if (!presenting() || !PLAY.includes(key)) return;
    else if (this.#data.scene.timeline) this.#clock.toggle();
    event.preventDefault();
  }

  /**
   * @param {number} way
   * @param {KeyboardEvent} event
   */
  #step(way, { shiftKey, repeat }) {
    const { step, last, playsFrom, playing } = this.#clock;
    const ended = way > 0 ? step === last : step <= playsFrom;
    if (shiftKey || ended || !this.#data.scene.timeline) {
      if (!shiftKey && this.#scrolled(way)) return;
      if (!repeat) this.#pass(way, !shiftKey); // a held key stops at the scene's end
    } else if (way > 0 && playing) this.#clock.jump(last);
    else if (step < playsFrom) this.#clock.jump(playsFrom);
    else this.#clock.nudge(way);
  }

  /**
   * A clicker has no wheel, so it pages through a tall scene before it leaves.
   * @param {number} way
   */
  #scrolled(way) {
    const player = this.#player;
    if (!player.classList.contains("gl-tall")) return false;
    const before = player.scrollTop;
    player.scrollTop += way * 0.8 * player.clientHeight;
    return Math.abs(player.scrollTop - before) > 1;
  }

  /**
   * @param {number} way
   * @param {boolean} [stepping]  Then going back arrives at the other scene's end.
   */
  #pass(way, stepping = false) {
    const address = way > 0 ? this.#show.after : this.#show.before;
    if (!address) return;
    Presenter.#backwards = stepping && way < 0;
    navigate(address);
  }
}

/** A browser may refuse, and the scene then fills its window. */
function fillScreen() {
  root.requestFullscreen?.().catch(() => {});
}

/** @param {boolean} on */
function withPresent(on) {
  const address = new URL(location.href);
  if (on) address.searchParams.set("present", "1");
  else address.searchParams.delete("present");
  return address.href;
}

/**
 * The height that any step's words need, so that the axes above them stand still.
 * @param {HTMLElement} words
 * @param {Data["scene"]["steps"]} steps
 */
function tallest(words, steps) {
  const copy = /** @type {HTMLElement} */ (words.cloneNode(true));
  const [caption, arithmetic] = copy.children;
  caption.removeAttribute("aria-live");
  words.after(copy);
  const longest = /** @type {const} */ (["caption", "arithmetic"]).flatMap((part) =>
    steps.toSorted((a, b) => b[part].length - a[part].length).slice(0, MEASURED),
  );
  const heights = longest.map((step) => {
    write(caption, step.caption);
    write(arithmetic, step.arithmetic);
    return copy.offsetHeight + 1;
  });
  copy.remove();
  return Math.max(...heights);
}
