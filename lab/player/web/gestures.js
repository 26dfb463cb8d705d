import { clamp } from "./numbers.js";
import { pointed } from "./scale.js";

/**
 * @typedef {object} Gestures  Places are pixels within the surface.
 * @property {(across: number, down: number) => void} pan
 * @property {(times: number, x: number, y: number) => void} zoom
 * @property {(x: number, y: number) => void} hover
 * @property {(x: number, y: number, touch: boolean) => void} tap
 */

const SLIP = 5; // pixels that a tap may move

/**
 * Dragging, pinching, the wheel and taps. The wheel alone is left to scroll the page.
 * @param {HTMLElement} surface
 * @param {Gestures} on
 */
export function listen(surface, on) {
  /** @type {Map<number, number[]>} */
  const down = new Map();
  let moved = 0;
  const place = (/** @type {MouseEvent} */ event) => pointed(surface, event);
  surface.onpointerdown = (event) => {
    if (event.button) return;
    moved = down.size ? Infinity : 0;
    down.set(event.pointerId, place(event));
    surface.setPointerCapture(event.pointerId);
  };
  surface.onpointermove = (event) => {
    const [[x, y], before] = [place(event), down.get(event.pointerId)];
    if (!before) return on.hover(x, y);
    const other = [...down.values()].find((each) => each !== before);
    down.set(event.pointerId, [x, y]);
    moved += Math.hypot(x - before[0], y - before[1]);
    if (moved > SLIP) on.pan((x - before[0]) / down.size, (y - before[1]) / down.size);
    if (!other) return;
    const [was, is] = [before, [x, y]].map(([a, b]) => Math.hypot(a - other[0], b - other[1]) + 1);
    on.zoom(is / was, (x + other[0]) / 2, (y + other[1]) / 2);
  };
  surface.onpointercancel = (event) => down.delete(event.pointerId);
  surface.onpointerup = (event) => {
    if (down.delete(event.pointerId) && moved <= SLIP)
      on.tap(...place(event), event.pointerType === "touch");
  };
  surface.onwheel = (event) => {
    const { ctrlKey, metaKey, deltaX, deltaY } = event;
    if (ctrlKey || metaKey) on.zoom(2 ** -clamp(deltaY / 60, -0.6, 0.6), ...place(event));
    else if (Math.abs(deltaX) > Math.abs(deltaY)) on.pan(-deltaX, 0);
    else return;
    event.preventDefault();
  };
}
