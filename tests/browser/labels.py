"""Find words that overlap or are cut off, whether the page, Plotly or a canvas wrote them."""

WATCH = """(() => {
  const pens = CanvasRenderingContext2D.prototype;
  const after = (name, note) => {
    const own = pens[name];
    pens[name] = function (...given) { own.apply(this, given); note(this, ...given); };
  };
  after("reset", ({ canvas }) => Object.assign(canvas, { written: [], clipped: undefined }));
  after("rect", ({ canvas }, x, y, w, h) => { canvas.lastBox = [x, y, x + w, y + h]; });
  after("clip", ({ canvas }) => { canvas.clipped = canvas.lastBox; });
  after("fillText", (pen, text, x, y) => {
    const ink = pen.measureText(text);
    const [left, right] = [x - ink.actualBoundingBoxLeft, x + ink.actualBoundingBoxRight];
    const box = [left, y - ink.actualBoundingBoxAscent, right, y + ink.actualBoundingBoxDescent];
    if (text.trim() && pen.globalAlpha > 0.1) pen.canvas.written?.push({ text, box });
  });
})()"""

FAULTS = """() => [...document.querySelectorAll(".gl-panel")].flatMap((panel) => {
  const sides = ({ left, top, right, bottom }) => [left, top, right, bottom];
  const edge = sides(panel.getBoundingClientRect());
  const drawn = [...panel.querySelectorAll("canvas")].flatMap((canvas) => {
    const frame = sides(canvas.getBoundingClientRect());
    const moved = (box) => box.map((side, n) => side + frame[n % 2]);
    const room = canvas.clipped ? moved(canvas.clipped) : frame;
    return (canvas.written ?? []).map(({ text, box }) => ({ text, box: moved(box), room }));
  });
  const ticks = [...panel.querySelectorAll(":is(.xtick, .ytick) text")];
  const titles = [...panel.querySelectorAll(".gl-axis-title, .gl-title")];
  const typed = [...ticks.map((tick) => tick.lastElementChild ?? tick), ...titles].map((node) => {
    const range = new Range();
    range.selectNodeContents(node);
    const [left, top, right, bottom] = sides(range.getBoundingClientRect());
    // A line's box is taller than its letters.
    const [x, y] = node.matches(".gl-upright") ? [2, 0] : [0, 2];
    const room = titles.includes(node) ? sides(node.getBoundingClientRect()) : edge;
    return { text: node.textContent.trim(), box: [left + x, top + y, right - x, bottom - y], room };
  });
  const words = [...drawn, ...typed].filter(({ text }) => text);
  const shared = (a, b, n) => Math.min(a[n + 2], b[n + 2]) - Math.max(a[n], b[n]);
  return words.flatMap(({ text, box, room }, place) => {
    const seen = [0, 1].every((n) => shared(box, room, n) > 0);
    const cut = [0, 1].some((n) => shared(box, room, n) < box[n + 2] - box[n] - 1.5);
    const touches = (other) => [0, 1].every((n) => shared(box, other.box, n) > 1);
    const over = words.slice(0, place).filter(touches);
    const found = seen ? [...(cut ? ["is cut"] : []), ...over.map((b) => `is on ${b.text}`)] : [];
    return found.map((fault) => `${panel.dataset.panel}: ${text} ${fault}`);
  });
})"""


def faults(page):
    """`WATCH` must have been run before the scene was drawn."""
    return page.evaluate(FAULTS)
