/** @import { Data, PlayerEvent } from "./types.js" */
import { Player } from "./player.js";
import { loadPlotly, plotly } from "./plotly.js";

/** @type {WeakMap<HTMLElement, Player>} */
const players = new WeakMap();

/**
 * Streamlit calls this on mounting, and again whenever the data or the theme changes.
 * @param {object} component
 * @param {Data} component.data
 * @param {HTMLElement} component.parentElement
 * @param {(name: string, value: PlayerEvent) => void} component.setTriggerValue
 */
export function mount({ data, parentElement, setTriggerValue }) {
  const old = players.get(parentElement);
  const player = old?.language === data.language ? old : new Player(data);
  if (old && old !== player) {
    data = { ...data, setting: { ...data.setting, step: old.step } };
    old.remove();
  }
  players.set(parentElement, player);
  if (!player.node.isConnected) parentElement.append(player.node);
  player.send = (event) => setTriggerValue("event", event);
  if (!player.shortcut.hasPassed(data)) player.load(data);
  if (old && old !== player) player.editIfOpenIn(old);
  player.presenter?.follow(data);
  player.cue(data.setting.cue);
  // Plotly takes a second to start, so the marks go first and their axes follow.
  if (!plotly()) loadPlotly(data.assets).then(() => player.node.isConnected && player.reload());
  return () => {
    player.remove();
    players.delete(parentElement);
  };
}
