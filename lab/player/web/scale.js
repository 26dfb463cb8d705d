// One number, --gl-scale, enlarges the whole player. It draws in its own pixels, whatever that is.

/** @param {Element} node */
export function scaleOf(node) {
  return Number(getComputedStyle(node).getPropertyValue("--gl-scale")) || 1;
}

/**
 * The corner of a node, in the player's pixels. Browsers differ on whether its box is scaled.
 * @param {HTMLElement} node
 */
function corner(node) {
  const { left, top, width } = node.getBoundingClientRect();
  const scaled = Math.abs(width - node.offsetWidth) > 1 ? scaleOf(node) : 1;
  return [left / scaled, top / scaled];
}

/**
 * Where the pointer is within a node.
 * @param {HTMLElement} node
 * @param {{clientX: number, clientY: number}} event
 * @returns {[number, number]}
 */
export function pointed(node, { clientX, clientY }) {
  const [[left, top], scale] = [corner(node), scaleOf(node)];
  return [clientX / scale - left, clientY / scale - top];
}

/**
 * The other way round.
 * @param {HTMLElement} node
 * @param {number[]} place
 */
export function onScreen(node, [x, y]) {
  const [[left, top], scale] = [corner(node), scaleOf(node)];
  return { clientX: (left + x) * scale, clientY: (top + y) * scale };
}
