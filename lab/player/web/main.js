/** @import { Data, PlayerEvent } from "./types.js" */
import { Player } from "./player.js";
import { loadPlotly } from "./plotly.js";

/** @type {WeakMap<HTMLElement, Player>} */
const players = new WeakMap();

/**
 * Streamlit calls this on mounting, and again whenever the data or the theme changes.
 * @param {object} component
 * @param {Data} component.data
 * @param {HTMLElement} component.parentElement
 * @param {(name: string, value: PlayerEvent) => void} component.setTriggerValue
 */
export async function mount({ data, parentElement, setTriggerValue }) {
  await loadPlotly(data.assets);
  if (!parentElement.isConnected) return undefined;
  const player = players.get(parentElement) ?? new Player(data);
  players.set(parentElement, player);
  if (!player.node.isConnected) parentElement.append(player.node);
  player.send = (event) => setTriggerValue("event", event);
  player.load(data);
  return () => {
    player.remove();
    players.delete(parentElement);
  };
}
