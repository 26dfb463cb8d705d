// One column's candidates: a curve of gains over its thresholds, above a histogram of the rows.
/** @import { Theme } from "./types.js" */
/** @import { Column } from "./ranking.js" */
import { drawLabels } from "./labels.js";
import { lanes, roundTicks, textWidth } from "./ticks.js";

const YEAR = 365.2425 * 86_400_000;

/** @param {number} years  Such as 2024.5. */
export function date(years) {
  return new Date((years - 1970) * YEAR + 43_200_000).toISOString().slice(0, 10);
}

/**
 * Returns the pixel of each candidate.
 * @param {CanvasRenderingContext2D} pen
 * @param {Column} column
 * @param {{theme: Theme, width: number, height: number, floor: number, top: number, pointed: number}} room
 */
export function paintSweep(pen, column, { theme, width, height, floor, top, pointed }) {
  const { low, high, candidates, bars } = column;
  const font = `11px ${theme.font}`;
  const ups = roundTicks([floor, top], (height - 24) / 30);
  const left = Math.max(...ups.map(({ text }) => textWidth(text, font))) + 5;
  const area = { left, top: 2, width: width - left - 2, height: height - 18 };
  const base = area.top + area.height;
  /** @type {(value: number) => number} */
  const x = (value) => left + 6 + (area.width - 12) * ((value - low) / (high - low) || 0);
  /** @type {(gain: number) => number} */
  const y = (gain) =>
    base - 3 - (area.height - 20) * Math.max((gain - floor) / (top - floor) || 0, 0);

  Object.assign(pen, { font, textAlign: "right", textBaseline: "middle" });
  for (const { at, text } of ups) {
    pen.fillStyle = theme.colour("grid");
    pen.fillRect(left, y(at), area.width, 1);
    pen.fillStyle = theme.colour("muted");
    pen.fillText(text, left - 4, y(at));
  }
  const ticks = column.dated
    ? [0.15, 0.5, 0.85].map((t) => low + t * (high - low)).map((at) => ({ at, text: date(at) }))
    : roundTicks([low, high], area.width / 52);
  const labels = ticks.map(({ at, text }) => ({ middle: x(at), size: textWidth(text, font) }));
  pen.textAlign = "center";
  for (const [n, line] of lanes(labels, width, 1, 6).entries())
    if (!line) pen.fillText(ticks[n].text, labels[n].middle, base + 9);

  Object.assign(pen, { fillStyle: theme.colour("rows-of-data"), globalAlpha: 0.25 });
  const wide = (area.width - 12) / bars.length;
  for (const [n, rows] of bars.entries())
    pen.fillRect(left + 6 + n * wide, base, wide - 1, (-rows / 255) * area.height * 0.45);

  const places = candidates.map(({ place, gain }) => [x(place), y(gain)]);
  const model = theme.colour("model");
  Object.assign(pen, { fillStyle: model, strokeStyle: model, globalAlpha: 1, lineWidth: 1.3 });
  for (const [across, down] of places) pen.lineTo(across, down);
  pen.stroke();
  /** @type {(n: number, radius: number) => void} */
  const circle = (n, radius) => {
    pen.beginPath();
    pen.arc(places[n][0], places[n][1], radius, 0, 2 * Math.PI);
  };
  for (const n of places.keys()) {
    circle(n, n === pointed ? 4.5 : places.length > 60 ? 1.3 : 2.4);
    pen.fill();
  }
  const rings = candidates.flatMap(({ ring }, n) => {
    if (!ring) return [];
    const colour = theme.colour(ring.colour);
    Object.assign(pen, { strokeStyle: colour, lineWidth: 2 });
    circle(n, 6);
    pen.stroke();
    return [{ text: ring.label, x: places[n][0], y: places[n][1], gap: 9, colour }];
  });
  drawLabels(pen, theme, area, rings);
  return places;
}
