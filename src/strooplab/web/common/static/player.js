// Plays a batch: its opening screens, then its trials with their feedback and pauses.

import { Fitted } from "./fitted.js";
import { Scoreboard } from "./scoreboard.js";
import { runTrial } from "./trial.js";

const AWAY = ["page-hidden", "focus-lost"];

export class Player {
  /**
   * `view` is the page around the stage, with screenKind() and running(on). `session` has:
   * - `startedAt`, when the session began by Date.now(), and whether it is being `resumed`
   * - `keep(record)`, which stores a finished trial
   * - `correction({ index, answer, called, ...screenKind })`, which resolves to that scene
   * - `stopped({ trials, whole })`, which stores how a try against the clock has ended
   * - optionally `check()`, which is called before each trial and may throw to end the batch
   */
  constructor(stage, view, session) {
    Object.assign(this, { stage, view, session });
    this.flags = session.resumed ? ["resumed"] : [];
    this.due = null;
  }

  /** `loaded` was laid out for its `screenKind`. `again(screenKind)` lays it out for another. */
  async play(loaded, again) {
    const fitted = new Fitted(this.view, loaded.screenKind, loaded, again);
    await fitted.read(this.stage, (batch) => batch.screens);
    if (fitted.turned) await fitted.refit();
    this.gapBegan = await this.begin(fitted.value.trials[0]);
    this.board = await this.scoreboard(fitted.value);
    this.done = 0;
    try {
      await (loaded.board?.seconds ? this.againstTheClock(fitted) : this.byCount(fitted));
    } finally {
      this.board?.remove();
    }
    // A long block comes in several batches, and its schedule goes on.
    [this.due, this.total] = [loaded.goes_on ? this.due : null, this.board?.total];
    this.view.running(false);
  }

  async byCount(fitted) {
    while (this.done < fitted.value.trials.length) {
      if ((await this.trial(fitted)) || this.done === fitted.value.trials.length) continue;
      // Without this pause, a locked phone or a window in the background would miss trial after trial.
      this.view.running(false);
      await fitted.read(this.stage, ({ paused }) => [paused]);
      this.flags.push("resumed");
      [this.gapBegan, this.due] = [await this.begin(fitted.value.trials[this.done]), null];
    }
  }

  async againstTheClock(fitted) {
    const { stage, board } = this;
    let whole = true;
    while (whole && !board.isOver && this.done < fitted.value.trials.length) whole = await this.trial(fitted);
    this.session.stopped({ trials: this.done, whole });
    this.flags = [];
    if (!whole) return;
    const { book, trials, board: { time_up, time_up_ms } } = fitted.value;
    await stage.show(trials[0].scenes.gap, (await stage.show(book[time_up])) + time_up_ms);
  }

  /** Runs the next trial, with its feedback. Gives whether that went without an interruption. */
  async trial(fitted) {
    const { stage, board, due } = this;
    this.session.check?.();
    const batch = fitted.value;
    const trial = batch.trials[this.done];
    const done = !fitted.turned && (await runTrial(stage, trial, this.gapBegan, batch.call_ms, batch.late_call, { due, ends: board?.ends }));
    if (!done) {
      const timeIsUp = Boolean(board?.isOver) && !stage.wasHidden;
      // The trial comes again once the focus is back.
      this.flags.push(...stage.faults().filter((flag) => ![...stage.deviceFaults, "focus-lost"].includes(flag)));
      return timeIsUp;
    }
    const { record } = done;
    if (trial.points) board.add(trial.points[record.answer][Number(record.call_ms !== null)]);
    this.keep(record, batch.start + this.done++);
    [this.gapBegan, this.due] = [done.ended, trial.interval_ms ? (due ?? record.planned_onset_ms) + trial.interval_ms : null];
    if (done.escaped || record.flags.some((flag) => AWAY.includes(flag))) return false;
    this.gapBegan = (await this.feedback(fitted, this.done - 1, record)) ?? this.gapBegan;
    return true;
  }

  /** Null for a batch with neither a clock nor points. */
  async scoreboard({ board, book, trials }) {
    if (!board) return null;
    const made = new Scoreboard(this.stage, board, board.from_zero ? 0 : (this.total ?? board.total));
    await made.start({ countdown: board.countdown.map((at) => book[at]), gap: trials[0].scenes.gap });
    return made;
  }

  /** Clears the screen for trials, and gives the time at which it did. */
  async begin(trial) {
    this.view.running(true);
    const began = await this.stage.show(trial.scenes.gap);
    await this.stage.examine();
    this.stage.faults();
    // The session's start on this page's clock. It is found anew each time, because
    // performance.now() stands still while some devices sleep.
    this.origin = this.stage.now() - (Date.now() - this.session.startedAt);
    return began;
  }

  keep(record, index) {
    this.session.keep({
      ...record,
      index,
      timestamp: this.stage.timedBy(record.onset_ms, record.rt_ms),
      flags: [...new Set([...record.flags, ...this.flags.splice(0)])],
      planned_onset_ms: record.planned_onset_ms - this.origin,
      onset_ms: record.onset_ms - this.origin,
    });
  }

  /** Gives the time at which the next gap began, if there was any feedback. */
  async feedback(fitted, i, { answer, call_ms }) {
    const batch = fitted.value;
    const trial = batch.trials[i];
    const called = Number(call_ms !== null);
    const kind = trial.feedback?.[answer][called];
    if (!kind) return null;
    const marked = await this.stage.show(trial.scenes[kind === "right" ? "right" : "wrong"]);
    if (kind === "correction") {
      const load = (screenKind) => this.session.correction({ index: batch.start + i, answer, called, ...screenKind });
      const correction = new Fitted(this.view, fitted.kind, null, load);
      await correction.refit();
      // Without a connection, a pupil sees the mark for a wrong answer but no explanation.
      if (correction.value) {
        this.view.running(false);
        await correction.read(this.stage, (scene) => [scene]);
        if (fitted.turned) await fitted.refit();
        return this.begin(fitted.value.trials[i]);
      }
    }
    return this.stage.show(trial.scenes.gap, marked + this.stage.rounded(batch.mark_ms));
  }
}
