// Where a tree's nodes lie, in leaves across and levels down, and which part of that is in view.
/** @typedef {{x: number, y: number, across: number, down: number}} Frame  In leaves and levels. */
import { clamp } from "./numbers.js";

/** The pixels that a leaf and a level have: enough to read, when followed, and at most. */
const LEAF = { legible: 56, followed: 104, most: 260 };
const LEVEL = { least: 24, legible: 36, followed: 54, most: 96 };

/** Leaves share the width, and a folded node counts as one. */
export class Outline {
  /** @type {number[][]} Each level's nodes, from the left. */
  rows = [];

  /**
   * @param {ArrayLike<number>} left  Each node's left child, or 0. The right one is the next.
   * @param {Set<number>} folded
   */
  constructor(left, folded) {
    const blank = () => new Int32Array(left.length).fill(-1);
    this.parent = blank();
    this.level = blank();
    this.first = blank();
    this.leaves = blank();
    /** @type {(node: number, level: number, first: number) => number} */
    const place = (node, level, first) => {
      this.rows[level] ??= [];
      this.rows[level].push(node);
      [this.level[node], this.first[node]] = [level, first];
      const children = left[node] && !folded.has(node) ? [left[node], left[node] + 1] : [];
      const leaves = children.reduce((sum, child) => sum + place(child, level + 1, first + sum), 0);
      this.leaves[node] = leaves || 1;
      return this.leaves[node];
    };
    place(0, 0, 0);
    for (let node = 0; node < left.length; node++)
      if (left[node]) this.parent[left[node]] = this.parent[left[node] + 1] = node;
  }

  /**
   * The way from the root to a node.
   * @param {number} node
   * @returns {number[]}
   */
  way(node) {
    return node < 0 ? [] : [...this.way(this.parent[node]), node];
  }

  /**
   * A node keeps to the middle of those of its leaves that are in view, so that the questions
   * above a place can be read however far it is zoomed.
   * @param {number} node
   * @param {Frame} frame
   */
  middle(node, { x, across }) {
    const [from, to] = [this.first[node], this.first[node] + this.leaves[node]];
    return clamp((Math.max(from, x) + Math.min(to, x + across)) / 2, from + 0.5, to - 0.5);
  }
}

/** Chooses frames for a picture of some size, and keeps them on the tree. */
export class Camera {
  /**
   * @param {Outline} outline
   * @param {number} levels  To leave room for, at least.
   * @param {number} width
   * @param {number} height
   */
  constructor(outline, levels, width, height) {
    this.outline = outline;
    this.width = width;
    this.height = height;
    /** @type {Frame} */
    this.whole = {
      x: 0,
      y: 0,
      across: outline.leaves[0],
      down: Math.max(outline.rows.length, levels),
    };
    this.crowded =
      width / this.whole.across < (this.whole.across > 8 ? LEAF.legible : LEAF.legible * 0.7) ||
      height / this.whole.down < LEVEL.legible;
  }

  /** @param {Frame} frame */
  held({ x, y, across, down }) {
    const { whole } = this;
    across = Math.min(Math.max(across, this.width / LEAF.most), whole.across);
    down = Math.min(Math.max(down, this.height / LEVEL.most), whole.down);
    return {
      x: clamp(x, 0, whole.across - across),
      y: clamp(y, 0, whole.down - down),
      across,
      down,
    };
  }

  /**
   * @param {Frame} frame
   * @param {number} times
   * @param {number[]} about  The shares of the picture that stay still.
   */
  zoomed(frame, times, [u, v]) {
    // A tree is far wider than deep, so levels grow more slowly, and all show again at the end.
    const { across } = this.held({ ...frame, across: frame.across / times });
    const out = times < 1 && across === this.whole.across;
    const { down } = this.held({ ...frame, down: out ? Infinity : frame.down / times ** 0.5 });
    const [x, y] = [frame.x + u * (frame.across - across), frame.y + v * (frame.down - down)];
    return this.held({ x, y, across, down });
  }

  /**
   * The nearest frame of the same size that shows a node and its children.
   * @param {Frame} frame
   * @param {number} node
   */
  showing(frame, node) {
    const { first, leaves, level } = this.outline;
    const half = Math.min(leaves[node] / 2 + 0.5, frame.across / 2);
    const middle = first[node] + leaves[node] / 2;
    const x = clamp(frame.x, middle + half - frame.across, middle - half);
    const y = clamp(frame.y, level[node] + 2 - frame.down, level[node] - (frame.down > 3 ? 1 : 0));
    return this.held({ ...frame, x, y });
  }

  /**
   * A frame in which this node and what hangs from it can be read.
   * @param {number} node
   * @param {boolean} fromRoot  With as much of the way to it as will fit.
   */
  following(node, fromRoot) {
    if (!this.crowded) return this.whole;
    const { first, leaves, level } = this.outline;
    const across = Math.max(1.5 * leaves[node], this.width / LEAF.followed);
    const levels = Math.min(fromRoot ? level[node] + 1 : 0, this.height / LEVEL.least);
    const down = Math.max(levels, this.height / (node ? LEVEL.followed : LEVEL.legible));
    const y = level[node] + (leaves[node] > 1 ? Math.min(down / 2, 3) : 1) - down;
    return this.held({ x: first[node] + (leaves[node] - across) / 2, y, across, down });
  }
}
