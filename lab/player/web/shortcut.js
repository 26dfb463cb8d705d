// Fetches the run for edited points before the page hears of them. See lab/player/shortcut.py.
/** @import { Data, Scene } from "./types.js" */

const PATIENCE = 1000; // ms. A longer run is left to the page, which shows its progress.
const ECHO = 3000; // ms in which the page should have caught up

export class Shortcut {
  #latest = "";
  #busy = false;
  /** @type {Set<string | undefined>} Edits whose runs have given way to later ones. */
  #passed = new Set();
  #shownAt = 0;
  /** @type {Scene | undefined} The last that the page sent. */
  #paged;
  #player;

  /** @param {{now: () => Data, show: (scene: Scene) => void, tell: (code: string) => void}} player */
  constructor(player) {
    this.#player = player;
  }

  /** @param {string} code  All the edits so far. */
  async take(code) {
    this.#latest = code;
    if (this.#busy) return;
    this.#busy = true;
    const waiting = untilElsewhere();
    const { signal } = waiting;
    let asked;
    while (asked !== this.#latest && this.#player.now().setting.shortcut && !signal.aborted) {
      asked = this.#latest;
      const scene = await fetched(this.#player.now(), asked, signal);
      if (scene) await this.#show(scene);
    }
    this.#busy = false;
    if (signal.reason !== "popstate") this.#tell(this.#latest);
    waiting.abort();
  }

  /** @param {string} code */
  #tell(code) {
    const edits = code.slice(code.indexOf("_") + 1);
    this.#passed.delete(edits);
    // The page sends nothing if it is already there, as after an undo.
    if (this.#paged?.pad?.edits === edits) this.#player.show(this.#paged);
    this.#player.tell(code);
  }

  /**
   * Whether the page has only got as far as a run that is no longer on show.
   * @param {Scene} scene
   */
  hasPassed(scene) {
    this.#paged = scene;
    const passed = this.#passed.has(scene.pad?.edits) && performance.now() - this.#shownAt < ECHO;
    if (!passed) this.#passed.clear();
    return passed;
  }

  /** @param {Scene} scene */
  async #show(scene) {
    const before = this.#player.now().scene.pad;
    if (before?.stamp !== scene.pad?.stamp) return; // the table or its columns have changed since
    this.#passed.add(before?.edits).delete(scene.pad?.edits);
    this.#shownAt = performance.now();
    this.#player.show(scene);
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  }
}

/** The page must hear of the edits before anything else that is done, and not at all after Back. */
function untilElsewhere() {
  const waiting = new AbortController();
  /** @param {Event} event */
  const end = ({ target, type }) => {
    if (!(target instanceof Element && target.closest(".gl-pad, .gl-toolbar"))) waiting.abort(type);
  };
  for (const kind of ["pointerdown", "keydown", "popstate"])
    addEventListener(kind, end, { capture: true, signal: waiting.signal });
  return waiting;
}

/**
 * @param {Data} data
 * @param {string} edits
 * @param {AbortSignal} elsewhere
 * @returns {Promise<Scene | undefined>}
 */
async function fetched({ assets, setting }, edits, elsewhere) {
  try {
    const answer = await fetch(`${assets}/run?${new URLSearchParams({ edits })}`, {
      headers: { "Lens-Token": setting.shortcut },
      signal: AbortSignal.any([elsewhere, AbortSignal.timeout(PATIENCE)]),
    });
    return answer.status === 200 ? await answer.json() : undefined;
  } catch {
    return undefined;
  }
}
