// Paints a tree: branches as wide as their rows, and cards where there is room for them.
/** @import { Theme, TreeSpec } from "./types.js" */
/** @import { Card, Says, Spot } from "./cards.js" */
/** @import { Camera, Frame } from "./outline.js" */
import { BARS, deal, fonts, LINE } from "./cards.js";
import { frame, words } from "./channels.js";
import { clamp } from "./numbers.js";

/**
 * @typedef {object} Sight  All that one picture of a tree depends on.
 * @property {TreeSpec} spec
 * @property {Theme} theme
 * @property {Camera} camera
 * @property {Frame} view
 * @property {number} step
 * @property {Set<number>} folded
 * @property {number} pointed  The node that the keyboard is on, or −1.
 */

export const KNOB = 6; // the radius of the button that folds a node
const TOOLS = 86; // pixels of the top corner, where a tree with no overview has its buttons
const [UNBORN, SHOWN, CUT] = [0, 1, 2];

/**
 * Returns the nodes that it drew.
 * @param {CanvasRenderingContext2D} pen
 * @param {Sight} sight
 */
export function paintTree(pen, sight) {
  const { spec, theme, camera, view, step, pointed } = sight;
  const { outline, width, height } = camera;
  const [unit, tall] = [width / view.across, height / view.down];
  const [from, until] = [frame(spec.asksFrom, 0), frame(spec.asksUntil, 0)];
  const focus = frame(spec.focus, step)[0] - 1;
  const state = new Uint8Array(from.length).fill(SHOWN);
  /** @type {Map<number, Spot>} */
  const spots = new Map();
  const says = saying(sight);
  const first = [pointed, ...outline.way(focus), ...spec.path];
  for (const [level, nodes] of outline.rows.entries()) {
    const y = (level + 0.5 - view.y) * tall;
    /** @type {Spot[]} */
    const row = [];
    for (const node of nodes) {
      const parent = outline.parent[node];
      if (level)
        state[node] =
          state[parent] === CUT || step >= until[parent]
            ? CUT
            : step < from[parent]
              ? UNBORN
              : SHOWN;
      const above = Math.max(parent, 0);
      const start = outline.first[above] - view.x;
      if (state[node] === CUT || start > view.across || start + outline.leaves[above] < 0) continue;
      const spot = { node, x: (outline.middle(node, view) - view.x) * unit, y };
      spots.set(node, spot);
      if (state[node] === SHOWN) row.push(spot);
    }
    const room = Math.min(tall, 2.5 * Math.min(y, height - y));
    const free = level || camera.crowded ? width : width - TOOLS;
    if (room > LINE) deal(row, says, { width: free, tall: room, theme, first });
  }
  edges(pen, sight, spots, state, outline.way(focus));
  const seen = [...spots.values()].filter(
    ({ x, y }) => x >= 0 && x <= width && y > 0 && y < height,
  );
  dots(
    pen,
    sight,
    seen.filter(({ node, card }) => state[node] === SHOWN && !card),
    unit,
    focus,
  );
  for (const spot of seen) if (spot.card) card(pen, sight, spot, spot.card, focus);
  return seen;
}

/** @type {(spec: TreeSpec, step: number, node: number) => boolean} */
const asks = ({ asksFrom, asksUntil }, step, node) =>
  step >= frame(asksFrom, 0)[node] && step < frame(asksUntil, 0)[node];

/**
 * @param {Sight} sight
 * @returns {(node: number) => Says}
 */
function saying({ spec, step }) {
  const from = frame(spec.asksFrom, 0);
  const [question, idle, gain, size] = [spec.questions, spec.idle, spec.details, spec.sizes].map(
    (each) => words(each, 0),
  );
  const [left, bars] = [frame(spec.left, 0), Boolean(spec.spreads)];
  return (node) => {
    if (asks(spec, step, node)) {
      const both = [gain(node), size(node)].filter(Boolean);
      return { label: question(node), details: [both.join(" · "), ...both], bars };
    }
    const waits = left[node] && step < from[node] && spec.waiting;
    return { label: waits || idle(node), details: [size(node)], bars };
  };
}

/**
 * Branches that look alike share a stroke, which is what keeps a thousand of them quick.
 * @param {CanvasRenderingContext2D} pen
 * @param {Sight} sight
 * @param {Map<number, Spot>} spots
 * @param {Uint8Array} state
 * @param {number[]} way  To the node that the step is about.
 */
function edges(pen, { spec, theme, camera, view }, spots, state, way) {
  const [cover, tall] = [frame(spec.cover, 0), camera.height / view.down];
  const thickest = clamp(tall / 3.5, 6, 18);
  const missing = spec.defaults && frame(spec.defaults, 0);
  const looks = /** @type {const} */ ([
    ["rows-of-data", 0.16],
    ["rows-of-data", 0.55],
    ["model", 0.8],
    ["error", 0.9],
  ]);
  /** @type {Map<number, number[][]>[]} For each look, the branches of each width. */
  const strokes = looks.map(() => new Map());
  const gaps = new Path2D();
  for (const to of spots.values()) {
    const from = spots.get(camera.outline.parent[to.node]);
    if (!from || to.y < 0 || from.y > camera.height) continue;
    const lit = spec.path.includes(to.node) ? 3 : way.includes(to.node) ? 2 : 1;
    const look = state[to.node] === SHOWN ? lit : 0;
    const share = cover[to.node] / cover[0] || 0;
    const wide = Math.max(Math.round(2 * thickest * share) / 2, look > 1 ? 2 : 1);
    const [top, bottom] = [
      from.y + (from.card?.height ?? 0) / 2,
      to.y - (to.card?.height ?? 0) / 2,
    ];
    const same = strokes[look].get(wide) ?? [];
    strokes[look].set(wide, same);
    same.push([from.x, top, to.x, bottom]);
    if (look && missing?.[to.node] && from.card) {
      const [x, y] = [(from.x + to.x) / 2, (top + bottom) / 2];
      gaps.moveTo(x, y);
      gaps.arc(x, y, 3.5, 0, 2 * Math.PI);
    }
  }
  for (const [look, [role, globalAlpha]] of looks.entries()) {
    for (const [lineWidth, lines] of strokes[look]) {
      Object.assign(pen, { strokeStyle: theme.colour(role), globalAlpha, lineWidth });
      pen.beginPath();
      for (const [x0, y0, x1, y1] of lines) {
        pen.moveTo(x0, y0);
        if (Math.abs(x1 - x0) < 8) pen.lineTo(x1, y1);
        else pen.bezierCurveTo(x0, (y0 + y1) / 2, x1, (y0 + y1) / 2, x1, y1);
      }
      pen.stroke();
    }
  }
  Object.assign(pen, { globalAlpha: 1, fillStyle: theme.colour("held") });
  pen.fill(gaps);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Sight} sight
 * @param {Spot[]} spots
 * @param {number} unit
 * @param {number} focus
 */
function dots(pen, sight, spots, unit, focus) {
  for (const { node, x, y } of spots) {
    const marked = node === focus || node === sight.pointed || sight.folded.has(node);
    const half = marked ? 4 : clamp(unit / 3, 1, 3);
    pen.fillStyle = sight.theme.colour(marked ? "model" : tint(sight, node));
    pen.fillRect(x - half, y - Math.max(half, 2), 2 * half, 2 * Math.max(half, 2));
  }
}

/**
 * A leaf has the colour of its sign.
 * @param {Sight} sight
 * @param {number} node
 */
function tint({ spec, step }, node) {
  const ends = !frame(spec.left, 0)[node] || step >= frame(spec.asksUntil, 0)[node];
  const tones = frame(spec.tones, 0);
  const tone = tones[node % tones.length];
  return tone === 3 ? "error" : ["rows-of-data", "low", "high"][ends ? tone : 0];
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Sight} sight
 * @param {Spot} spot
 * @param {Card} card
 * @param {number} focus
 */
function card(pen, sight, { node, x, y }, { left, width, height, lines, small, bars }, focus) {
  const { spec, theme, step, folded, pointed } = sight;
  const [top, font, role] = [y - height / 2, fonts(theme), tint(sight, node)];
  const colour = theme.colour(node === focus && role !== "error" ? "model" : role);
  pen.beginPath();
  pen.roundRect(left, top, width, height, 5);
  pen.fillStyle = theme.colour("paper");
  pen.fill();
  Object.assign(pen, { fillStyle: colour, globalAlpha: node === focus ? 0.18 : 0.09 });
  pen.fill();
  const bold = node === focus || node === pointed;
  const strokeStyle = node === pointed ? theme.colour("ink") : colour;
  Object.assign(pen, { globalAlpha: 1, strokeStyle, lineWidth: bold ? 2.2 : 1 });
  pen.stroke();
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  for (const [n, line] of [...lines, ...small].entries()) {
    const main = n < lines.length;
    pen.font = main ? font.label : font.small;
    pen.fillStyle = theme.colour(main ? "ink" : "muted");
    pen.fillText(line, left + width / 2, top + 2.5 + (n + 0.5) * LINE);
  }
  if (bars && spec.spreads) {
    const all = frame(spec.spreads, 0);
    const count = all.length / frame(spec.left, 0).length;
    const wide = Math.min(width - 10, 72) / count;
    for (let bar = 0; bar < count; bar++) {
      const [side, high] = [bar - (count - 1) / 2, (all[node * count + bar] / 255) * (BARS - 3)];
      pen.fillStyle = theme.colour(["low", "rows-of-data", "high"][Math.sign(side) + 1]);
      pen.fillRect(left + width / 2 + (side - 0.45) * wide, top + height - 3, 0.9 * wide, -high);
    }
  }
  if (asks(spec, step, node) && (folded.has(node) || sight.camera.crowded))
    knob(pen, theme, x, top + height + KNOB - 2, folded.has(node));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Theme} theme
 * @param {number} x
 * @param {number} y
 * @param {boolean} folded
 */
function knob(pen, theme, x, y, folded) {
  const [disc, sign] = (folded ? ["model", "paper"] : ["paper", "muted"]).map(theme.colour);
  Object.assign(pen, { fillStyle: disc, strokeStyle: theme.colour("wire"), lineWidth: 1 });
  pen.beginPath();
  pen.arc(x, y, KNOB - 1 + Number(folded), 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
  pen.fillStyle = sign;
  pen.fillRect(x - 3, y - 0.7, 6, 1.4);
  if (folded) pen.fillRect(x - 0.7, y - 3, 1.4, 6);
}
