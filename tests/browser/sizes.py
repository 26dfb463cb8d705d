"""The size of every text on the screen, in the screen's own pixels."""

# Before the page loads: canvases note the smallest font that they draw with.
WATCH = """
const { fillText: fill, reset } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.reset = function () {
  delete this.canvas.least;
  return reset.call(this);
};
CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
  const size = this.font.match(/([\\d.]+)px/)[1] * this.getTransform().a / this.canvas.width;
  if (text && !(this.canvas.least?.[0] < size)) this.canvas.least = [size, text];
  return fill.call(this, text, ...rest);
};"""
SMALLEST = """() => {
  const found = [...document.querySelectorAll("canvas")].filter((each) => each.least)
    .map((each) => [each.least[0] * each.getBoundingClientRect().width, each.least[1]]);
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { parentElement: own, data } = texts.currentNode;
    const seen = own.checkVisibility({ visibilityProperty: true });
    if (data.trim() && seen && own.getBoundingClientRect().bottom > 0)
      found.push([parseFloat(getComputedStyle(own).fontSize) * own.currentCSSZoom, data]);
  }
  return found.sort((a, b) => a[0] - b[0])[0];
}"""
