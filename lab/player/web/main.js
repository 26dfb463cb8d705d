/** @import { Data, PlayerEvent } from "./types.js" */
import { Player } from "./player.js";
import { loadPlotly } from "./plotly.js";

/** @type {WeakMap<HTMLElement, Player>} */
const players = new WeakMap();
/** @type {WeakMap<HTMLElement, object>} */
const latest = new WeakMap();

/**
 * Streamlit calls this on mounting, and again whenever the data or the theme changes.
 * @param {object} component
 * @param {Data} component.data
 * @param {HTMLElement} component.parentElement
 * @param {(name: string, value: PlayerEvent) => void} component.setTriggerValue
 */
export async function mount({ data, parentElement, setTriggerValue }) {
  const call = {};
  latest.set(parentElement, call);
  await loadPlotly(data.assets);
  // Streamlit cleans up after a call that was overtaken as it waited, so that one builds nothing.
  if (!parentElement.isConnected || latest.get(parentElement) !== call) return undefined;
  const old = players.get(parentElement);
  const player = old?.language === data.language ? old : new Player(data);
  if (old && old !== player) {
    data = { ...data, setting: { ...data.setting, step: old.step } };
    old.remove();
  }
  players.set(parentElement, player);
  if (!player.node.isConnected) parentElement.append(player.node);
  player.send = (event) => setTriggerValue("event", event);
  player.load(data);
  return () => {
    player.remove();
    players.delete(parentElement);
  };
}
