/** @import { Channel, Mark, PlotSpec, Scene, SheetSpec } from "./types.js" */
/** @typedef {(string | number)[]} Row  A series, an item, a quantity and its value. */
import { frame, words } from "./channels.js";

const HEADER = ["step", "label", "panel", "series", "item", "quantity", "value"];
const FEW = 50; // items in a mark; beyond that, places would bury the other numbers

/**
 * What changes from step to step, as CSV with one value a row.
 * @param {Scene} scene
 */
export function spreadsheet({ steps, panels }) {
  const lines = steps.map(({ label, caption, arithmetic }, step) => {
    const rows = Object.entries(panels).flatMap(([name, panel]) =>
      inPanel(panel, step).map((row) => [words(panel.title, step)(0) || name, ...row]),
    );
    const said = Object.entries({ caption, arithmetic }).map((pair) => ["", "", "", ...pair]);
    return [...said, ...rows].map((row) => line([step, label, ...row])).join("");
  });
  return new Blob(["\ufeff", line(HEADER), ...lines], { type: "text/csv" }); // the mark is for Excel
}

/**
 * @param {Scene["panels"][string]} panel
 * @param {number} step
 * @returns {Row[]}
 */
function inPanel(panel, step) {
  if (panel.kind === "sheet") return inSheet(panel, step);
  if (panel.kind === "plot") return panel.marks.flatMap((mark) => inMark(panel, mark, step));
  if (panel.kind !== "solid") return [];
  return panel.trails.flatMap(({ key, points, upto }) =>
    ["x", "y", "z"].map((axis, n) => [key, "", axis, points[n][frame(upto, step)[0]]]),
  );
}

/**
 * @param {SheetSpec} sheet
 * @param {number} step
 */
function inSheet({ cells, header, width }, step) {
  const [text, skip] = [words(cells, step), header ? 0 : width];
  return Array.from({ length: cells.size - skip }, (_, n) => {
    const [shown, row] = [text(skip + n), Math.floor(n / width)];
    const figure = /^−?\d{1,3}(,\d{3})*(\.\d+)?$/.test(shown);
    const value = figure ? Number(shown.replace("−", "-").replaceAll(",", "")) : shown;
    return ["", row + 1, (header?.[n % width] ?? text(n % width)) || (n % width) + 1, value];
  }).filter((row) => row[3] !== "");
}

/**
 * A growing line gives its tip. Other marks give each visible item's place and hover values, if
 * those move. Places along an axis with no scale are only layout, and are left out.
 * @param {PlotSpec} plot
 * @param {Mark} mark
 * @param {number} step
 */
function inMark(plot, { channels, hover, key, kind }, step) {
  const tip = channels.upto ? frame(channels.upto, step)[0] : 0;
  /** @type {[string, Channel][]} */
  const places = Object.entries(channels).flatMap(([name, channel]) => {
    const axis = /^[xy][01]?$/.test(name) && plot[/** @type {"x" | "y"} */ (name[0])];
    const title =
      axis && (axis.title || (name[0] === "y" && words(plot.title, step)(0)) || name[0]);
    const end = { 0: " (from)", 1: " (to)" }[name[1]] ?? "";
    return axis && !axis.bare ? [[title + end, channel]] : [];
  });
  const few = places.filter(([, { size }]) => channels.upto || size <= FEW);
  const all = new Map([...few, ...hover]);
  const moves = (/** @type {Channel} */ channel) => channel.at && !channel.hovered;
  const appears = hover.length && moves(channels.opacity); // such as a tree's nodes
  const wanted =
    channels.upto || appears || kind === "Line" ? all : [...all].filter(([, each]) => moves(each));
  if (!channels.upto && !appears && ![...all.values()].some(moves)) return [];
  const count = Math.max(...[...all.values()].map(({ size }) => size));
  const at = (/** @type {Channel} */ channel, /** @type {number} */ item) =>
    channel.words
      ? words(channel, step)(item)
      : short(frame(channel, step)[item % channel.size], channel);
  const items = channels.upto ? [Math.min(Math.floor(tip), count - 1)] : [...Array(count).keys()];
  return items
    .filter((item) => item >= 0 && Number(at(channels.opacity, item)) > 0)
    .flatMap((item) => {
      const series =
        key[Number(at(channels.tone, item))] || (channels.label && at(channels.label, item)) || "";
      return [...wanted].map(([name, channel]) => [series, item + 1, name, at(channel, item)]);
    })
    .filter((row) => row[3] !== "" && !Number.isNaN(row[3]));
}

/**
 * No more digits than were sent.
 * @param {number} value
 * @param {Channel} channel
 */
function short(value, { type }) {
  return type === "f4" ? Number(value.toPrecision(7)) : value;
}

/**
 * A spreadsheet would run text that begins like a formula. An apostrophe keeps it text.
 * @param {(string | number)[]} cells
 */
function line(cells) {
  const written = cells.map((cell) =>
    typeof cell === "number" || cell === ""
      ? cell
      : `"${cell.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`,
  );
  return `${written.join(",")}\r\n`;
}
