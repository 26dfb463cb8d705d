/** @import { Cue } from "./types.js" */
import { Clock } from "./clock.js";
import { clamp } from "./numbers.js";

const LONGEST = 5; // seconds to reach the answer, however many steps away it is
const QUICKEST = 0.22; // seconds for one move

/**
 * Lets the page send the player to a step, or play it there. Each cue is followed once.
 * @param {Clock} clock
 * @param {HTMLElement} player
 */
export function cueing(clock, player) {
  let followed = "";
  let timer = 0;
  return (/** @type {Cue | null} */ cue) => {
    if ((cue?.id ?? "") === followed) return;
    followed = cue?.id ?? "";
    clearTimeout(timer);
    if (!cue) return;
    const goal = Math.min(cue.to, clock.last);
    clock.jump(Clock.calm ? goal : cue.start);
    if (goal === cue.start) return;
    player.scrollIntoView({ block: "nearest" });
    const steps = Math.abs(goal - cue.start);
    const pace = Math.max(Math.min(clock.seconds, LONGEST / steps), QUICKEST);
    const stride = Math.ceil((steps * pace) / LONGEST);
    const wait = () => {
      const left = clock.step;
      timer = setTimeout(() => {
        const takenOver = clock.playing || clock.step !== left;
        if (takenOver || left === goal || !player.isConnected) return;
        clock.nudge(clamp(goal - left, -stride, stride));
        wait();
      }, pace * 1000);
    };
    wait();
  };
}
