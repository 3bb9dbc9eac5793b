// One trial: its scenes on time, and what was pressed when. The server judges the answer.

import { callCue } from "./call_cue.js";
import { Fold, framesLate, onsetFlags } from "./fold.js";
import { answerOf } from "./scene.js";

/**
 * Gives the trial's record and when the next gap began, or null if the page was left or Escape
 * pressed before the stimulus came. `callMs` is null in games without a call, and `lateCall` is
 * what a call after that time is told. The onset is `due` if there is a schedule. A trial that has
 * no answer when the block `ends` gives null too.
 */
export async function runTrial(stage, trial, gapBegan, callMs, lateCall, { due = null, ends = Infinity } = {}) {
  const stopped = () => stage.wasHidden || stage.wasBlurred || stage.presses.some(isEscape) || stage.now() >= ends;
  const opening = await showOpening(stage, trial, gapBegan, due, stopped);
  if (opening === null) return null;
  const { fixation, leadMs, planned, onset } = opening;
  const showing = new Showing(stage, trial, { fixation, onset, ends }, callMs, lateCall);
  const cuedMs = await showing.answer();
  const { offset, ended, cutOff } = await showing.end();
  if (cutOff) return null;

  const [lateMs, { response }] = [onset - planned, showing.fold];
  const record = {
    key: trial.key,
    ...response,
    flags: [...response.flags, ...stage.faults(), ...onsetFlags(lateMs, stage.frameMs)],
    planned_onset_ms: planned,
    onset_ms: onset,
    duration_ms: cuedMs.end ?? (offset && offset - onset),
    apart_ms: cuedMs.rest ?? leadMs,
    dropped_frames: framesLate(lateMs, stage.frameMs),
  };
  return { record, ended, escaped: showing.escaped };
}

/** A stimulus from its onset, and the presses to it. */
class Showing {
  constructor(stage, trial, { fixation, onset, ends }, callMs, lateCall) {
    const { stimulus } = trial.scenes;
    const held = [...stage.held].map((key) => answerOf(stimulus, { key }));
    Object.assign(this, { stage, trial, onset, ends, escaped: false });
    this.fold = new Fold(fixation - onset, trial.deadline_ms, callMs ?? 0).holding(held);
    this.cue = callMs === null ? null : callCue(stage).begin(stimulus, onset, lateCall);
  }

  get answered() {
    return Boolean(this.fold.response.answer);
  }

  show(scene, planned = 0) {
    return this.stage.show(scene, planned, () => this.stage.wasHidden);
  }

  async takePresses(done = () => false, until = Infinity) {
    const { stage, trial, onset, ends } = this;
    for (let press; !done() && (press = await stage.nextPress(Math.min(onset + this.fold.closesMs, until, ends))); ) {
      this.escaped ||= isEscape(press);
      this.fold = this.fold.after(answerOf(trial.scenes.stimulus, press), press.time - onset, press.input);
      this.cue?.follow(this.fold);
    }
  }

  /** Waits for the answer. The rest of a stimulus with an SOA, and the end of a short exposure, come on their own frames. */
  async answer() {
    const { stage, trial, onset } = this;
    const [cuedMs, goesOn] = [{}, () => trial.stays_ms || !this.answered];
    for (const name of ["rest", "end"].filter((name) => trial.scenes[name])) {
      const at = onset + wholeFrames(stage, trial[`${name}_ms`]);
      if (at > this.ends || (!trial.stays_ms && at > onset + this.fold.closesMs)) break;
      await this.takePresses(() => this.answered, at - 2 * stage.frameMs);
      const shown = goesOn() ? await this.show(trial.scenes[name], at) : null;
      if (shown !== null) cuedMs[name] = shown - onset;
    }
    await this.takePresses(() => this.answered);
    return cuedMs;
  }

  /** Takes the stimulus away. The wait for a call is as long with one as without, or calling would change the pace. */
  async end() {
    const { stage, trial, onset, ends, cue } = this;
    const { after, gap } = trial.scenes;
    const cutOff = !this.answered && ends < onset + this.fold.closesMs;
    if (trial.stays_ms) await this.takePresses();
    const awaitsCall = cue && this.answered && !trial.stays_ms;
    const stays = trial.stays_ms ? Math.min(onset + wholeFrames(stage, trial.stays_ms), ends) : 0;
    const offset = await this.show(awaitsCall ? after : gap, stays);
    if (awaitsCall) await this.takePresses();
    const ended = awaitsCall ? await this.show(gap) : offset;
    cue?.close();
    return { offset, ended, cutOff };
  }
}

/** The fixation, any feature that comes ahead of the stimulus, and the onset. Null if `stopped`. */
async function showOpening(stage, trial, gapBegan, due, stopped) {
  const { before, lead, stimulus } = trial.scenes;
  const ahead = lead ? wholeFrames(stage, trial.lead_ms) : 0;
  const begins = due === null ? gapBegan + stage.rounded(trial.gap_ms) : due - ahead - Math.max(trial.fixation_ms, 2 * stage.frameMs);
  const fixation = await stage.show(before, begins, stopped);
  if (fixation === null) return null;
  let planned = due === null ? fixation + stage.rounded(trial.fixation_ms) : due - ahead;
  const led = lead && (await stage.show(lead, planned, stopped));
  if (led === null) return null;
  if (lead) planned = led + ahead;
  const onset = await stage.show(stimulus, planned, stopped);
  if (onset === null) return null;
  // A schedule does not know the frames, so the nearest one is on time.
  if (due !== null) planned = Math.min(Math.max(onset, due - stage.frameMs / 2), due + stage.frameMs / 2);
  return { fixation, leadMs: lead && onset - led, planned, onset };
}

function wholeFrames(stage, ms) {
  return Math.max(stage.rounded(ms), stage.frameMs);
}

function isEscape(press) {
  return press.key === "escape";
}
