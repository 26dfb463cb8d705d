import { element } from "./dom.js";

/** Names and values beside the pointer, which a screen reader also hears. */
export class Tip {
  node = Object.assign(element("div", "gl-tip"), { hidden: true, role: "status" });

  /**
   * @param {string[][]} pairs
   * @param {number} x
   * @param {number} y
   */
  show(pairs, x, y) {
    const { node } = this;
    node.hidden = !pairs.length;
    node.replaceChildren(
      ...pairs.map(([name, value]) =>
        element("div", "", element("span", "", name), element("b", "", value)),
      ),
    );
    const { clientWidth = 0, clientHeight = 0 } = node.parentElement ?? {};
    node.style.left = "0";
    const { offsetWidth: width, offsetHeight: height } = node;
    node.style.left = `${Math.max(0, x + 14 + width > clientWidth ? x - 14 - width : x + 14)}px`;
    node.style.top = `${Math.min(y + 8, clientHeight - height)}px`;
  }

  hide() {
    this.node.hidden = true;
  }
}
