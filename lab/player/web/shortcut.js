// Fetches the run for edited points before the page hears of them. See lab/player/shortcut.py.
/** @import { Data, PlayerEvent, Scene } from "./types.js" */

const PATIENCE = 1000; // ms. A longer run is left to the page, which shows its progress.

let turns = Date.now(); // above any that the session has heard, even from before a reload

export class Shortcut {
  /** @type {{name: string, code: string, turn: number} | undefined} Until the page has heard it. */
  #latest;
  #busy = false;
  #player;
  #forget = () => {
    this.#latest = undefined;
    removeEventListener("popstate", this.#forget);
  };

  /** @param {{now: () => Data, show: (scene: Scene) => void, tell: (event: PlayerEvent) => void}} player */
  constructor(player) {
    this.#player = player;
  }

  /** Whether the browser has edits that the page has not. */
  get ahead() {
    return Boolean(this.#latest);
  }

  /** @param {string} code  All the edits so far. */
  async take(code) {
    this.#latest = { name: "points", code, turn: ++turns };
    addEventListener("popstate", this.#forget); // Back wins
    if (this.#busy) return;
    this.#busy = true;
    const waiting = untilElsewhere();
    const { signal } = waiting;
    let asked;
    while (asked !== this.#latest?.code && this.#player.now().setting.shortcut && !signal.aborted) {
      asked = this.#latest.code;
      const scene = await fetched(this.#player.now(), asked, signal);
      if (scene) await this.#show(scene);
    }
    this.#busy = false;
    waiting.abort();
    if (this.#latest) this.#player.tell(this.#latest);
  }

  /**
   * Whether what the page has sent is from before the latest edit. If so it is told again, since
   * Streamlit drops an event whose rerun is overtaken.
   * @param {Data} data
   */
  hasPassed({ heard = 0 }) {
    if (!this.#latest || heard >= this.#latest.turn) this.#forget();
    else if (!this.#busy) this.#player.tell(this.#latest);
    return this.ahead;
  }

  /** @param {Scene} scene */
  async #show(scene) {
    // The table or its columns may have changed since.
    if (this.#player.now().scene.pad?.stamp !== scene.pad?.stamp) return;
    this.#player.show(scene);
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  }
}

/** The page must hear of the edits before anything else that is done. */
function untilElsewhere() {
  const waiting = new AbortController();
  /** @param {Event} event */
  const end = ({ target }) => {
    if (!(target instanceof Element && target.closest(".gl-pad, .gl-toolbar"))) waiting.abort();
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
