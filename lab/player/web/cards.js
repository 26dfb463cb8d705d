// What a tree's nodes say. A label is written whole, or left out until there is room for it.
/** @import { Theme } from "./types.js" */
/**
 * @typedef {object} Spot  A node in view, in pixels.
 * @property {number} node
 * @property {number} x
 * @property {number} y
 * @property {Card} [card]
 *
 * @typedef {{left: number, width: number, height: number, lines: string[], small: string[], bars: boolean}} Card
 * @typedef {{label: string, details: string[], bars: boolean}} Says  The first detail that fits is used.
 */
import { SIGNS } from "./labels.js";
import { clamp } from "./numbers.js";
import { textWidth } from "./ticks.js";

export const [LINE, BARS] = [14, 15];
const [PAD, APART, WIDEST] = [4, 2, 250];
const SIGN = new RegExp(` [${SIGNS}] `);
const BREAKS = new RegExp(`(?<=[^${SIGNS}] |[/_])|(?<=\\p{Script=Han})`, "u");

/** @param {Theme} theme */
export function fonts(theme) {
  return { label: `600 12px ${theme.font}`, small: `11px ${theme.font}` };
}

/**
 * Give cards to the spots of one level, each within its share of the row.
 * @param {Spot[]} row  From the left.
 * @param {(node: number) => Says} says
 * @param {{width: number, tall: number, theme: Theme, first: number[]}} room
 *   `first` lists nodes that take their neighbours' room, if they need it.
 */
export function deal(row, says, { width, tall, theme, first }) {
  /** @type {(spot: Spot, from: number, to: number) => Card | undefined} */
  const within = (spot, from, to) => {
    if (to - from < 20 || spot.x < 0 || spot.x > width) return undefined;
    const card = fitted(says(spot.node), Math.min(to - from, WIDEST), tall, theme);
    return card && { ...card, left: clamp(spot.x - card.width / 2, from, to - card.width) };
  };
  /** @type {Card[]} */
  const claimed = [];
  /** @type {(n: number, fair: boolean) => [number, number]} */
  const share = (n, fair) => {
    const { x } = row[n];
    let from = fair && n ? Math.max((row[n - 1].x + x) / 2 + APART, 1) : 1;
    let to = Math.min(fair && row[n + 1] ? (row[n + 1].x + x) / 2 - APART : width, width - 1);
    for (const { left, width: wide } of claimed) {
      if (x < left) to = Math.min(to, left - APART);
      else from = Math.max(from, x > left + wide ? left + wide + APART : Infinity);
    }
    return [from, to];
  };
  for (const node of first) {
    const n = row.findIndex((spot) => spot.node === node && !spot.card);
    const card =
      row[n] && (within(row[n], ...share(n, true)) ?? within(row[n], ...share(n, false)));
    if (!card) continue;
    row[n].card = card;
    claimed.push(card);
  }
  row.forEach((spot, n) => {
    spot.card ??= within(spot, ...share(n, true));
  });
}

/**
 * @param {Says} says
 * @param {number} wide
 * @param {number} tall  The distance between levels, some of which is left for the branches.
 * @param {Theme} theme
 */
function fitted({ label, details, bars }, wide, tall, theme) {
  const font = fonts(theme);
  const spare = Math.max(tall * 0.8, Math.min(tall - 3, 2 * LINE + PAD)) - PAD;
  const lines = wrapped(label, wide - 2 * PAD, font.label);
  if (!lines || lines.length * LINE > spare) return undefined;
  const fits = (/** @type {string} */ text) =>
    text && textWidth(text, font.small) <= wide - 2 * PAD;
  const small = (lines.length + 1) * LINE + 4 <= spare ? details.filter(fits).slice(0, 1) : [];
  const high = (lines.length + small.length) * LINE;
  bars &&= high + BARS <= spare && wide > 50;
  const widths = [
    ...lines.map((line) => textWidth(line, font.label)),
    ...small.map((line) => textWidth(line, font.small)),
  ];
  const width = Math.min(Math.max(...widths, bars ? 46 : 12) + 3 * PAD, wide);
  return { width, height: high + PAD + (bars ? BARS : 0), lines, small, bars };
}

/**
 * Lines no wider than `room`, if there are such. A sign stays with what follows it.
 * @param {string} text
 * @param {number} room
 * @param {string} font
 */
function wrapped(text, room, font) {
  if (textWidth(text, font) <= room) return text ? [text] : undefined;
  const sign = text.search(SIGN);
  const halves = [text.slice(0, sign), text.slice(sign + 1)];
  if (sign > 0 && halves.every((half) => textWidth(half, font) <= room)) return halves;
  const lines = [""];
  for (const word of text.split(BREAKS)) {
    if (textWidth(word.trim(), font) > room) return undefined;
    if (textWidth((lines.at(-1) + word).trim(), font) > room) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines.map((line) => line.trim());
}
