/** @import { Choice, Tool } from "./brush.js" */
/** @import { Edits } from "./edits.js" */
/** @import { Theme } from "./types.js" */
import { snapped } from "./chart.js";
import { element, write } from "./dom.js";
import { legend } from "./legend.js";

// As in lab/stage/marks.py.
const SHAPES = ["circle", "triangle", "square", "diamond", "wedge"];
const COLOURS = 8;

/** @param {Edits} edits */
function meanTarget({ points }) {
  const targets = points.map(({ values }) => values.at(-1) ?? 0);
  return targets.reduce((sum, value) => sum + value, 0) / (targets.length || 1);
}

/**
 * How a point with this target is drawn: as the scenes draw their rows.
 * @param {Edits} edits
 * @returns {(target: number) => {colour: string, shape: string}}
 */
export function lookOf(edits) {
  const { dimensions } = edits.spec;
  if (dimensions.at(-1)?.codes.length)
    return (code) => ({ colour: `class${code % COLOURS}`, shape: SHAPES[code % SHAPES.length] });
  if (dimensions.length === 2) return () => ({ colour: "rows-of-data", shape: "circle" });
  const mean = meanTarget(edits);
  return (value) =>
    value > mean ? { colour: "high", shape: "triangle" } : { colour: "low", shape: "wedge" };
}

/** The tools, the label that they give, Undo, and a line that says what to do. */
export class Toolbar {
  node = element("div", "gl-toolbar");
  /** @type {Choice} */
  choice = { tool: "move", label: 0, spread: 24 };
  #status = Object.assign(element("p", "gl-status"), { role: "status" });
  /** @type {(() => void)[]} */
  #updates = [];
  #made = "";
  #stamp = "";
  #edits;
  #changed;

  /**
   * @param {Edits} edits
   * @param {() => void} changed
   */
  constructor(edits, changed) {
    this.#edits = edits;
    this.#changed = changed;
  }

  /** @param {Theme} theme */
  load(theme) {
    const [edits, { choice }] = [this.#edits, this];
    const { dimensions, stamp, role, words } = edits.spec;
    const target = dimensions[dimensions.length - 1];
    // Making the buttons again would take the keyboard's focus from them.
    const making = `${stamp} ${theme.colour("paper")}`;
    if (making === this.#made) return;
    if (stamp !== this.#stamp) {
      choice.tool = role === "drawing" ? "paint" : "move";
      choice.label = target.codes.length ? 0 : Math.round(meanTarget(edits));
    }
    [this.#made, this.#stamp, this.#updates] = [making, stamp, []];
    const labelled = dimensions.length > 2 || target.codes.length > 0;
    /** @type {Tool[]} */
    const tools = labelled ? ["move", "paint", "relabel", "erase"] : ["move", "paint", "erase"];
    const buttons = tools.map((tool) => this.#option(words[tool], "tool", tool));
    this.node.replaceChildren(
      element("div", "gl-options", ...buttons),
      ...(labelled ? [target.codes.length ? this.#classes(theme) : this.#value()] : []),
      this.#spread(),
      element(
        "div",
        "gl-options gl-undoing",
        this.#action(words.undo, "undo", "canUndo"),
        this.#action(words.clear, "clear", "any"),
      ),
      this.#status,
    );
  }

  /**
   * @template {"tool" | "label"} Key
   * @param {string | Node} words
   * @param {Key} key
   * @param {Choice[Key]} value
   */
  #option(words, key, value) {
    const button = element("button", "gl-button", words);
    button.onclick = () => {
      this.choice[key] = value;
      this.#changed();
    };
    this.#updates.push(() => {
      button.ariaPressed = String(this.choice[key] === value);
    });
    return button;
  }

  /**
   * @param {string} words
   * @param {"undo" | "clear"} act
   * @param {"canUndo" | "any"} possible
   */
  #action(words, act, possible) {
    const button = element("button", "gl-button", words);
    button.onclick = () => {
      this.#edits[act]();
      this.#changed();
    };
    // Not `disabled`, which would drop the focus.
    this.#updates.push(() => {
      button.ariaDisabled = String(!this.#edits[possible]);
    });
    return button;
  }

  /** @param {Theme} theme */
  #classes(theme) {
    const { dimensions } = this.#edits.spec;
    const { title, names } = dimensions[dimensions.length - 1];
    const buttons = names.map((name, code) => {
      const { colour, shape } = lookOf(this.#edits)(code);
      const mark = { kind: "Points", key: [name], colour: [colour], shape: [shape], options: {} };
      return this.#option(legend([mark], theme)[0], "label", code);
    });
    const group = element("div", "gl-options", ...buttons);
    // With one column, a new point's height gives its class.
    this.#updates.push(() => {
      group.hidden = dimensions.length === 2 && this.choice.tool !== "relabel";
    });
    return Object.assign(group, { role: "group", ariaLabel: title });
  }

  #value() {
    const target = this.#edits.spec.dimensions[2];
    const value = String(Number((this.choice.label * target.step).toPrecision(12)));
    const input = Object.assign(element("input", "gl-speed"), { type: "number", step: "any" });
    input.value = value;
    input.oninput = () => {
      if (input.value) this.choice.label = snapped(target, input.valueAsNumber);
    };
    return element("label", "gl-value", target.title, input);
  }

  #spread() {
    const { spread } = this.#edits.spec.words;
    const input = Object.assign(element("input", ""), { type: "range", max: "80", step: "4" });
    input.valueAsNumber = this.choice.spread;
    input.oninput = () => {
      this.choice.spread = input.valueAsNumber;
    };
    const label = element("label", "gl-value", spread, input);
    this.#updates.push(() => {
      label.hidden = this.choice.tool !== "paint";
    });
    return label;
  }

  /** @param {string} reached  By the keyboard. */
  show(reached) {
    const { spec, refusal, points } = this.#edits;
    const { words } = spec;
    const hollow = points.some(({ held }) => held) ? ` ${words.hollow}` : "";
    write(this.#status, words[refusal] ?? (reached || words[`${this.choice.tool}Hint`] + hollow));
    this.#status.classList.toggle("gl-refusal", Boolean(refusal));
    for (const update of this.#updates) update();
  }
}
