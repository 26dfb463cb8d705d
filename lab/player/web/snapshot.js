/** @import { Data } from "./types.js" */
import { element } from "./dom.js";
import { plotly } from "./plotly.js";
import { styles } from "./portable.js";

const [SCALE, MARGIN, HEADING] = [2, 16, 32];

/**
 * The frame on screen, with its caption, as a PNG. The browser draws a copy of it inside an SVG.
 * @param {HTMLElement} player
 * @param {Data} data
 * @param {number} step
 * @returns {Promise<Blob>}
 */
export async function snapshot(player, { assets, scene, setting }, step) {
  const copy = /** @type {HTMLElement} */ (player.cloneNode(true));
  const drawn = player.querySelectorAll("canvas");
  copy.querySelectorAll("canvas").forEach((blank, n) => {
    const image = Object.assign(element("img", blank.className), { src: drawn[n].toDataURL() });
    image.style.cssText = blank.style.cssText;
    blank.replaceWith(image);
  });
  // WebGL keeps no pixels to copy, so Plotly draws a 3-D view again.
  const solids = player.querySelectorAll(".gl-solid > .gl-layer");
  for (const [n, blank] of copy.querySelectorAll(".gl-solid > .gl-layer").entries()) {
    const src = await plotly()?.toImage(solids[n], { scale: SCALE });
    blank.replaceWith(Object.assign(element("img", "gl-layer"), { src }));
  }
  const height = (/** @type {string} */ part) => player.querySelector(part)?.clientHeight ?? 0;
  /** @type {HTMLElement} */ (copy.querySelector(".gl-stage")).style.height =
    `${height(".gl-stage")}px`;
  const place = element("div", "gl-transport gl-place", scene.steps[step].label);
  place.style.height = `${height(".gl-transport")}px`;
  copy.querySelector(".gl-transport")?.replaceWith(place);

  const page = element(
    "div",
    "gl-saved",
    element("style", "", await styles(player, assets)),
    heading(setting),
    copy,
  );

  // The SVG is as wide as the window, so that the same media queries hold, and is then cropped.
  const [wide, tall] = [
    player.clientWidth + 2 * MARGIN,
    player.clientHeight + 2 * MARGIN + HEADING,
  ];
  page.style.width = `${wide}px`;
  const size = `width="${Math.max(innerWidth, wide)}" height="${tall}"`;
  const markup = new XMLSerializer().serializeToString(page).replace(/[^\t\n -\ufffd]/g, "");
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size}><foreignObject ${size}>${markup}</foreignObject></svg>`;
  const picture = Object.assign(new Image(), {
    src: `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`,
  });
  await picture.decode();
  const canvas = new OffscreenCanvas(SCALE * wide, SCALE * tall);
  canvas.getContext("2d")?.drawImage(picture, 0, 0, SCALE * picture.width, SCALE * picture.height);
  return canvas.convertToBlob();
}

/** @param {Data["setting"]} setting */
export function heading({ title, about }) {
  return element("h1", "gl-heading", title, element("small", "", about));
}
