// After a setting changes, the last run's curves, fits and paths stay behind as faint lines.
/** @import { Channel, Data, Mark, PlotSpec } from "./types.js" */

const MOST = 8; // lines in a panel: more would only be a haze
/** @type {(value: number) => Channel} */
const fixed = (value) => ({
  type: "u1",
  data: btoa(String.fromCharCode(value)),
  size: 1,
  smooth: false,
});

/**
 * The new run's panels, with the lines that differed in the old one under their own marks.
 * Runs on another table, or on other columns, have nothing to say about each other, nor has
 * an earlier look at one that is still growing.
 * @param {Data} now
 * @param {Data} before
 * @returns {Data["scene"]["panels"]}
 */
export function withLastRun({ scene, setting, words }, before) {
  const pairs = Object.entries(scene.panels).flatMap(([name, plot]) => {
    const old = before.scene.panels[name];
    return plot.kind === "plot" && old?.kind === "plot" ? [{ name, plot, old }] : [];
  });
  const alike = pairs.every(({ plot, old }) => meaning(plot) === meaning(old));
  if (!alike || before.setting.growing || setting.about !== before.setting.about)
    return scene.panels;
  const panels = { ...scene.panels };
  for (const { name, plot, old } of pairs) {
    const kept = new Set(lines(plot).map(course));
    const changed = lines(old).filter((line) => !kept.has(course(line)));
    if (!changed.length || changed.length > MOST) continue;
    const faint = changed.map((line) => faded(line, scene.steps.length));
    const key = { ...faint[0], key: [words.lastRun], colour: ["wire"], options: {} };
    // Over a map's colours, and under the lines of this run.
    const under = plot.marks.findLastIndex((mark) => mark.kind === "Field") + 1;
    panels[name] = { ...plot, marks: plot.marks.toSpliced(under, 0, ...faint), lastRun: key };
  }
  return panels;
}

/** @param {PlotSpec} plot */
function meaning({ x, y }) {
  return JSON.stringify([x, y].map(({ title, log }) => [title, log]));
}

/** @param {PlotSpec} plot */
function lines({ marks, x, y }) {
  return x.bare && y.bare ? [] : marks.filter((mark) => mark.kind === "Line");
}

/** @param {Mark} line */
function course({ channels: { x, y } }) {
  return x.data + y.data;
}

/**
 * A line that grows is shown whole. One that moves keeps step, and then rests where it ended.
 * @param {Mark} line
 * @param {number} steps
 * @returns {Mark}
 */
function faded({ colour, channels: { x, y, tone, opacity }, options }, steps) {
  const fitted = (/** @type {Channel} */ channel) => {
    const { at, hovered } = channel;
    const same = at && Array.from({ length: steps }, (_, n) => at[Math.min(n, at.length - 1)]);
    return { ...channel, live: undefined, at: hovered ? at : same };
  };
  const channels = Object.entries({ x, y, tone, opacity, width: fixed(2) });
  return {
    kind: "Line",
    colour,
    key: [],
    hover: [],
    channels: Object.fromEntries(channels.map(([name, channel]) => [name, fitted(channel)])),
    options: { dashed: options.dashed, pinned: options.pinned, faint: true },
  };
}
