/** @import { Camera, Frame } from "./outline.js" */
/** @import { Theme } from "./types.js" */

import { cleared, element } from "./dom.js";
import { pointed } from "./scale.js";

export const OVERVIEW = 34; // pixels high

/** The whole tree in a strip, with a window on the part in view. A press moves the window. */
export class Overview {
  #canvas = element("canvas", "gl-layer");
  #window = element("div", "gl-window");
  node = element("div", "gl-overview", this.#canvas, this.#window);

  /** @param {(shares: number[]) => void} centre */
  constructor(centre) {
    const { node } = this;
    node.onpointermove = (event) => {
      if (!node.hasPointerCapture(event.pointerId)) return;
      const [x, y] = pointed(node, event);
      centre([x / node.clientWidth, y / node.clientHeight]);
    };
    node.onpointerdown = (event) => {
      node.setPointerCapture(event.pointerId);
      node.onpointermove?.(event);
    };
  }

  /**
   * @param {Camera} camera
   * @param {Theme} theme
   */
  load({ outline, whole, width }, theme) {
    const pen = cleared(this.#canvas, width, OVERVIEW);
    /** @type {(node: number) => [number, number]} */
    const place = (node) => [
      (outline.middle(node, whole) / whole.across) * width,
      ((outline.level[node] + 0.5) / whole.down) * OVERVIEW,
    ];
    for (const node of outline.rows.slice(1).flat()) {
      pen.moveTo(...place(outline.parent[node]));
      pen.lineTo(...place(node));
    }
    Object.assign(pen, { strokeStyle: theme.colour("rows-of-data"), lineWidth: 0.7 });
    pen.stroke();
  }

  /**
   * @param {Camera} camera
   * @param {Frame} view
   */
  show({ whole, crowded }, { x, y, across, down }) {
    this.node.hidden = !crowded && across >= whole.across && down >= whole.down;
    const [u, v] = [100 / whole.across, 100 / whole.down];
    this.#window.style.cssText = `left:${x * u}%;top:${y * v}%;width:${across * u}%;height:${down * v}%`;
  }
}
