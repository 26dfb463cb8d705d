/** @import { Data } from "./types.js" */
import { element } from "./dom.js";
import { embed, styles } from "./portable.js";

const START = 'import { start } from "show.js"; start();';

/**
 * A deck of one slide, as lab/player/standalone.py makes them, but with no need of the server.
 * @param {HTMLElement} player
 * @param {Data} data
 * @param {number} step
 */
export async function offlinePage(player, data, step) {
  const { assets, modules, setting } = data;
  // An embedded module has no folder, so each finds the others by name, through an import map.
  const byName = (/** @type {string} */ code) => code.replaceAll('from "./', 'from "');
  const imports = await Promise.all(
    modules.map(async (name) => [name, await embed(`${assets}/player/${name}`, byName)]),
  );
  const saved = {
    ...data,
    mode: "saved",
    setting: { ...setting, step, shortcut: "", show: { notices: setting.show?.notices } },
  };
  const page = document.implementation.createHTMLDocument(setting.title);
  page.documentElement.lang = data.language;
  page.head.insertAdjacentHTML(
    "afterbegin",
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width">',
  );
  page.head.append(element("style", "", await styles(player, assets)));
  page.body.className = "gl-saved";
  page.body.append(
    element("main", ""),
    script({ type: "importmap", text: json({ imports: Object.fromEntries(imports) }) }),
    script({ type: "application/json", id: "data", text: json({ slides: [saved], links: {} }) }),
    script({ src: await embed(`${assets}/plotly/plotly.min.js`) }),
    script({ type: "module", text: START }),
  );
  return new Blob([`<!doctype html>${page.documentElement.outerHTML}`], { type: "text/html" });
}

/** @param {Partial<HTMLScriptElement>} properties */
function script(properties) {
  return Object.assign(element("script", ""), properties);
}

/**
 * With no "<" left in it, a user's words cannot end the script that holds them.
 * @param {object} value
 */
function json(value) {
  return JSON.stringify(value).replaceAll("<", "\\u003c");
}
