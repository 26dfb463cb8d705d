import { scaleOf } from "./scale.js";

/**
 * Text goes in as text and never as markup, which is what keeps a user's words harmless.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Unchanged text is left alone, to spare the layout and a screen reader.
 * @param {Element} node
 * @param {string} text
 */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {string} shape  A path on a 24 × 24 grid. */
export function icon(shape) {
  const holder = element("span", "");
  holder.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${shape}"/></svg>`;
  return holder.children[0];
}

/**
 * @param {string} shape
 * @param {string} name
 * @param {() => void} act
 */
export function iconButton(shape, name, act) {
  const button = element("button", "gl-button", icon(shape));
  return Object.assign(button, { type: "button", title: name, ariaLabel: name, onclick: act });
}

/**
 * A blank canvas of this size on the screen, and its pen.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function cleared(canvas, width, height) {
  const dots = devicePixelRatio * scaleOf(canvas);
  const [across, down] = [width, height].map((length) => Math.round(length * dots));
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(dots, dots);
  pen.lineJoin = "round";
  return pen;
}

/**
 * Move as the Back button does, so that the visit goes on and nothing is loaded again.
 * @param {string} address
 */
export function navigate(address) {
  if (address.startsWith("#")) return location.assign(address);
  if (new URL(address, location.href).href === location.href) return;
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}
