// The page of a downloaded file: one slide at a time, with its question and its lesson.
/** @import { Cue, Data, Quiz } from "./types.js" */
import { element } from "./dom.js";
import { mount } from "./main.js";
import { clamp } from "./numbers.js";
import { presenting } from "./presenter.js";

export function start() {
  /** @type {{slides: Data[], links: Record<string, string>}} */
  const { slides, links } = JSON.parse(document.querySelector("#data")?.textContent ?? "");
  const [stage, below] = [element("div", ""), element("div", "gl-lesson")];
  document.querySelector("main")?.append(stage, below);
  let place = -1;
  let remove = () => {};
  let on = new URLSearchParams(location.search).get("present") === "1";

  /** @param {Cue | null} cue */
  const play = (cue = null) => {
    const { setting } = slides[place];
    const show = {
      on,
      before: place > 0 ? `#${place}` : "",
      after: place + 1 < slides.length ? `#${place + 2}` : "",
      place: `${place + 1} / ${slides.length}`,
      notices: setting.show?.notices ?? [],
      exit: "",
    };
    const data = { ...slides[place], setting: { ...setting, cue, show } };
    remove = mount({ data, parentElement: stage, setTriggerValue() {} });
  };

  const open = () => {
    const wanted = clamp(parseInt(location.hash.slice(1), 10) || 1, 1, slides.length);
    if (wanted - 1 === place) return;
    if (place >= 0) on = presenting();
    remove();
    place = wanted - 1;
    document.title = slides[place].setting.title;
    below.replaceChildren(...lesson(slides[place], play), contents(slides, place, links));
    play();
    scrollTo(0, 0);
  };
  addEventListener("popstate", open);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => play());
  // Labels are measured as they are drawn, so the font must be there first.
  document.fonts.load(`1em ${getComputedStyle(stage).fontFamily}`).finally(open);
}

/**
 * @param {Data} slide
 * @param {(cue: Cue) => void} cue
 */
function lesson({ scene, lesson, words }, cue) {
  // The lessons are the app's own. No word of a user's is ever in them.
  const markup = (/** @type {string} */ innerHTML) =>
    Object.assign(element("div", ""), { innerHTML });
  const lead = markup(lesson?.lead ?? "");
  const sections = (lesson?.sections ?? []).map(([title, text]) =>
    Object.assign(box(title, markup(text)), { open: true }),
  );
  if (!scene.quiz) return [lead, ...sections];
  const asked = box(words.question, question(scene.quiz, words, cue));
  const { before } = scene.quiz;
  asked.ontoggle = () => {
    // The prose may hold the answer.
    lead.hidden = asked.open;
    for (const section of sections) section.open = !asked.open;
    if (asked.open) cue({ id: `asked ${Date.now()}`, start: before, to: before });
  };
  return [lead, asked, ...sections];
}

/**
 * @param {Quiz} quiz
 * @param {Record<string, string>} words
 * @param {(cue: Cue) => void} cue
 */
function question({ question, options, answer, because, before, shown }, words, cue) {
  const guesses = options.map(() =>
    Object.assign(element("input", ""), { type: "radio", name: "guess" }),
  );
  const verdict = Object.assign(element("p", ""), { role: "status" });
  const reveal = element("button", "gl-button gl-play", words.reveal);
  reveal.onclick = () => {
    /** @type {Record<string, string>} */
    const named = { answer: options[answer], because };
    const said = guesses[answer].checked ? words.right : words.answer;
    verdict.textContent = said.replace(/\{(\w+)\}/g, (_, name) => named[name]);
    cue({ id: `revealed ${Date.now()}`, start: before, to: shown });
  };
  const labels = options.map((option, n) => element("label", "", guesses[n], option));
  return element("fieldset", "", element("legend", "", question), ...labels, reveal, verdict);
}

/**
 * @param {Data[]} slides
 * @param {number} place
 * @param {Record<string, string>} links
 */
function contents(slides, place, links) {
  /** @type {(href: string, text: string) => HTMLElement} */
  const link = (href, text) => Object.assign(element("a", "", text), { href });
  const own = slides.map(({ setting }, n) => link(`#${n + 1}`, setting.title));
  own[place].ariaCurrent = "page";
  const others = Object.entries(links).map(([href, text]) => link(`${href}#${place + 1}`, text));
  const list = element("ol", "", ...own.map((each) => element("li", "", each)));
  return Object.assign(element("nav", "", list, ...others), { hidden: slides.length < 2 });
}

/**
 * @param {string} title
 * @param {HTMLElement} contents
 */
function box(title, contents) {
  return element("details", "", element("summary", "", title), contents);
}
