// The browser's counterpart of strooplab/experiments/session/stage.py: scenes shown on animation frames,
// and presses with their events' own time stamps. Times are in ms on performance.now()'s clock.

import { FrameLength, StampCheck } from "./clocks.js";
import { inksAreChanged } from "./inks.js";
import { Painter } from "./painter.js";
import { answerOf, keyName } from "./scene.js";

const MOST_QUEUED = 200;
const [BEAT_MS, EXAMINE_EVERY_MS] = [100, 2000];
// Keys that would scroll the page or open Firefox's search.
const SWALLOWED = /^(Space|Arrow|Slash|Quote|Backspace)/;

const frame = () => new Promise(requestAnimationFrame);

export class Stage {
  /** `onExamined` is told the device's faults whenever they have been looked for. */
  constructor(element, { onExamined = () => {}, ...options } = {}) {
    this.painter = new Painter(element, options);
    this.onExamined = onExamined;
    this.frames = new FrameLength();
    this.recoloured = false;
    this.stamps = new StampCheck();
    /** When the latest presses that came without a usable time stamp were handled. */
    this.unstamped = [];
    /** The names of the keys that are down now. */
    this.held = new Set();
    this.presses = [];
    this.disturbances = new Set();
    /** Whether another window, or the page around this frame, has the keyboard. */
    this.blurred = false;
    this.wake = this.interrupt = this.onPress = () => {};

    this.stamps.beat(this.now());
    setInterval(() => this.stamps.beat(this.now()), BEAT_MS);
    // Someone who is told of a fault may mend it. That is looked for while there is text to read.
    setInterval(() => this.deviceFaults.length && this.painter.described && this.examine(), EXAMINE_EVERY_MS);

    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.target.closest?.("input, textarea, button, a")) return;
      if (SWALLOWED.test(event.code)) event.preventDefault();
      const key = keyName(event.code);
      this.held.add(key);
      if (key && !event.repeat) this.add({ time: this.timeOf(event), input: "keyboard", key });
    });
    addEventListener("keyup", (event) => this.held.delete(keyName(event.code)));
    element.addEventListener("pointerdown", (event) => {
      if (event.button || !this.painter.scene) return;
      const input = event.pointerType === "mouse" ? "mouse" : "touch";
      this.add({ time: this.timeOf(event), input, ...this.painter.unit(event) });
    });
    element.addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("blur", () => {
      this.held.clear();
      this.blurred = true;
      this.disturbances.add("focus-lost");
    });
    addEventListener("focus", () => (this.blurred = false));
    document.addEventListener("visibilitychange", () => {
      this.disturbances.add("page-hidden");
      this.interrupt(null);
    });
  }

  /** The event's own time stamp or, if it has none that can be true, the present. */
  timeOf({ timeStamp }) {
    const now = this.now();
    if (this.stamps.believes(timeStamp, now)) return timeStamp;
    this.unstamped = [...this.unstamped.slice(1 - MOST_QUEUED), now];
    return now;
  }

  /** What timed the press that came `rtMs` after `onset`, as the trial file names it. */
  timedBy(onset, rtMs) {
    return this.unstamped.some((time) => time - onset === rtMs) ? "browser-handler" : "browser-event";
  }

  add(press) {
    this.blurred = false; // a touch need not give the focus back
    this.presses = [...this.presses.slice(1 - MOST_QUEUED), press];
    this.wake();
    this.onPress(press);
  }

  now() {
    return performance.now();
  }

  /** Whether the page is hidden, or has been since the last call of `faults`. */
  get wasHidden() {
    return document.hidden || this.disturbances.has("page-hidden");
  }

  /** The same for the focus. */
  get wasBlurred() {
    return this.blurred || this.disturbances.has("focus-lost");
  }

  get frameMs() {
    return this.frames.ms;
  }

  /** Flags for what is wrong with the device, and so with every trial until it is mended. */
  get deviceFaults() {
    return [...(this.frames.slow ? ["slow-frames"] : []), ...(this.recoloured ? ["recoloured"] : [])];
  }

  /** The device's faults, and flags for what has disturbed the timing since the last call. */
  faults() {
    const flags = [...this.deviceFaults, ...this.disturbances];
    if (document.hidden) flags.push("page-hidden");
    else if (this.blurred) flags.push("focus-lost");
    this.disturbances.clear();
    return [...new Set(flags)];
  }

  /** Finds the length of a frame, and whether the inks reach the screen unchanged. */
  async examine() {
    this.recoloured = await inksAreChanged(this.painter.front.canvas);
    await this.frames.measure(frame);
    // A page that has just loaded can be slow for a moment.
    if (this.frames.slow) await this.frames.measure(frame);
    this.onExamined(this.deviceFaults);
  }

  /** A duration as a whole number of frames. */
  rounded(ms) {
    return Math.round(ms / this.frameMs) * this.frameMs;
  }

  /**
   * Shows the scene on the frame nearest to `planned`, or on the next, and gives its onset.
   * Gives null, and shows nothing, if `unless()` comes true before then.
   */
  async show(scene, planned = 0, unless = () => false) {
    this.painter.draw(scene);
    for (let last = null; !unless(); ) {
      // A hidden page gets no frames, so hiding it ends this wait too.
      const time = await new Promise((resolve) => requestAnimationFrame((this.interrupt = resolve)));
      if (time !== null && last !== null) this.frames.note(time - last);
      last = time;
      if (time !== null && time >= planned - this.frameMs / 2 && !unless()) {
        this.painter.flip();
        // The clock is read, because the frame's own stamp says only when the frame was due.
        return this.now();
      }
    }
    return null;
  }

  /** The oldest press not yet taken, or null once `until` has passed without one. */
  async nextPress(until = Infinity) {
    while (!this.presses.length && this.now() < until) {
      await new Promise((resolve) => {
        const timer = setTimeout(resolve, Math.min(until - this.now(), 60_000));
        this.wake = () => resolve(clearTimeout(timer));
      });
    }
    return this.presses[0]?.time <= until ? this.presses.shift() : null;
  }

  /** Shows the scene until a target is chosen, and gives that answer; or "" once `over()`. */
  async choose(scene, over = () => false) {
    await this.painter.load(scene);
    const shown = await this.show(scene);
    this.painter.describe(scene);
    let answer = "";
    while (!answer && !over()) {
      const press = await this.nextPress(this.now() + 200);
      if (press?.time >= shown) answer = answerOf(scene, press);
    }
    this.painter.describe(null);
    return answer;
  }
}
