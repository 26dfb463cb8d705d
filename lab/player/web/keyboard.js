// What the pictures share for use by keyboard.
import { element } from "./dom.js";

/** @type {Record<string, [axis: number, sign: number]>} In pixels, which count downwards. */
export const ARROWS = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowUp: [1, -1],
  ArrowDown: [1, 1],
};

/**
 * An unseen button over a picture, which takes the keys and then shows this hint.
 * @param {string} hint
 */
export function keyTaker(hint) {
  const button = element("button", "gl-cursor");
  button.dataset.hint = button.ariaLabel = hint;
  return button;
}

/**
 * The first of these places after `at` along an axis, or before it if `sign` is negative.
 * @param {number[][]} places  They are left sorted that way.
 * @param {number[]} at
 * @param {number} axis
 * @param {number} sign
 */
export function nextPlace(places, at, axis, sign) {
  /** @type {(a: number[], b: number[]) => number} */
  const order = (a, b) => sign * (a[axis] - b[axis] || a[1 - axis] - b[1 - axis]);
  return places.sort(order).find((place) => order(place, at) > 0);
}
