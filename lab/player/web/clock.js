/** @import { Moment } from "./types.js" */
import { clamp } from "./numbers.js";

const NUDGE = 0.22; // seconds for a step made by hand
const LONGEST_MOVE = 0.7; // a slow step moves for this long, then rests to be read
const REST = 2; // before a loop starts again

const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** Which step is showing, and how far the picture has moved towards it. */
export class Clock {
  step = 0;
  last = 0;
  playsFrom = 0;
  seconds = 0.3;
  speed = 1;
  playing = false;
  looping = false;
  #from = 0;
  #began = 0;
  #moveFor = 0;
  #request = 0;
  #show;

  /** @param {() => void} show  Called whenever there is something new to draw. */
  constructor(show) {
    this.#show = show;
  }

  static get calm() {
    return calm.matches;
  }

  /** @returns {Moment} */
  get moment() {
    const share = this.#moveFor && !calm.matches ? this.#elapsed / this.#moveFor : 1;
    const t = Math.min(share, 1);
    // Quick steps run into one another, and easing each of them would stutter.
    const steady = this.playing && this.#pace <= LONGEST_MOVE / 2;
    return { from: this.#from, to: this.step, t: steady ? t : t * t * (3 - 2 * t) };
  }

  get #elapsed() {
    return (performance.now() - this.#began) / 1000;
  }

  get #pace() {
    return this.seconds / this.speed;
  }

  /** @param {number} step */
  jump(step) {
    this.playing = false;
    this.#move(step, 0);
  }

  /** @param {number} by */
  nudge(by) {
    this.playing = false;
    this.#move(this.step + by, NUDGE);
  }

  toggle() {
    this.playing = !this.playing && this.last > 0;
    if (!this.playing) this.#tick();
    else if (this.step === this.last || this.step < this.playsFrom) this.#move(this.playsFrom, 0);
    else this.#move(this.step + 1, Math.min(this.#pace, LONGEST_MOVE));
  }

  /**
   * Keep the place, and keep playing, in a new run of this length.
   * @param {number} last
   * @param {number} step
   */
  load(last, step) {
    this.last = last;
    this.#move(step, 0);
  }

  stop() {
    cancelAnimationFrame(this.#request);
  }

  /**
   * @param {number} step
   * @param {number} seconds
   */
  #move(step, seconds) {
    this.#from = Math.min(this.step, this.last);
    this.step = clamp(step, 0, this.last);
    this.#moveFor = seconds;
    this.#began = performance.now();
    this.#tick();
  }

  #tick = () => {
    this.stop();
    const due = Math.floor(this.#elapsed / this.#pace);
    if (this.playing && this.step < this.last && due > 0) {
      this.step = Math.min(this.step + (due > 3 ? 1 : due), this.last); // a hidden tab skips nothing
      this.#from = this.step - 1;
      this.#began = performance.now() - (this.#elapsed % this.#pace) * 1000;
      this.#moveFor = Math.min(this.#pace, LONGEST_MOVE);
    } else if (this.playing && this.step === this.last && this.moment.t >= 1) {
      this.playing = this.looping;
      if (this.looping && this.#elapsed > REST) return this.#move(0, 0);
    }
    const moving = this.moment.t < 1;
    this.#show();
    if (this.playing || moving) this.#request = requestAnimationFrame(this.#tick);
  };
}
