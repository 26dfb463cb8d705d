/** @import { Channel, Mark, PlotSpec, RankingSpec, Scene, SheetSpec, TreeSpec } from "./types.js" */
/** @typedef {(string | number)[]} Row  A series, an item, a quantity and its value. */
import { frame, words } from "./channels.js";
import { SUPERSCRIPT } from "./numbers.js";
import { columnsOf } from "./ranking.js";

const HEADER = ["step", "label", "panel", "series", "item", "quantity", "value"];
const FEW = 50; // items in a mark; beyond that, places would bury the other numbers

/**
 * A scene as CSV with one value a row: first what never changes, with no step, and then each step.
 * @param {Scene} scene
 */
export function spreadsheet({ steps, panels, rows }) {
  /** @type {(step: number, read: (panel: Scene["panels"][string]) => Row[]) => Row[]} */
  const inAll = (step, read) =>
    Object.entries(panels).flatMap(([name, panel]) => {
      const title = words(panel.title, step)(0) || name;
      return read(panel).map((row) => [title, ...row]);
    });
  const table = byItem(rows, 0).map((row) => ["rows", ...row]);
  const once = [...table, ...inAll(0, unchanging)].map((row) => line(["", "", ...row]));
  const lines = steps.map(({ label, caption, arithmetic }, step) => {
    const said = Object.entries({ caption, arithmetic }).map((pair) => ["", "", "", ...pair]);
    const own = inAll(step, (panel) => inPanel(panel, step));
    return [...said, ...own].map((row) => line([step, label, ...row])).join("");
  });
  // The first character is for Excel.
  return new Blob(["\ufeff", line(HEADER), ...once, ...lines], { type: "text/csv" });
}

/**
 * The rows and curves that the steps are worked from, and a tree's nodes.
 * @param {Scene["panels"][string]} panel
 * @returns {Row[]}
 */
function unchanging(panel) {
  if (panel.kind === "tree") return inTree(panel);
  if (panel.kind !== "plot") return [];
  return panel.marks.flatMap((mark) => {
    const { channels, hover, key } = mark;
    const dots = mark.kind === "Points" && !hover.length && channels.x.size > 1;
    const known =
      dots || (mark.kind === "Line" && !hover.length) ? placesOf(panel, mark, 0) : hover;
    const still = known.filter(([, channel]) => !channel.at);
    const whole = hover.length ? still.length : still.length === 2;
    if (channels.upto || !whole) return [];
    const series = (/** @type {number} */ item) =>
      channels.tone.at ? "" : key[Number(value(channels.tone, 0, item))];
    return byItem(still, 0, series);
  });
}

/**
 * Nodes are numbered from 1. A row that answers yes goes to the node named, and any other to the next.
 * @param {TreeSpec} tree
 * @returns {Row[]}
 */
function inTree({ hover, left }) {
  const ways = Array.from(frame(left, 0), (child, node) => [
    "",
    node + 1,
    "yes goes to",
    child + 1,
  ]);
  return [...byItem(hover, 0), ...ways.filter((row) => row[3] !== 1)];
}

/**
 * @param {[string, Channel][]} quantities
 * @param {number} step
 * @param {(item: number) => string} [series]
 * @returns {Row[]}
 */
function byItem(quantities, step, series = () => "") {
  const count = Math.max(0, ...quantities.map(([, { size }]) => size));
  return [...Array(count).keys()]
    .flatMap((item) =>
      quantities.map(([name, own]) => [series(item) ?? "", item + 1, name, value(own, step, item)]),
    )
    .filter(filled);
}

/** @param {Row} row */
function filled(row) {
  return row[3] !== "" && !Number.isNaN(row[3]);
}

/**
 * @param {Scene["panels"][string]} panel
 * @param {number} step
 * @returns {Row[]}
 */
function inPanel(panel, step) {
  if (panel.kind === "sheet") return inSheet(panel, step);
  if (panel.kind === "plot") return panel.marks.flatMap((mark) => inMark(panel, mark, step));
  if (panel.kind === "ranking") return inRanking(panel, step);
  if (panel.kind === "tree") {
    const node = frame(panel.focus, step)[0];
    return node ? [["", "", "node", node]] : [];
  }
  return panel.trails.flatMap(({ key, points, upto }) =>
    ["x", "y", "z"].map((axis, n) => [key, "", axis, points[n][frame(upto, step)[0]]]),
  );
}

/**
 * Each column's best candidate.
 * @param {RankingSpec} ranking
 * @param {number} step
 * @returns {Row[]}
 */
function inRanking(ranking, step) {
  const { gain, place } = ranking.candidates;
  return columnsOf(ranking, frame(ranking.page, step)[0]).flatMap(({ name, candidates }, n) => {
    const top = candidates.reduce((a, b) => (b.gain > a.gain ? b : a));
    const asks = top.words ? ["question", top.words] : ["threshold", short(top.place, place)];
    return [asks, [ranking.measure, short(top.gain, gain)]].map((pair) => [name, n + 1, ...pair]);
  });
}

/**
 * @param {SheetSpec} sheet
 * @param {number} step
 */
function inSheet({ cells, header, width }, step) {
  const [text, skip] = [words(cells, step), header ? 0 : width];
  return Array.from({ length: cells.size - skip }, (_, n) => {
    const [shown, row] = [text(skip + n), Math.floor(n / width)];
    return [
      "",
      row + 1,
      (header?.[n % width] ?? text(n % width)) || (n % width) + 1,
      figure(shown),
    ];
  }).filter((row) => row[3] !== "");
}

/**
 * Places along an axis with no scale are only layout, and are left out.
 * @param {PlotSpec} plot
 * @param {Mark} mark
 * @param {number} step
 * @returns {[string, Channel][]}
 */
function placesOf(plot, { channels }, step) {
  return Object.entries(channels).flatMap(([name, channel]) => {
    const axis = /^[xy][01]?$/.test(name) && plot[/** @type {"x" | "y"} */ (name[0])];
    const title =
      axis && (axis.title || (name[0] === "y" && words(plot.title, step)(0)) || name[0]);
    const end = { 0: " (from)", 1: " (to)" }[name[1]] ?? "";
    return axis && !axis.bare ? [[title + end, channel]] : [];
  });
}

/**
 * A growing line gives its tip. Other marks give each visible item's place and hover values, if
 * those move.
 * @param {PlotSpec} plot
 * @param {Mark} mark
 * @param {number} step
 */
function inMark(plot, mark, step) {
  const { channels, hover, key, kind } = mark;
  const tip = channels.upto ? frame(channels.upto, step)[0] : 0;
  const few = placesOf(plot, mark, step).filter(([, { size }]) => channels.upto || size <= FEW);
  const all = new Map([...few, ...hover]);
  const moves = (/** @type {Channel} */ channel) => channel.at && !channel.hovered;
  const appears = hover.length && moves(channels.opacity);
  const wanted =
    channels.upto || appears || kind === "Line" ? all : [...all].filter(([, each]) => moves(each));
  if (!channels.upto && !appears && ![...all.values()].some(moves)) return [];
  const count = Math.max(...[...all.values()].map(({ size }) => size));
  const at = (/** @type {Channel} */ channel, /** @type {number} */ item) =>
    value(channel, step, item);
  const items = channels.upto ? [Math.min(Math.floor(tip), count - 1)] : [...Array(count).keys()];
  return items
    .filter((item) => item >= 0 && Number(at(channels.opacity, item)) > 0)
    .flatMap((item) => {
      const series =
        key[Number(at(channels.tone, item))] || (channels.label && at(channels.label, item)) || "";
      return [...wanted].map(([name, channel]) => [series, item + 1, name, at(channel, item)]);
    })
    .filter(filled);
}

/**
 * @param {Channel} channel
 * @param {number} step
 * @param {number} item
 */
function value(channel, step, item) {
  if (channel.words) return figure(words(channel, step)(item));
  return short(frame(channel, step)[item % channel.size], channel);
}

/**
 * A number that was written for the screen, such as −1,536, 2.1×10⁻⁷ or 12%. Other text stays
 * text, and so does a code such as 007.
 * @param {string} text
 */
function figure(text) {
  const found =
    /^([−+]?(?:0|[1-9]\d{0,2}(?:,\d{3})*|[1-9]\d{0,14})(?:\.\d+)?)(?:×10(⁻?)([⁰¹²³⁴-⁹]+))?(%?)$/.exec(
      text,
    );
  if (!found) return text;
  const [, digits, below, raised = "⁰", percent] = found;
  const power = Number([...raised].map((digit) => SUPERSCRIPT.indexOf(digit)).join(""));
  const plain = digits.replace("−", "-").replaceAll(",", "");
  return Number(`${plain}e${(below ? -power : power) - 2 * percent.length}`);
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
