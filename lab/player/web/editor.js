/** @import { PadSpec } from "./edits.js" */
/** @import { Shortcut } from "./shortcut.js" */
/** @import { PlotSpec, Scene, Theme } from "./types.js" */
import { element, icon, write } from "./dom.js";
import { Edits } from "./edits.js";
import { Pad } from "./pad.js";
import { Toolbar } from "./toolbar.js";

const PENCIL = "M4 16.5V20h3.5L18 9.5 14.5 6zM15.9 4.6l3.5 3.5 1.5-1.5-3.5-3.5z";
const OWN_WIDTH = 0.55; // of the scene's, for a panel beside it

/** The player's "Edit points": a toolbar, and a pad over one panel. */
export class Editor {
  on = false;
  #name = element("span", "");
  button = element("button", "gl-button gl-menu gl-edit", icon(PENCIL), this.#name);
  /** @type {number | undefined} The step that a refused scene was left on. */
  #left;
  #edits;
  #toolbar;
  #pad;

  /**
   * @param {PadSpec} spec
   * @param {Shortcut} shortcut
   * @param {() => void} reload
   */
  constructor(spec, shortcut, reload) {
    const edits = new Edits(spec, shortcut);
    this.#edits = edits;
    this.#toolbar = new Toolbar(edits, () => this.#pad.draw());
    this.#pad = new Pad(edits, this.#toolbar.choice, (words) => this.#toolbar.show(words));
    this.button.onclick = () => {
      this.on = !this.on;
      reload();
      if (!this.on) return;
      this.#pad.node.focus({ preventScroll: true });
      this.#toolbar.node.scrollIntoView({ block: "nearest" });
    };
    for (const node of [this.#toolbar.node, this.#pad.node])
      node.addEventListener("keydown", (event) =>
        this.#press(/** @type {KeyboardEvent} */ (event)),
      );
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { code, key, ctrlKey, metaKey, shiftKey, target } = event;
    if (target instanceof HTMLInputElement) return;
    const classes = this.#edits.spec.dimensions.at(-1)?.codes ?? [];
    if (ctrlKey || metaKey) {
      if (code !== "KeyZ" || shiftKey) return;
      this.#edits.undo();
    } else if (classes.includes(Number(key) - 1)) this.#toolbar.choice.label = Number(key) - 1;
    else return;
    event.preventDefault();
    this.#pad.draw();
  }

  /**
   * The scene as it is laid out under the pad.
   * @param {Scene} scene
   * @returns {Scene}
   */
  arrange(scene) {
    const { pad, panels, layout } = scene;
    this.on = pad ? this.on || pad.role !== "scene" : false;
    if (!pad || !this.on) return scene;
    if (pad.own && panels[pad.over])
      return { ...scene, panels: { ...panels, [pad.over]: pad.own } };
    if (pad.own) {
      const widths = layout[0].split(" ").map((_, n) => scene.widths[n] ?? 1);
      return {
        ...scene,
        panels: { [pad.over]: pad.own, ...panels },
        layout: layout.map((row) => `${pad.over} ${row}`),
        widths: [OWN_WIDTH * widths.reduce((sum, width) => sum + width), ...widths],
      };
    }
    const plot = /** @type {PlotSpec} */ (panels[pad.over]);
    const marks = plot.marks.map((mark) => ({
      ...mark,
      channels: { ...mark.channels, opacity: mark.underPad ?? mark.channels.opacity },
    }));
    return { ...scene, panels: { ...panels, [pad.over]: { ...plot, marks } } };
  }

  /**
   * Once the panels are on the stage.
   * @param {Scene} scene  As arranged.
   * @param {HTMLElement} stage
   * @param {Theme} theme
   */
  load({ pad, panels }, stage, theme) {
    const [bar, surface] = [this.#toolbar.node, this.#pad.node];
    this.button.hidden = pad?.role !== "scene";
    if (pad) {
      this.#edits.load(pad);
      this.button.title = this.button.ariaLabel = pad.words[this.on ? "done" : "edit"];
      this.button.classList.toggle("gl-on", this.on);
      write(this.#name, this.button.title);
    }
    if (!pad || !this.on) {
      bar.remove();
      surface.remove();
      return;
    }
    this.#toolbar.load(theme);
    bar.dataset.role = pad.role;
    if (!bar.isConnected) {
      stage.before(bar);
      // On a phone, a new drawing opens below the screen.
      if (pad.role === "drawing" && !(/** @type {PlotSpec} */ (panels[pad.over]).marks.length))
        requestAnimationFrame(() => bar.parentElement?.scrollIntoView({ block: "nearest" }));
    }
    const plot = stage.querySelector(`[data-panel="${pad.over}"] .gl-plot`);
    if (surface.parentElement !== plot) {
      // The panel that it lay over may have gone, and taken the focus along.
      const lost = surface.parentElement && document.activeElement === document.body;
      plot?.append(surface);
      if (lost) surface.focus({ preventScroll: true });
    }
    this.#pad.load(/** @type {PlotSpec} */ (panels[pad.over]), theme);
  }

  /**
   * A scene that comes back after a refusal goes on from where it was.
   * @param {Scene} scene
   * @param {number} step  That it would open on.
   * @param {number} before
   */
  resume({ pad }, step, before) {
    const left = this.#left;
    this.#left = pad?.role === "refused" ? (left ?? before) : undefined;
    return left ?? step;
  }

  remove() {
    this.#pad.remove();
  }
}
