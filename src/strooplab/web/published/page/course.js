// A session's way through its deal. Python has written down every block, scene and verdict.

import { openBook } from "../web/scene.js";
import { unpacked } from "./packing.js";

/** The scenes for each kind of screen, unpacked when they are first needed. */
export class Layouts {
  /** A page with several studies has a `prefix` for each but the first. */
  constructor(prefix = "") {
    [this.prefix, this.opened] = [prefix, {}];
  }

  load({ portrait, sideways, touch }) {
    const name = `${portrait ? "portrait" : sideways ? "sideways" : "landscape"}${touch ? "-touch" : ""}`;
    this.opened[name] ??= unpacked(this.prefix + name)
      .json()
      .then((layout) => ({ ...layout, scenes: openBook(layout.book) }));
    return this.opened[name];
  }
}

export class Course {
  /** `records` are the finished trials, and `tries` how each block against the clock ended. Both grow. */
  constructor(study, layouts, deal, records, tries = []) {
    Object.assign(this, { study, layouts, deal, records, tries });
  }

  /** The blocks that have been begun, and the next. Each has its `place`, `start` and `done`. */
  get blocks() {
    const reached = [];
    let [start, passed, tried] = [0, null, 0];
    for (const [place, block] of this.study.deals[this.deal].blocks.entries()) {
      if (block.phase === "practice" && block.task === passed) continue;
      const timed = "criterion" in block;
      let own, trials;
      do {
        const stop = timed ? this.tries[tried++] : null;
        trials = this.verdicts(block.displays.slice(0, stop?.trials), start);
        const over = timed ? Boolean(stop) : trials.length === block.displays.length;
        own = { ...block, place, start, done: trials.length, timed, over, again: Boolean(own), cut: timed && !stop?.whole };
        reached.push(own);
        if (!over) return reached;
        start += trials.length;
      } while (own.cut);
      const right = trials.filter(Boolean).length;
      if (timed ? right >= block.criterion * trials.length : right >= block.enough) passed = block.task;
    }
    return reached;
  }

  /** The block of the next trial, or null after the last. */
  get next() {
    const block = this.blocks.pop();
    return block.over ? null : block;
  }

  /** Every finished trial: its record, what it showed, and whether it was right. */
  get trials() {
    return this.blocks.flatMap((block) =>
      this.trialsOf(block, block.start).slice(0, block.done).map((trial) => ({ ...trial, cut: block.cut })),
    );
  }

  /** Whether each of these that is answered was right. It is asked between trials, so it copies none. */
  verdicts(displays, start) {
    const isRight = ({ answer, call_ms }, i) => this.study.displays[displays[i]].right[answer]?.[Number(call_ms !== null)] === true;
    return this.records.slice(start, start + displays.length).map(isRight);
  }

  trialsOf({ displays, task, phase }, start) {
    return this.verdicts(displays, start).map((correct, i) => {
      const { stimulus, condition } = this.study.displays[displays[i]];
      return { ...this.records[start + i], variant: this.study.parts[task], phase, display: displays[i], stimulus, condition, correct };
    });
  }

  /** What a Player plays: the rest of the block, after its task's instructions if `instructed`. */
  async batch(block, instructed, screenKind) {
    const { scenes, displays, deals } = await this.layouts.load(screenKind);
    const { instructions, opening, again, paused, ...settings } = deals[this.deal].blocks[block.place];
    const screens = [...(instructed ? instructions : []), block.done ? paused : block.again ? again : opening];
    const scored = this.blocks.filter(({ task, phase }) => task === block.task && phase === block.phase).slice(block.phase === "test" ? 0 : -1);
    const total = scored.flatMap((own) => this.trialsOf(own, own.start).slice(0, own.done)).reduce((sum, { correct }) => sum + (block.points?.[Number(correct)] ?? 0), 0);
    const trials = block.displays.map((display, i) => ({
      ...displays[display],
      gap_ms: block.gap_ms[i],
      fixation_ms: block.fixation_ms[i],
      interval_ms: block.interval_ms?.[i],
      scenes: Object.fromEntries(Object.entries(displays[display].scenes).map(([name, at]) => [name, scenes[at]])),
    }));
    return {
      ...settings,
      board: settings.board && { ...settings.board, total, from_zero: settings.board.from_zero && !block.done },
      book: scenes,
      screenKind,
      start: block.start + block.done,
      screens: screens.map((at) => scenes[at]),
      paused: scenes[paused],
      trials: trials.slice(block.done),
    };
  }

  async correction({ index, answer, called, ...screenKind }) {
    const { scenes, displays } = await this.layouts.load(screenKind);
    const block = this.blocks.filter(({ start }) => start <= index).pop();
    return scenes[displays[block.displays[index - block.start]].corrections[answer][called]];
  }
}
