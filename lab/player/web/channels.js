/** @import { Channel, Moment } from "./types.js" */
import { clamp, number } from "./numbers.js";

const TYPES = { u1: Uint8Array, u2: Uint16Array, f4: Float32Array, f8: Float64Array };

/** @type {Record<string, (sum: number) => number>} */
const BENDS = {
  straight: (sum) => sum,
  sigmoid: (sum) => 1 / (1 + Math.exp(-sum)),
  softplus: (sum) => Math.max(sum, 0) + Math.log1p(Math.exp(-Math.abs(sum))),
};
const SUREST = 0.002; // a handle's least chance, as in the scene that has such handles

/** @param {number} height */
function logOdds(height) {
  const chance = clamp(height, SUREST, 1 - SUREST);
  return Math.log(chance / (1 - chance));
}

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
  if (!channel.at) return decoded.get(channel);
  const start = (channel.at[step] ?? 0) * channel.size;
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
    const [a, b] = channel.bend ? moment.handles.map(logOdds) : moment.handles;
    const terms = [1, a, b, a * a, a * b, b * b];
    const [bend, rows] = [BENDS[channel.bend || "straight"], live.length / 6 / size];
    return (item) => {
      let total = 0;
      for (let row = (item % size) * rows; row < ((item % size) + 1) * rows; row++)
        total += bend(terms.reduce((sum, t, k) => sum + t * live[row * 6 + k], 0));
      return place(total / rows);
    };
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

/**
 * An item's text, or its number as the reader sees it.
 * @param {Channel} channel
 * @param {number} step
 * @param {number} item
 */
export function shown(channel, step, item) {
  if (channel.words) return words(channel, step)(item);
  return number(frame(channel, step)[item % channel.size]);
}
