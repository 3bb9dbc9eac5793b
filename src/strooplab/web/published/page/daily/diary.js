// The days on this device, and every change to them. Each change is stored at once.
//
// A day is what `Scorer.dayOf` gives, with its result's `code`, its `tags`, whether it is `left_out`, when
// those were last `edited`, its `experiment`, and whether a backup has `saved` it as it is.

import { resultIn } from "../packing.js";
import { localTime } from "../session_runner.js";
import { dayAt, daysIn, isWith, newExperiment, stateOf } from "./experiment.js";
import { reviewed } from "./history.js";
import { LONGEST_BREAK_MS } from "./scores.js";
import { nameOf } from "./tags.js";

// The smallest storage that browsers give a host holds a little more. It is about 400 results.
const MOST_CHARACTERS = 2_200_000;

/** The days, without the oldest results if they take too much room. Only a saved day may lose its result. */
export function thinned(days) {
  let excess = JSON.stringify(days).length - MOST_CHARACTERS;
  return days.map((day) => {
    if (excess <= 0 || !day.saved) return day;
    excess -= day.code.length;
    return { ...day, code: "" };
  });
}

/** Each day once, in the order of time. Of two versions, the one that was edited later holds. */
export function merged(own, others) {
  const days = new Map(own.map((day) => [day.session, day]));
  const editedAt = (day) => Date.parse(day.edited) || 0;
  for (const day of others) {
    const known = days.get(day.session) ?? day;
    days.set(day.session, { ...(editedAt(day) > editedAt(known) ? day : known), code: known.code || day.code });
  }
  return [...days.values()].sort((a, b) => Date.parse(a.session) - Date.parse(b.session));
}

/** The tags of the test just before this time. Coffee and sleep hold for every test of one sitting. */
export function tagsOfSitting(days, session) {
  const since = (day) => Date.parse(session) - Date.parse(day.session);
  const isJustBefore = (day) => since(day) > 0 && since(day) < LONGEST_BREAK_MS && day.session.slice(0, 10) === session.slice(0, 10);
  return days.filter(isJustBefore).pop()?.tags ?? [];
}

export async function dayIn(code, scorer) {
  const result = await resultIn(code);
  const { tags = [], left_out = false, edited = null, experiment = null } = result;
  return { ...scorer.dayOf(result), code, tags, left_out, edited, experiment, saved: false };
}

export class Diary {
  /** `kept` has the `device`, the `days`, and the `experiment` that the next test is to carry. */
  constructor({ kept, store }, scorer) {
    Object.assign(this, { kept, store, scorer });
  }

  /** The first releases kept each day's code with a few means, and counted the saved days. */
  async upgrade() {
    const { kept } = this;
    if (kept.format) return;
    const upgraded = async ({ code, session, tags, cards }, i) => {
      const { variant = "", mean_rt_ms: task_rt_ms, accuracy } = cards[cards.length - 1] ?? {};
      const bare = { session, measure: "rt", variant, setup: "", scores: { task_rt_ms, accuracy }, unfit: "unscored", code };
      const day = code ? await dayIn(code, this.scorer).catch(() => bare) : bare;
      return { left_out: false, edited: null, experiment: null, ...day, scores: (day.unfit === "unscored" ? bare : day).scores, tags, saved: i < kept.saved };
    };
    const days = await Promise.all(kept.days.map(upgraded));
    Object.assign(kept, { format: 1, days: merged([], days), saved: undefined, bests: undefined });
    this.store();
  }

  /** With their verdicts. */
  get days() {
    return (this.review ??= reviewed(this.kept.days));
  }

  get unsaved() {
    return this.kept.days.filter((day) => !day.saved).length;
  }

  /** The state of each, the latest first. */
  get experiments() {
    const carried = [...this.kept.days.map((day) => day.experiment), this.kept.experiment].filter(Boolean);
    const latest = [...new Map(carried.map((each) => [each.began, each])).values()].reverse();
    return latest.map((each, i) => stateOf({ ...each, over: each.over || (i ? "ended" : "") }, this.days));
  }

  /** The state of the experiment under way, if there is one. */
  get running() {
    return this.experiments.find((state) => state.more_days);
  }

  /** Enters a test, and gives its day. */
  async add(code, mostTags) {
    const [{ kept }, day] = [this, await dayIn(code, this.scorer)];
    const { experiment } = kept;
    day.tags = tagsOfSitting(kept.days, day.session);
    if (day.tags.length) day.edited = localTime();
    if (experiment) {
      day.experiment = { ...experiment, day: day.variant === experiment.variant ? dayAt(experiment, kept.days, day.session) : 0 };
      const isDue = isWith(experiment, day.experiment.day) && !day.tags.map(nameOf).includes(experiment.tag);
      if (isDue) day.tags = [experiment.tag, ...day.tags].slice(0, mostTags);
      if (experiment.over) kept.experiment = null;
    }
    this.change(merged(kept.days, [day]));
    return day;
  }

  edit(session, changes) {
    const edit = (day) => (day.session === session ? { ...day, ...changes, edited: localTime(), saved: false } : day);
    this.change(this.kept.days.map(edit));
  }

  beginExperiment(tag, variant) {
    this.kept.experiment = newExperiment(tag, variant, localTime());
    this.store();
  }

  /** `over` is "answered" or "ended". The last day says so, and so will the next, in case that was collected already. */
  endExperiment(over) {
    const { kept } = this;
    const last = daysIn(kept.experiment, kept.days).pop();
    kept.experiment = last ? { ...kept.experiment, over } : null;
    if (last) this.edit(last.session, { experiment: { ...last.experiment, over } });
    else this.store();
  }

  /** `days` are as a backup has them. Those that were changed since are still unsaved. */
  markSaved(days) {
    const saved = new Map(days.map((day) => [day.session, day.edited]));
    this.change(this.kept.days.map((day) => (saved.get(day.session) === day.edited ? { ...day, saved: true } : day)));
  }

  /** Tests on the `same` device go on in the backup's setup, and so keep their usual range. */
  restore({ days, experiment, device }, same) {
    const { kept } = this;
    const all = merged(kept.days, days.map((day) => ({ ...day, saved: true })));
    const latest = [kept.experiment, experiment].filter(Boolean).sort((a, b) => Date.parse(b.began) - Date.parse(a.began))[0];
    const isPast = ({ experiment: own }) => own && (own.began === latest.began ? own.over : Date.parse(own.began) > Date.parse(latest.began));
    if (latest && !all.some(isPast)) kept.experiment = latest;
    else if (!kept.experiment?.over) kept.experiment = null;
    if (same) kept.device = device;
    this.change(all);
  }

  change(days) {
    const { kept } = this;
    [kept.days, this.review] = [thinned(days), null];
    this.store();
    // An answer that can be seen must end its experiment, whatever becomes of the days.
    if (kept.experiment && !kept.experiment.over && !stateOf(kept.experiment, this.days).more_days) this.endExperiment("answered");
  }
}
