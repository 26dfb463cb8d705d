// A term's meaning, on hover, tap or focus. A term is any link to "#term-<key>" on the page.
/** @import { Term } from "./types.js" */
import { element, navigate } from "./dom.js";
import { clamp } from "./numbers.js";
import { scaleOf } from "./scale.js";

const PREFIX = "#term-";
const QUOTED = "“[^”]*”"; // a user's own words, such as “residual sugar ≤ 2”
const LINGER = 250; // milliseconds, for the pointer to cross from a term to its card

export class Glossary {
  card = element("div", "gl-meaning");
  #terms;
  #pattern;
  #linked;
  /** @type {Element | undefined} */
  #open;
  #timer = 0;
  #listening = new AbortController();

  /**
   * @param {Term[]} terms
   * @param {boolean} linked  Whether other scenes can be reached from here.
   */
  constructor(terms, linked) {
    this.#terms = terms;
    this.#linked = linked;
    const each = terms.map(({ pattern }) => `(${pattern})`);
    this.#pattern = new RegExp([QUOTED, ...each].join("|"), "gi");
    Object.assign(this.card, { id: "gl-meaning", role: "tooltip", popover: "manual" });
    const options = { signal: this.#listening.signal, capture: true };
    document.addEventListener("pointerover", this.#point, options);
    document.addEventListener("focusin", this.#point, options);
    document.addEventListener("click", this.#click, options);
    document.addEventListener("scroll", () => this.#place(), options);
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.#hide(), options);
  }

  /**
   * Write this text, with the first use of each term as a link.
   * @param {Element} node
   * @param {string} text
   */
  write(node, text) {
    if (node.textContent === text) return;
    if (node.contains(this.#open ?? null)) this.#hide();
    const [parts, seen] = [/** @type {(Node | string)[]} */ ([]), new Set()];
    let done = 0;
    for (const found of text.matchAll(this.#pattern)) {
      const term = this.#terms.find((_, n) => found[n + 1]);
      if (!term || seen.has(term)) continue;
      seen.add(term);
      const link = Object.assign(element("a", "", found[0]), { href: PREFIX + term.key });
      parts.push(text.slice(done, found.index), link);
      done = found.index + found[0].length;
    }
    node.replaceChildren(...parts, text.slice(done));
  }

  remove() {
    this.#listening.abort();
    clearTimeout(this.#timer);
  }

  /** @param {Event} event */
  #under(event) {
    const target = event.target instanceof Element ? event.target : undefined;
    const link = target?.closest(`a[href^="${PREFIX}"]`) ?? undefined;
    const term = this.#terms.find(({ key }) => PREFIX + key === link?.getAttribute("href"));
    return { link, term, inCard: this.card.contains(target ?? null) };
  }

  /** @param {Event} event */
  #point = (event) => {
    const { link, term, inCard } = this.#under(event);
    clearTimeout(this.#timer);
    if (link && term) this.#show(link, term);
    else if (this.#open && !inCard) this.#timer = setTimeout(() => this.#hide(), LINGER);
  };

  /**
   * A tap only asks for the meaning. Enter follows the link, as a click on the card's does.
   * @param {MouseEvent} event
   */
  #click = (event) => {
    const { link, term, inCard } = this.#under(event);
    const onward = this.card.querySelector("a");
    if (!link && !(inCard && event.target === onward)) return;
    if (inCard && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
    event.preventDefault();
    event.stopPropagation();
    if (link && term && (event.detail || link !== this.#open)) this.#show(link, term);
    else if (onward) {
      this.#hide();
      navigate(onward.href);
    }
  };

  /**
   * @param {Element} link
   * @param {Term} term
   */
  #show(link, { meaning, address, invitation }) {
    if (link === this.#open) return;
    this.#hide();
    this.#open = link;
    link.setAttribute("aria-describedby", this.card.id);
    const onward = Object.assign(element("a", "", invitation), { href: address, tabIndex: -1 });
    this.card.replaceChildren(meaning, ...(this.#linked && address ? [onward] : []));
    this.card.showPopover();
    this.#place();
  }

  #place() {
    if (!this.#open) return;
    const scale = scaleOf(this.card);
    // The card is scaled with the player, and a term may stand outside that.
    const box = this.#open.getBoundingClientRect();
    const [left, top, bottom, across, down] = [
      box.left,
      box.top,
      box.bottom,
      innerWidth,
      innerHeight,
    ].map((length) => length / scale);
    const { offsetWidth: width, offsetHeight: height, style } = this.card;
    style.left = `${clamp(left, 8, across - width - 8)}px`;
    style.top = `${bottom + height + 12 < down ? bottom + 4 : top - height - 4}px`;
  }

  #hide() {
    if (!this.#open) return;
    this.#open.removeAttribute("aria-describedby");
    this.#open = undefined;
    this.card.hidePopover();
  }
}
