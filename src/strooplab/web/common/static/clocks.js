// What a page finds out about its device's timing. Times are in ms. Nothing here needs a page.

const GAPS = 15;
// A stamp may lie this far ahead of the clock, since browsers round and convert both.
const AHEAD_MS = 5;
// An event may take this long from the hardware to a page that is not busy.
const UNDER_WAY_MS = 250;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The length of a frame. It differs between displays, and changes when a phone saves power. */
export class FrameLength {
  constructor() {
    this.ms = 1000 / 60;
    this.gaps = [];
  }

  /** Whether there are 40 frames a second or fewer. SLOW_HZ in store/devices.py is the same limit. */
  get slow() {
    return Math.round(1000 / this.ms) <= 40;
  }

  /** Times a run of frames, each of which `nextFrame()` waits for. */
  async measure(nextFrame) {
    const times = [];
    while (times.length <= GAPS) times.push(await nextFrame());
    this.ms = usualGap(times.slice(1).map((time, i) => time - times[i]));
    this.gaps = [];
  }

  /** Takes the gap between two frames that were waited for anyway, and follows a change of rate. */
  note(gap) {
    if (this.gaps.push(gap) < GAPS) return;
    const ms = usualGap(this.gaps.splice(0));
    if (Math.abs(ms - this.ms) > this.ms / 5) this.ms = ms;
  }
}

function usualGap(gaps) {
  const median = gaps.sort((a, b) => a - b)[gaps.length >> 1];
  const usual = gaps.filter((gap) => Math.abs(gap - median) <= median / 4);
  // Some browsers round their clock to a millisecond, so one gap would not do.
  const mean = usual.reduce((sum, gap) => sum + gap) / usual.length;
  return Math.min(Math.max(mean, 2), 50);
}

/**
 * Tells whether an event's time stamp can be on the page's clock. An iPad gives key events the
 * stamp 0, and other browsers have counted from 1970 or from when the device was switched on.
 */
export class StampCheck {
  constructor() {
    this.beats = [0, 0];
  }

  /** Call this often. An old stamp is true only if the page has been too busy to take the event. */
  beat(now) {
    this.beats = [this.beats[1], now];
  }

  believes(stamp, now) {
    // After a stall the timer may run before the event does, so the last beat proves nothing.
    return stamp > 0 && stamp >= this.beats[0] - UNDER_WAY_MS && stamp <= now + AHEAD_MS;
  }
}
