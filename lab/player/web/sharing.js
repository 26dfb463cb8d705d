/** @import { Data } from "./types.js" */
import { element, icon } from "./dom.js";
import { offlinePage } from "./offline.js";
import { rules } from "./portable.js";
import { snapshot } from "./snapshot.js";
import { spreadsheet } from "./spreadsheet.js";

const LINK =
  "M7 7h4v2H7a3 3 0 0 0 0 6h4v2H7A5 5 0 0 1 7 7zM13 7h4a5 5 0 0 1 0 10h-4v-2h4a3 3 0 0 0 0-6h-4zM8 11h8v2H8z";
const DOWNLOAD = "M11 4h2v8.2l3.1-3.1 1.4 1.4L12 16l-5.5-5.5 1.4-1.4 3.1 3.1zM5 18h14v2H5z";

/**
 * The link to this step, and the scene as files. All are made in the browser.
 * @param {Record<string, string>} words
 * @param {() => {data: Data, step: number, player: HTMLElement}} now
 */
export function sharingMenus(words, now) {
  const said = element("p", "");
  said.role = "status";
  const address = Object.assign(element("input", ""), { readOnly: true, ariaLabel: words.link });
  const copy = menu(LINK, words.link, said, address);
  copy.ontoggle = async () => {
    said.textContent = "";
    if (!copy.open) return;
    const { data, step } = now();
    address.value = link(data, step);
    // Browsers keep the clipboard from plain http on a classroom's network.
    const copied = await navigator.clipboard?.writeText(address.value).then(
      () => true,
      () => false,
    );
    const [done, carries] = [copied ? words.copied : words.copyByHand, data.setting.private];
    said.textContent = carries ? `${done} ${words.withoutTable}` : done;
    address.select();
  };

  const caution = element("p", "", words.savedWith);
  const failure = Object.assign(element("p", "gl-failure"), { role: "alert" });
  // Streamlit inlines the styles, so theirs is the only file that the browser has no copy of.
  rules(now().data.assets).catch(() => {});
  /** @type {Record<string, (at: ReturnType<typeof now>) => Blob | Promise<Blob>>} */
  const makers = {
    png: ({ data, step, player }) => snapshot(player, data, step),
    csv: ({ data }) => spreadsheet(data.scene),
    html: ({ data, step, player }) => offlinePage(player, data, step),
  };
  const files = Object.entries(makers).map(([ending, make]) => {
    const button = element("button", "gl-button", words[ending]);
    button.onclick = async () => {
      failure.textContent = "";
      try {
        save(await make(now()), `${now().data.setting.name}.${ending}`);
        download.open = false;
      } catch {
        download.open = true;
        failure.textContent = words.notSaved;
      }
    };
    return button;
  });
  const download = menu(DOWNLOAD, words.download, ...files, caution, failure);
  download.ontoggle = () => {
    caution.hidden = !now().data.setting.private;
  };
  return [copy, download];
}

/**
 * @param {Data} data
 * @param {number} step
 */
function link({ language, setting }, step) {
  const address = new URL(location.pathname + location.search, location.origin);
  address.searchParams.set("lang", language);
  for (const key of ["step", "made-on", "play", "slide", "deck"]) address.searchParams.delete(key);
  // On a sample, the same step would be another moment.
  if (setting.private) address.searchParams.set("made-on", "upload");
  else {
    // Or a table that the reader has loaded would take the place of the scene's own sample.
    if (!address.searchParams.has("data")) address.searchParams.set("made-on", "sample");
    address.searchParams.set("step", String(step));
  }
  return address.href;
}

/**
 * @param {string} shape
 * @param {string} name
 * @param {...HTMLElement} contents
 */
function menu(shape, name, ...contents) {
  const summary = element("summary", "gl-button", icon(shape), element("span", "", name));
  summary.title = summary.ariaLabel = name;
  const popup = element("div", "gl-popup", ...contents);
  popup.tabIndex = -1; // so that a click on its text does not count as leaving
  const details = element("details", "gl-menu", summary, popup);
  details.addEventListener("focusout", ({ relatedTarget }) => {
    details.open &&= details.contains(/** @type {Node | null} */ (relatedTarget));
  });
  details.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    summary.focus();
    details.open = false;
  };
  return details;
}

/**
 * @param {Blob} contents
 * @param {string} download
 */
function save(contents, download) {
  const href = URL.createObjectURL(contents);
  Object.assign(element("a", ""), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
