/** Corners of each symbol, sized so that all look as heavy as a circle of radius 1. */
const CORNERS = /** @type {Record<string, number[][]>} */ ({
  triangle: polygon(3, () => 1.4),
  wedge: polygon(3, () => -1.4),
  diamond: polygon(4, () => 1.25),
  square: polygon(4, () => 1.25, 0.5),
  star: polygon(10, (corner) => (corner % 2 ? 0.55 : 1.3)),
  cross: polygon(8, (corner) => (corner % 2 ? 0.42 : 1.45), 1),
});

/**
 * @param {number} count
 * @param {(corner: number) => number} radius
 */
function polygon(count, radius, turn = 0) {
  return Array.from({ length: count }, (_, corner) => {
    const angle = (2 * Math.PI * (corner + turn)) / count;
    return [radius(corner) * Math.sin(angle), -radius(corner) * Math.cos(angle)];
  });
}

/**
 * Add a symbol to the current path.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} shape
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function trace(pen, shape, x, y, radius) {
  const corners = CORNERS[shape];
  if (corners) {
    for (const [across, down] of corners) pen.lineTo(x + across * radius, y + down * radius);
    pen.closePath();
  } else {
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  }
}
