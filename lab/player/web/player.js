/** @import { Data, Host, PlayerEvent, Scene } from "./types.js" */
import { Clock } from "./clock.js";
import { cueing } from "./cue.js";
import { element, write } from "./dom.js";
import { withLastRun } from "./earlier.js";
import { Editor } from "./editor.js";
import { Glossary } from "./glossary.js";
import { Panel } from "./panel.js";
import { plotly } from "./plotly.js";
import { Presenter } from "./presenter.js";
import { sharingMenus } from "./sharing.js";
import { Shortcut } from "./shortcut.js";
import { readTheme } from "./theme.js";
import { Transport } from "./transport.js";

/** Panels, a transport and a caption, all showing one step of one scene. */
export class Player {
  static #anyBefore = false;
  /** @type {(event: PlayerEvent) => void} */
  send = () => {};
  shortcut = new Shortcut({
    now: () => this.#data,
    show: (scene) => this.node.isConnected && this.load({ ...this.#data, scene }),
    tell: (event) => this.#host.send(event),
  });
  #clock = new Clock(() => this.#draw());
  #warning = element("p", "gl-warning");
  #stage = element("div", "gl-stage");
  #caption = element("p", "gl-caption");
  #arithmetic = element("p", "gl-arithmetic");
  #notes = element("p", "gl-notes");
  /** @type {Map<string, Panel>} */
  #panels = new Map();
  /** @type {number[] | undefined} */
  #handles;
  /** @type {number | undefined} */
  #spotlit;
  /** @type {Set<number>} Steps that Python has been told of. */
  #told = new Set();
  /** @type {Scene["panels"]} With the last run behind them. */
  #shown = {};
  #stranded = false; // a drag has ended, with no Python to answer it
  #drawn = "";
  #loaded = "";
  #data;
  #transport;
  /** @type {Glossary | undefined} */
  #glossary;
  /** @type {Presenter | undefined} */
  presenter;
  /** @type {Editor | undefined} */
  #editor;

  /** @param {Data} data */
  constructor(data) {
    this.#data = data;
    this.language = data.language;
    this.#transport = new Transport(this.#clock, data.words);
    this.#caption.setAttribute("aria-live", "polite");
    const words = element("div", "gl-words", this.#caption, this.#arithmetic);
    const foot = element("div", "gl-foot", this.#transport.node, words);
    const below = data.mode === "poster" ? [] : [foot, this.#notes];
    this.node = element(
      "div",
      `gl-player gl-as-${data.mode}`,
      this.#warning,
      this.#stage,
      ...below,
    );
    if (data.setting.terms.length) {
      this.#glossary = new Glossary(data.setting.terms, data.mode !== "saved");
      this.node.append(this.#glossary.card);
    }
    if (data.setting.show) {
      this.presenter = new Presenter(data, this.node, this.#clock, (event) => this.send(event));
      this.#transport.node.append(this.presenter.buttons);
    }
    const now = () => ({ data: this.#data, step: this.#clock.step, player: this.node });
    if (data.mode === "scene" || data.mode === "autoplay")
      this.#transport.node.append(...sharingMenus(data.words, now));
    this.#host.words = data.words;
    this.cue = cueing(this.#clock, this.node);
    if (data.mode !== "poster" && data.mode !== "loop")
      document.addEventListener("keydown", this.#transport.press);
  }

  get step() {
    return this.#clock.step;
  }

  /** @param {Player} old  That this one has replaced, in another language. */
  editIfOpenIn(old) {
    if (!this.#editor || !old.#editor?.on) return;
    this.#editor.on = true;
    this.reload();
  }

  reload() {
    this.load(this.#data);
  }

  /** @param {Data} data */
  load(data) {
    const theme = readTheme(this.node);
    const { scene, mode, setting } = data;
    const first = !this.#loaded;
    const loading = [scene.id, theme.colour("paper"), !plotly(), !this.#editor?.on].join();
    if (loading === this.#loaded) return;
    const fresh = scene.id !== this.#data.scene.id;
    const goesOn = scene.timeline && scene.subject === this.#data.scene.subject;
    if (first) this.#shown = scene.panels;
    else if (fresh) this.#shown = mode === "scene" ? withLastRun(data, this.#data) : scene.panels;
    this.#host.edited = fresh && Boolean(this.#editor?.on);
    this.#loaded = loading;
    this.#data = data;
    this.#drawn = "";
    this.#handles = this.#spotlit = undefined;
    write(this.#warning, setting.warning);
    if (scene.pad && mode !== "saved" && !this.#editor) {
      this.#editor = new Editor(scene.pad, this.shortcut, () => this.reload());
      this.#transport.node.querySelector(".gl-menu")?.before(this.#editor.button);
    }
    const whole = { ...scene, panels: this.#shown };
    const arranged = this.#editor?.arrange(whole) ?? whole;
    this.#arrange(arranged);
    for (const [place, [name, spec]] of Object.entries(arranged.panels).entries()) {
      const panel = this.#panels.get(name) ?? new Panel(name, spec, theme, this.#host);
      this.#panels.set(name, panel);
      // Moving a node would take the keyboard's focus from it.
      const there = this.#stage.children[place] ?? null;
      if (there !== panel.node) this.#stage.insertBefore(panel.node, there);
      panel.load(spec, theme);
    }
    write(this.#notes, [...scene.notes, ...(mode === "saved" ? [data.words.saved] : [])].join(" "));
    this.#transport.node.classList.toggle("gl-still", !scene.timeline);
    const plays = scene.timeline && (mode === "autoplay" || mode === "loop");
    const autoplay = first && plays && !Clock.calm;
    const opening = setting.step >= 0 ? setting.step : autoplay ? 0 : scene.opening;
    const { seconds, playsFrom } = scene;
    Object.assign(this.#clock, { seconds, playsFrom, looping: mode === "loop" });
    // The answer to an earlier drag must not pull back a rule that has moved on since.
    const stays = goesOn || !fresh || this.#told.has(scene.opening);
    if (scene.opening === this.#clock.step || !stays) this.#told.clear();
    const step = first ? opening : stays ? this.#clock.step : scene.opening;
    const resumed = this.#editor?.resume(scene, step, this.#clock.step) ?? step;
    this.#editor?.load(arranged, this.#stage, theme);
    this.#clock.load(scene.steps.length - 1, resumed);
    // A sheet's text has only now taken up its room.
    for (const panel of this.#panels.values()) panel.fit();
    this.#host.edited = false;
    if (autoplay) this.#clock.toggle();
    if (first && (mode === "scene" || mode === "autoplay")) this.#arrive();
    if (plotly()) this.node.dataset.run = scene.id;
  }

  /** A new scene may be asked for from far down the page, by a button that then goes away. */
  #arrive() {
    if (!Player.#anyBefore) {
      Player.#anyBefore = true;
      return;
    }
    document.querySelector("h1")?.scrollIntoView({ block: "end" });
    const focus = document.activeElement ?? document.body;
    const below = this.node.compareDocumentPosition(focus) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (below || focus === document.body || focus.closest("[data-stale=true]"))
      this.#transport.focus();
  }

  /** @param {Scene} scene */
  #arrange({ layout, widths, heights, least, panels }) {
    for (const [name, panel] of this.#panels) {
      if (panels[name]?.kind === panel.kind) continue;
      panel.remove();
      this.#panels.delete(name);
    }
    /** @type {(shares: number[], slots: unknown[]) => string} */
    const tracks = (shares, slots) =>
      slots.map((_, n) => (shares[n] === 0 ? "auto" : `minmax(0, ${shares[n] ?? 1}fr)`)).join(" ");
    const { style } = this.#stage;
    style.setProperty("--gl-areas", layout.map((row) => `"${row}"`).join(" "));
    style.setProperty("--gl-columns", tracks(widths, layout[0].split(" ")));
    style.setProperty("--gl-rows", tracks(heights, layout));
    style.minHeight = least ? `${least}px` : "";
    this.node.classList.toggle("gl-tall", least > 0);
  }

  /** @type {Host} */
  #host = {
    words: {},
    edited: false,
    send: (event) => {
      if (this.#data.mode === "poster") return;
      this.#stranded = this.#data.mode === "saved";
      this.#draw();
      this.#told.add(this.#clock.step);
      this.send({ ...event, step: this.#clock.step });
    },
    jump: (step) => this.#clock.jump(step),
    spotlight: (item) => {
      this.#spotlit = item;
      this.#draw();
    },
    drag: (handles) => {
      this.#clock.jump(0);
      this.#handles = handles;
      this.#stranded = false;
      this.#draw();
    },
  };

  #draw() {
    const { step, playing } = this.#clock;
    if (step > 0) this.#handles = undefined;
    const moment = { ...this.#clock.moment, handles: this.#handles, spotlit: this.#spotlit };
    const drawing = JSON.stringify([moment, playing, this.#stranded]);
    if (drawing === this.#drawn) return;
    this.#drawn = drawing;
    const { label, caption, arithmetic } = this.#data.scene.steps[step];
    this.#transport.show(label);
    this.#caption.ariaBusy = String(playing); // or a screen reader would queue every step
    const held = this.#data.words[this.#stranded ? "draggedOffline" : "dragging"];
    const said = this.#handles ? held : caption;
    if (this.#glossary) this.#glossary.write(this.#caption, said);
    else write(this.#caption, said);
    write(this.#arithmetic, this.#handles ? "" : arithmetic);
    for (const panel of this.#panels.values()) panel.draw(moment);
  }

  remove() {
    this.#clock.stop();
    this.#glossary?.remove();
    this.#editor?.remove();
    document.removeEventListener("keydown", this.#transport.press);
    for (const panel of this.#panels.values()) panel.remove();
    this.node.remove();
  }
}
