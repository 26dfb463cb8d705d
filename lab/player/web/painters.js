// One function for each kind of mark in lab/stage/marks.py.
/** @import { View } from "./view.js" */
/** @typedef {(pen: CanvasRenderingContext2D, view: View) => void} Painter */

import { picture } from "./fields.js";
import { keptInside, outlined, overlap, shortened } from "./labels.js";
import { number } from "./numbers.js";
import { trace } from "./shapes.js";
import { share } from "./view.js";

/** @type {Painter} */
function Points(pen, view) {
  const [x, y, size] = [view.pixels("x"), view.pixels("y"), view.numbers("size")];
  const shapes = view.mark.shape ?? [];
  pen.lineWidth = 1.6;
  for (let i = 0; i < view.count; i++) {
    const radius = size(i);
    if (!view.dip(pen, i) || !(radius > 0)) continue;
    trace(pen, shapes[view.tone(i) % shapes.length], x(i), y(i), radius);
    if (view.options.hollow) pen.stroke();
    else pen.fill();
    if (view.options.handle) {
      pen.beginPath();
      trace(pen, "circle", x(i), y(i), radius + 4);
      pen.stroke();
    }
    view.label(i, x(i), y(i), radius + 3, view.count === 1);
  }
}

/** @type {Painter} */
function Line(pen, view) {
  if (!view.dip(pen, 0)) return;
  const [x, y] = [view.pixels("x"), view.pixels("y")];
  const growing = "upto" in view.mark.channels;
  const end = view.last;
  if (end < 0) return;
  const [whole, next] = [Math.floor(end), Math.ceil(end)];
  const tip = [x, y].map((along) => along(whole) + (along(next) - along(whole)) * (end - whole));
  pen.lineWidth = view.numbers("width")(0);
  if (view.options.faint) pen.globalAlpha *= 0.28;
  if (view.options.dashed) pen.setLineDash([5, 4]);
  for (let i = 0; i <= whole; i++) pen.lineTo(x(i), y(i));
  pen.lineTo(tip[0], tip[1]);
  pen.stroke();
  for (let i = 0; view.options.dots && i <= whole; i++) dot(pen, x(i), y(i), 2.4);
  if (growing && view.options.tip) dot(pen, tip[0], tip[1], pen.lineWidth + 3);
  view.label(0, tip[0], tip[1]);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
function dot(pen, x, y, radius) {
  pen.beginPath();
  trace(pen, "circle", x, y, radius);
  pen.fill();
}

/** @type {Painter} */
function Segments(pen, view) {
  const [x0, y0, x1, y1] = view.ends;
  const width = view.numbers("width");
  const { left, width: across } = view.stage.area;
  if (view.options.dashed) pen.setLineDash([5, 4]);
  for (let i = 0; i < view.count; i++) {
    if (!view.dip(pen, i)) continue;
    const [fromX, fromY, toX, toY] = [x0(i), y0(i), x1(i), y1(i)];
    pen.lineWidth = width(i);
    pen.moveTo(fromX, fromY);
    pen.lineTo(toX, toY);
    pen.stroke();
    const length = Math.hypot(toX - fromX, toY - fromY);
    if (view.options.square) {
      const side = fromX < left + across / 2 ? length : -length; // towards the middle, to stay in view
      pen.globalAlpha *= 0.16;
      pen.fillRect(fromX, fromY, side, toY - fromY);
    }
    if (view.options.arrow && length > 3) {
      const [angle, head] = [Math.atan2(fromY - toY, fromX - toX), Math.min(10, length * 0.6)];
      pen.beginPath();
      pen.moveTo(toX - Math.cos(angle) * 2, toY - Math.sin(angle) * 2);
      for (const turn of [angle - 0.45, angle + 0.45]) {
        pen.lineTo(toX + head * Math.cos(turn), toY + head * Math.sin(turn));
      }
      pen.fill();
    }
    if (length > 14) view.label(i, toX, toY);
  }
}

/** @type {Painter} */
function Rule(pen, view) {
  const { left, top, width, height } = view.stage.area;
  const upright = "x" in view.mark.channels;
  const place = view.pixels(upright ? "x" : "y");
  const { scrubs } = view.options;
  if (!scrubs) pen.setLineDash([4, 4]);
  pen.lineWidth = scrubs ? 2.5 : 1.2;
  for (let i = 0; i < view.count; i++) {
    if (!view.dip(pen, i)) continue;
    const [x, y] = upright ? [place(i), top] : [left, place(i)];
    pen.moveTo(x, y);
    pen.lineTo(upright ? x : x + width, upright ? y + height : y);
    pen.stroke();
    if (scrubs) grip(pen, view, upright ? x : x + width / 2, upright ? y + height / 2 : y, upright);
    view.label(i, x, y, 4);
  }
}

/**
 * A disc with an arrow each way.
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {number} x
 * @param {number} y
 * @param {boolean} upright
 */
function grip(pen, view, x, y, upright) {
  dot(pen, x, y, 11);
  pen.save();
  pen.translate(x, y);
  if (!upright) pen.rotate(Math.PI / 2);
  pen.fillStyle = view.stage.theme.colour("paper");
  pen.fill(new Path2D("M-8 0l6-4v8zM8 0l-6-4v8z"));
  pen.restore();
}

/** @type {Painter} */
function Boxes(pen, view) {
  const [x0, y0, x1, y1] = view.ends;
  const [fill, outline, { theme }] = [view.numbers("fill"), view.numbers("outline"), view.stage];
  Object.assign(pen, { font: `12px ${theme.font}`, textAlign: "center", textBaseline: "middle" });
  for (let i = 0; i < view.count; i++) {
    if (!view.dip(pen, i)) continue;
    const [width, height, opacity] = [x1(i) - x0(i), y1(i) - y0(i), pen.globalAlpha];
    pen.rect(x0(i), y0(i), width, height);
    pen.lineWidth = outline(i);
    if (outline(i)) pen.stroke();
    pen.globalAlpha = opacity * fill(i);
    pen.fill();
    const text = view.text(i);
    if (text && Math.abs(height) > 11 && pen.measureText(text).width < Math.abs(width) - 2) {
      pen.save();
      Object.assign(pen, { globalAlpha: opacity, fillStyle: theme.colour("ink") });
      pen.fillText(text, x0(i) + width / 2, y0(i) + height / 2 + 1);
      pen.restore();
    }
  }
}

/** @type {Painter} */
function Text(pen, view) {
  const [x, y, { theme, area }] = [view.pixels("x"), view.pixels("y"), view.stage];
  const value = "value" in view.mark.channels ? view.numbers("value") : undefined;
  const room = "room" in view.mark.channels ? view.numbers("room") : () => Infinity;
  const unit = area.width / Math.abs(view.stage.x.range[1] - view.stage.x.range[0]);
  const font = `${view.options.bold ? 600 : 400} ${view.numbers("size")(0)}px ${theme.font}`;
  Object.assign(pen, { font, textAlign: view.options.align, textBaseline: "middle" });
  /** @type {ReturnType<typeof keptInside>[]} */
  const written = [];
  for (let i = 0; i < view.count; i++) {
    if (!view.dip(pen, i)) continue;
    const text = value ? view.text(i).replace("{value}", number(value(i))) : view.text(i);
    const fitted = shortened(pen, text, room(i) * unit);
    const box = keptInside(pen, fitted, x(i), y(i), area);
    // Two texts on one spot could both be misread, so the later one is left out.
    if (!fitted || written.some((other) => overlap(box, other))) continue;
    if (pen.globalAlpha > 0.1) written.push(box);
    if (view.options.rim) outlined(pen, theme, fitted, box.x, box.y);
    else pen.fillText(fitted, box.x, box.y);
  }
}

/** @type {Painter} */
function Field(pen, view) {
  const [x0, y0, x1, y1] = view.ends.map((end) => end(0));
  const { from, to, t } = view.stage.moment;
  const { at } = view.mark.channels.cells;
  const blend = at && at[from] !== at[to] ? t : 1;
  pen.imageSmoothingEnabled = false;
  for (const [step, share] of [
    [from, 1 - blend],
    [to, blend],
  ]) {
    pen.globalAlpha = share * view.opacity(0);
    if (pen.globalAlpha > 0) pen.drawImage(picture(view, step), x0, y1, x1 - x0, y0 - y1);
  }
}

/** @type {Painter} */
function Wedges(pen, view) {
  const [start, end, { area, x, y }] = [view.numbers("start"), view.numbers("end"), view.stage];
  const [across, down] = [
    area.left + area.width * share(x, 0),
    area.top + area.height * (1 - share(y, 0)),
  ];
  const radius = area.width * (share(x, 1) - share(x, 0));
  for (let i = 0; i < view.count; i++) {
    if (!view.dip(pen, i)) continue;
    pen.moveTo(across, down);
    pen.arc(across, down, radius, (start(i) - 0.25) * 2 * Math.PI, (end(i) - 0.25) * 2 * Math.PI);
    pen.closePath();
    pen.fill();
    pen.strokeStyle = view.stage.theme.colour("paper");
    if (end(i) - start(i) > 0.004) pen.stroke();
  }
}

/** @type {Record<string, Painter>} */
export const PAINTERS = { Points, Line, Segments, Rule, Boxes, Text, Field, Wedges };
