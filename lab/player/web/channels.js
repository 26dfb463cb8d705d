/** @import { Channel, Moment } from "./types.js" */

const TYPES = { u1: Uint8Array, u2: Uint16Array, f4: Float32Array, f8: Float64Array };

/** Weak, so that an old run's frames go when its scene does. */
const decoded = new WeakMap();

/**
 * @param {Channel} channel
 * @param {number} step
 * @returns {ArrayLike<number>}
 */
export function frame(channel, step) {
  if (!decoded.has(channel)) {
    const text = atob(channel.data);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    decoded.set(channel, new TYPES[channel.type](bytes.buffer));
  }
  const start = (channel.at?.[step] ?? 0) * channel.size;
  return decoded.get(channel).subarray(start, start + channel.size);
}

/**
 * Each item's value at this moment.
 * @param {Channel} channel
 * @param {Moment} moment
 * @param {(value: number) => number} [place]  Applied before blending, so log axes glide too.
 * @returns {(item: number) => number}
 */
export function numbers(channel, moment, place = (value) => value) {
  const { at, live, size } = channel;
  if (live && moment.handles) {
    const [a, b] = moment.handles;
    const terms = [1, a, b, a * a, a * b, b * b];
    return (item) => place(terms.reduce((sum, t, k) => sum + t * live[(item % size) * 6 + k], 0));
  }
  const to = frame(channel, channel.hovered ? (moment.spotlit ?? -1) + 1 : moment.to);
  if (
    !at ||
    channel.hovered ||
    !channel.smooth ||
    moment.t >= 1 ||
    at[moment.from] === at[moment.to]
  ) {
    return (item) => place(to[item % size]);
  }
  const from = frame(channel, moment.from);
  return (item) => {
    const start = place(from[item % size]);
    const end = place(to[item % size]);
    return Number.isNaN(start) ? end : start + (end - start) * moment.t;
  };
}

/**
 * Each item's text at this step.
 * @param {Channel} channel
 * @param {number} step
 * @returns {(item: number) => string}
 */
export function words(channel, step) {
  const codes = frame(channel, step);
  return (item) => channel.words?.[codes[item % channel.size]] ?? "";
}
